"""Universal File Format, data sets 58 and 58b."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pyuff import UFF

from gearfault_core.errors import GearfaultError
from gearfault_core.io.meaning.timing import measure_pace
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.table import CUT_SHORT, Column, StatedRate, Table, rounded_hz
from gearfault_core.io.vocabulary import seconds_per

_GENERAL, _TIME_RESPONSE, _TIME_AXIS = 0, 1, 17
_FUNCTIONS = {
    2: "an auto spectrum",
    3: "a cross spectrum",
    4: "a frequency response function",
    6: "a coherence",
    9: "a power spectral density",
    12: "a spectrum",
}


def read_uff(data: bytes, options: ReadOptions) -> Iterator[Table]:
    """A table for each sample rate."""
    with TemporaryDirectory() as folder:  # pyuff reads only from a path
        path = Path(folder) / "data.uff"
        path.write_bytes(data)
        file = UFF(str(path))
        functions = [file.read_sets([number]) for number, kind in enumerate(file.get_set_types()) if kind == 58]
    by_pace: dict[tuple[float | None, tuple[int, ...]], list[dict[str, Any]]] = defaultdict(list)
    for function in filter(_is_time_signal, functions):
        if function["abscissa_spacing"]:
            by_pace[function["abscissa_inc"], ()].append(function)
        else:
            pace = measure_pace("time", function["x"])
            by_pace[pace.step, pace.gaps].append(function)
    if not by_pace:
        held = _FUNCTIONS.get(functions[0]["func_type"], "another function") if functions else "no data set 58"
        raise GearfaultError(f"It holds {held}, not a time signal; export the time history instead.")
    for number, ((step, gaps), signals) in enumerate(by_pace.items(), 1):
        step_s = (step or 0) * (seconds_per(signals[0]["abscissa_axis_units_lab"]) or 1)
        columns = [
            Column(name, x["data"][: x["num_pts"]], place, _stated(x["ordinate_axis_units_lab"]))
            for place, (name, x) in enumerate(zip(_names(signals), signals, strict=True), 1)
        ]
        rates = [StatedRate(rounded_hz(1 / step_s), "the stated step")] if step_s > 0 else []
        is_cut = any(len(x["data"]) < x["num_pts"] for x in signals) or not data.rstrip().endswith(b"-1")
        warnings = [CUT_SHORT] * is_cut
        section = f"rate {number}" if len(by_pace) > 1 else ""
        yield Table(columns, section, rates, "", gaps=gaps, is_all_channels=True, warnings=warnings)


def _is_time_signal(function: dict[str, Any]) -> bool:
    kind, is_on_time = function["func_type"], function["abscissa_spec_data_type"] == _TIME_AXIS
    return function["data"].dtype.kind == "f" and (kind == _TIME_RESPONSE or (kind == _GENERAL and is_on_time))


def _names(signals: list[dict[str, Any]]) -> list[str]:
    """From the first field that tells them apart."""
    for field in ("rsp_ent_name", "ordinate_axis_lab", "id1"):
        names = [_stated(signal[field]) for signal in signals]
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"node {signal['rsp_node']} direction {signal['rsp_dir']}" for signal in signals]


def _stated(field: str) -> str:
    return "" if field.strip().upper() == "NONE" else field.strip()
