import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.samples import tone_files

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings and reference values, which is not part of the project."""
    folder = os.environ.get("GEARFAULT_SHARED")
    if not folder:
        pytest.skip("GEARFAULT_SHARED does not name a folder of real data")
    return Path(folder).resolve()


@pytest.fixture
def folder(tmp_path):
    """Two easy classes in sub-folders, three recordings each, with twelve windows of 500 samples in each."""
    for name, data in tone_files().items():
        path = tmp_path / "rig" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return tmp_path / "rig"
