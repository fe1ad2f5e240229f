"""NumPy's .npy and .npz files, never unpickled."""

import io
from collections.abc import Iterator

import numpy as np

from gearfault_core.errors import GearfaultError
from gearfault_core.io.archive import open_zip
from gearfault_core.io.formats.variables import tables_of
from gearfault_core.io.limits import MAX_FILE_VALUES, check_limit
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.table import Table


def read_numpy(data: bytes, options: ReadOptions) -> Iterator[Table]:
    if data.startswith(b"PK"):
        open_zip(data)  # for its limits
    try:
        content = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = {"array": content} if isinstance(content, np.ndarray) else dict(content)
    except ValueError as error:
        if "pickle" in str(error):
            raise GearfaultError("It holds Python objects, which could run code; save arrays of numbers.") from error
        raise
    check_limit(sum(array.size for array in arrays.values()), MAX_FILE_VALUES, "values")
    yield from tables_of(arrays.items(), options)
