import gc

import pytest

from curvefit_gui.gui.document import Document


@pytest.fixture(autouse=True)
def private_settings(tmp_path, monkeypatch, qapp):
    """Keep settings, logs and recovery files out of the real home folder, and collect on this thread afterwards."""
    monkeypatch.setenv("CURVEFIT_HOME", str(tmp_path / "home"))
    yield
    gc.collect(1)


@pytest.fixture
def document(qtbot):
    document = Document()
    yield document
    document.jobs.shut_down()
