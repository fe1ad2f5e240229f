import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings and reference values, which is not part of the project."""
    folder = os.environ.get("GEARFAULT_SHARED")
    if not folder:
        pytest.skip("GEARFAULT_SHARED does not name a folder of real data")
    return Path(folder).resolve()
