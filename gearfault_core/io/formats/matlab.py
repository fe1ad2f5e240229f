"""MATLAB files of every version, with their structs and cells; and plain HDF5, which v7.3 is built on."""

import io
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from gearfault_core.io.formats.variables import Variables, tables_of
from gearfault_core.io.limits import MAX_FILE_VALUES, check_limit
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.table import Table

_MOST_NODES = 100_000


def read_matlab(data: bytes, options: ReadOptions) -> Iterator[Table]:
    from scipy.io import loadmat, whosmat

    check_limit(sum(prod(shape) for _, shape, _ in whosmat(io.BytesIO(data))), MAX_FILE_VALUES, "values")
    content = loadmat(io.BytesIO(data), simplify_cells=True)
    yield from tables_of(_flatten({name: x for name, x in content.items() if not name.startswith("__")}), options)


def read_hdf5(data: bytes, options: ReadOptions) -> Iterator[Table]:
    import h5py

    counts = {"nodes": 0, "values": 0}

    def load(node: Any) -> object:
        """As `loadmat` would give it. Links and storage in other files are never followed."""
        counts["nodes"] += 1
        check_limit(counts["nodes"], _MOST_NODES, "variables")
        if isinstance(node, h5py.Group):
            links = (name for name in node if isinstance(node.get(name, getlink=True), h5py.HardLink))
            fields: dict[str, Any] = {name: load(node[name]) for name in links if not name.startswith("#")}
            is_array = node.attrs.get("MATLAB_class") == b"struct" and all(
                "MATLAB_class" not in node[x].attrs for x in fields
            )
            if is_array and all(isinstance(x, list) for x in fields.values()):
                return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]
            return fields | _settings(node)
        if not isinstance(node, h5py.Dataset) or node.external or node.is_virtual or node.attrs.get("MATLAB_empty"):
            return None
        counts["values"] += node.size or 0
        check_limit(counts["values"], MAX_FILE_VALUES, "values")
        array = np.asarray(node[()])
        if h5py.check_ref_dtype(node.dtype):
            return [load(node.file[reference]) for reference in array.flat]
        if node.attrs.get("MATLAB_class") == b"char":
            return "".join(map(chr, array.flat))
        array = array["real"] + 1j * array["imag"] if array.dtype.names == ("real", "imag") else array
        settings.update({f"{node.name.lstrip('/')}.{key}": value for key, value in _settings(node).items()})
        return array.T if data.startswith(b"MATLAB") else array

    settings: dict[str, object] = {}
    with h5py.File(io.BytesIO(data)) as file:
        yield from tables_of([*_flatten(load(file)), *_flatten(settings)], options)


def _settings(node: Any) -> dict[str, object]:
    return {key: value for key, value in node.attrs.items() if not key.startswith("MATLAB") and np.size(value) == 1}


def _flatten(value: object, name: str = "") -> Variables:
    """Arrays under the names by which MATLAB reaches them. An element with a `name` field goes by that."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from _flatten(inner, f"{name}.{field}" if name else field)
    elif isinstance(value, list) and len(value) > 1 and all(isinstance(x, str) for x in value):
        yield name, np.array(value)
    elif isinstance(value, list):
        titles = [_title(x) for x in value]
        for number, (title, inner) in enumerate(zip(titles, value, strict=True), 1):
            is_named = title and len(set(titles)) == len(titles)
            yield from _flatten(inner, f"{name}.{title}" if is_named else f"{name}({number})")
    elif isinstance(value, np.ndarray | np.number | int | float | str):
        yield name, np.asarray(value)


def _title(element: object) -> str:
    fields = element.items() if isinstance(element, dict) else ()
    return next((x for field, x in fields if field.casefold() == "name" and isinstance(x, str)), "")
