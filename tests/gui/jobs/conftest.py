import pytest

from tests.gui.jobs.user import User


@pytest.fixture
def user(qtbot, window, monkeypatch, tmp_path):
    return User(qtbot, window, monkeypatch, tmp_path)
