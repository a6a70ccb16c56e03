import pytest

from tests.batches.sensors import write_sensors


@pytest.fixture
def folder(tmp_path):
    return write_sensors(tmp_path / "sensors [1]")
