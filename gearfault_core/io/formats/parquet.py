"""Parquet tables."""

import json
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from gearfault_core.errors import GearfaultError
from gearfault_core.io.limits import MAX_FILE_VALUES, MAX_ROW_VALUES, MAX_UNPACKED_BYTES, check_limit, check_size
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.stated import stated_rates
from gearfault_core.io.table import Column, Table


def read_parquet(data: bytes, options: ReadOptions) -> Iterator[Table]:
    file = ParquetFile(pa.BufferReader(data))
    groups = [file.metadata.row_group(i) for i in range(file.metadata.num_row_groups)]
    check_limit(sum(x.column(i).num_values for x in groups for i in range(x.num_columns)), MAX_FILE_VALUES, "values")
    check_size(sum(x.total_byte_size for x in groups), MAX_UNPACKED_BYTES, "unpacks to")
    table = file.read()
    columns: list[Column] = []
    for name, values in zip(table.column_names, table.columns, strict=True):
        if (
            pa.types.is_list(values.type)
            or pa.types.is_large_list(values.type)
            or pa.types.is_fixed_size_list(values.type)
        ):
            block = _as_block(name, values)
            columns += [Column.of(f"{name} {i + 1}", x, len(columns) + i + 1) for i, x in enumerate(block.T)]
        else:
            values = values.cast(pa.float64()) if pa.types.is_decimal(values.type) else values
            columns.append(Column.of(name, values.to_numpy(), len(columns) + 1))
    metadata = {key.decode(): value.decode(errors="replace") for key, value in (table.schema.metadata or {}).items()}
    stated = {**metadata, **json.loads(metadata.get("PANDAS_ATTRS", "{}"))}
    lines = [f"{key}={value}" for key, value in stated.items() if len(str(value)) < 40 and key != "PANDAS_ATTRS"]
    yield Table(columns, rates=list(stated_rates(lines)))


def _as_block(name: str, values: pa.ChunkedArray) -> np.ndarray:
    """A list in each row is a window."""
    lengths = pc.unique(pc.list_value_length(values)).to_pylist()
    if len(lengths) != 1 or not lengths[0]:
        raise GearfaultError(f"The lists in '{name}' differ in length; save windows of one length, or a sample a row.")
    check_limit(lengths[0], MAX_ROW_VALUES, "values in a row", "save one sample a row")
    return pc.list_flatten(values).to_numpy().reshape(len(values), -1)
