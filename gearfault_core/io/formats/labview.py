"""National Instruments' text and binary formats."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from gearfault_core.io.limits import MAX_FILE_VALUES, check_limit
from gearfault_core.io.meaning.stamps import stamp_seconds
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.stated import stated_by_value
from gearfault_core.io.table import CUT_SHORT, Column, StatedRate, Table, rounded_hz
from gearfault_core.io.text.delimited import first_lines
from gearfault_core.io.text.source import Text

_SPECTRUM = "It holds spectra, not time signals; export the waveforms instead."


def read_lvm(data: bytes, options: ReadOptions) -> Iterator[Table]:
    """Segments with the same channels are one recording."""
    from lvm_read import read_str  # its `read` would unpickle a file beside this one

    text = Text.of(data)
    plain = text.utf8().decode().strip() + "\n"
    if not re.search("^Separator,", plain[:2000], re.MULTILINE):  # old files do not say that they have decimal commas
        plain = re.sub(r"(?<=\d),(?=\d)", ".", plain)
    content = read_str(plain)
    segments = [content[number] for number in range(content["Segments"])]
    runs = [list(run) for _, run in groupby(segments, lambda segment: segment["Channel names"])]
    for number, run in enumerate(runs, 1):
        first, offset = run[0], content.get("X_Columns") == "No"
        block = np.concatenate([_padded(segment["data"], len(first["Channel names"])) for segment in run])
        # The header's values start in the second column of the file.
        settings = {
            key: dict(enumerate(first.get(key, ()), 1 - offset)) for key in ("Y_Unit_Label", "Delta_X", "X_Dimension")
        }
        columns, rates, problem = [], [], ""
        for place, name in enumerate(first["Channel names"]):
            if name == "X_Value" and not np.isnan(block[:, place]).all():
                columns.append(Column(name, block[:, place], place + 1, "s"))
            elif not np.isnan(block[:, place]).all():
                columns.append(Column(name, block[:, place], place + 1, settings["Y_Unit_Label"].get(place, "")))
                rates += _step(settings["Delta_X"].get(place), "Delta_X")
                problem = _SPECTRUM if settings["X_Dimension"].get(place) == "Frequency" else problem
        gaps = _breaks(run, rates[0].rate_hz) if offset and rates else []
        section = f"segment {number}" if len(runs) > 1 else ""
        yield Table(columns, section, rates, gaps=gaps, first_lines=first_lines(text), problem=problem)


def _padded(block: Any, width: int) -> Any:
    rows = block[:, :width] if block.size else np.empty((0, width))
    return np.pad(rows, ((0, 0), (0, width - rows.shape[1])), constant_values=np.nan)


def _breaks(segments: list[dict[str, Any]], rate_hz: float) -> list[int]:
    """Where a segment does not start as the one before ends, by either of the two clocks in its header."""
    times = stamp_seconds("Time", pd.Series([segment.get("Time", [""])[0] for segment in segments], dtype="str"))
    starts = np.c_[times, [segment.get("X0", [np.nan])[0] for segment in segments]]
    lengths = [len(segment["data"]) for segment in segments]
    return [
        end
        for end, length, (before, after) in zip(np.cumsum(lengths).tolist(), lengths, pairwise(starts), strict=False)
        if not (np.abs((after - before) * rate_hz - length) < 0.1 * length).any()
    ]


def _step(step_s: object, name: str) -> list[StatedRate]:
    """LabVIEW writes 1 where it has no timing."""
    is_given = isinstance(step_s, Real) and 0 < float(step_s) != 1
    return [StatedRate(rounded_hz(1 / step_s), f"the stated '{name}'", is_step=True)] if is_given else []  # type: ignore[operator]


def read_tdms(data: bytes, options: ReadOptions) -> Iterator[Table]:
    """A table for each group, and in it for each sample rate."""
    from nptdms import TdmsFile

    with TdmsFile.open(io.BytesIO(data)) as file:
        tables, warnings = defaultdict(list), [CUT_SHORT] * file.file_status.incomplete_final_segment
        for group in file.groups():
            for channel in filter(len, group.channels()):
                tables[group.name, channel.properties.get("wf_increment")].append(channel)
        check_limit(sum(len(x) for channels in tables.values() for x in channels), MAX_FILE_VALUES, "values")
        for (name, step_s), channels in tables.items():
            rates = _step(step_s, "wf_increment")
            section = f"{name} at {rates[0].rate_hz:g} Hz" if rates and sum(x == name for x, _ in tables) > 1 else name
            columns = [
                Column.of(x.name, np.asarray(x[:]), place, str(x.properties.get("unit_string", "")))
                for place, x in enumerate(channels, 1)
            ]
            properties = {**file.properties, **file[name].properties, **channels[0].properties}
            is_spectrum = properties.get("wf_xunit_string") == "Hz" or properties.get("wf_xname") == "Frequency"
            yield Table(
                columns,
                section,
                rates or _rates_among(properties),
                name,
                warnings=warnings,
                problem=_SPECTRUM * is_spectrum,
            )


def _rates_among(properties: Mapping[str, object]) -> list[StatedRate]:
    return [rate for name, x in properties.items() if isinstance(x, Real) for rate in stated_by_value(name, float(x))]
