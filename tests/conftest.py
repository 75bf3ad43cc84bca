import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def recorded():
    """The folder of the C tools' recorded outputs."""
    folder = Path(os.environ.get("W2V_TEST_DATA", ""), "c-tools")
    if "W2V_TEST_DATA" not in os.environ or not folder.is_dir():
        pytest.skip("W2V_TEST_DATA does not name the folder of outside test data")
    return folder
