"""MATLAB files up to version 7.2: each numeric vector, or column of a matrix, is a channel."""

import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gearfault_core.arrays import Array
from gearfault_core.data.recording import Recording
from gearfault_core.errors import GearfaultError
from gearfault_core.io.columns import Column, recording_from_columns
from gearfault_core.io.layout import MAX_COLUMNS

_RATE_NAME = re.compile(r"(.*[._])?(fs|sr|sampl(e|ing)_?(rate|freq|frequency))(_?hz)?", re.IGNORECASE)


def read_matlab(name: str, data: bytes) -> Recording:
    from scipy.io import loadmat  # slow to import

    try:
        variables = loadmat(io.BytesIO(data), simplify_cells=True)
    except NotImplementedError as error:
        raise GearfaultError("MATLAB's v7.3 format is not supported; save it with save(..., '-v7').") from error
    except Exception as error:  # SciPy has no one error for a damaged file
        raise GearfaultError("It is damaged, or not a MATLAB file; export it again.") from error
    columns: list[Column] = []
    rates_hz = set()
    for title, array in _real_arrays(variables):
        if array.ndim == 0 and _RATE_NAME.fullmatch(title) and 0 < array < np.inf:
            rates_hz.add(float(array))
        elif array.ndim == 1:
            columns.append(Column(title, array))
        elif array.ndim == 2 and min(array.shape) <= MAX_COLUMNS:
            channels = array.T if array.shape[0] >= array.shape[1] else array
            columns += [Column(f"{title} {number}", values) for number, values in enumerate(channels, 1)]
    if not columns:
        raise GearfaultError("It holds no vector of real numbers; save the signal as one.")
    # A short vector beside a signal is a setting, such as a date or a list of gains.
    longest = max(len(column.values) for column in columns)
    columns = [column for column in columns if len(column.values) >= longest / 10]
    return recording_from_columns(name, columns, rates_hz.pop() if len(rates_hz) == 1 else None)


def _real_arrays(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _real_arrays(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray | int | float) and not name.startswith("__"):
            array = np.asarray(value)
            if array.dtype.kind in "iuf" and array.size:
                yield prefix + name, array.astype(float)
