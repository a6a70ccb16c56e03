import shlex
from types import SimpleNamespace

import pytest

from curvefit_gui.cli import main
from tests.batches.sensors import write_sensors


@pytest.fixture
def curvefit(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of simulated sensors' files."""
    monkeypatch.chdir(write_sensors(tmp_path / "sensors"))

    def run(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stopped:
            status = stopped.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
