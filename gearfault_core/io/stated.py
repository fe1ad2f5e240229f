"""What a file states beside its samples: a sample rate or step, and its channels' names and units."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gearfault_core.io.table import Column, StatedRate, rounded_hz
from gearfault_core.io.text.cells import split_cells
from gearfault_core.io.vocabulary import CONDITION, says, seconds_per, words

SLOWEST_UNSTATED_HZ = 40.0
"""A bare number that means a lower rate in Hz or seconds is as likely to be in kHz or ms."""
# Only what can mean nothing else. A bare "rate" or "frequency" may be the shaft's, or the analyser's limit.
_KEY = re.compile(
    r"(?<![a-z])(?:(?P<rate>(?:sampl(?:e|ing)|scan|acquisition|output[ _]data)[ _-]?(?:rate|freq(?:uency)?)"
    r"|sampled at|samples per second|abtast(?:rate|frequenz)|fr[ée]quence d.[ée]chantillonnage"
    r"|(?:frecuencia|tasa) de muestreo|frequenza di campionamento|частота дискретизации|采样频?率|サンプリング周波数"
    r"|(?<![a-z] )(?:fs|sr|odr)|fs(?= ?=))"
    r"|(?P<step>sampl(?:e|ing)[ _-]?(?:interval|period)|time[ _-]?(?:step|increment|interval)|abtastintervall|采样间隔"
    r"|(?<![a-z] )(?:delta[ _]?[tx]|dt|[xt]inc|(?:[xt]|wf)?[ _]?increment)))(?![a-z])",
    re.IGNORECASE,
)
_UNIT = (
    r"(?:[km]?(?:hz|sa?/s|sps|samples/s(?:ec(?:ond)?)?)|к?гц|(?:[mµμun]|milli|micro|nano)?s(?:ec(?:ond)?s?)?)(?![a-z/])"
)
_VALUE = re.compile(
    rf"(?:[ _(\[/]+(?:in )?(?P<before>{_UNIT})[)\]]?)?(?P<between>[\s:=,;|\"'\uff1a]*)"
    r"(?P<number>\d+(?:[.,' ]\d+)*(?:e[+-]?\d+)?)"
    rf"(?:[\s,;|\"(\[]*(?P<after>{_UNIT})|(?![\w.:/%-]|(?:[,;\t] ?[^\W\d]{{1,3}}| [^\W\d]+)\b(?! ?[=:])))",
    re.IGNORECASE,
)
_NAMES_KEY = re.compile(r"headers?|columns?|fields?|legend|source|(channel|signal|trace) ?(names?)?|names?")
_UNITS_KEY = re.compile(r"((vertical|y|channel) |v)?units?( label)?|einheit|单位")
_LONGEST_LINE = 2000


def stated_rates(lines: Sequence[str], separator: str = "\t", decimal: str = ".") -> Iterator[StatedRate]:
    """Each rate or step that these lines state, after its name or in the cell below it."""
    for number, line in enumerate(lines):
        for key in _KEY.finditer(line[:_LONGEST_LINE]):
            if says(CONDITION, re.split(r"[,;\t=\d]", line[: key.start()])[-1]):  # the shaft's speed is fs too
                continue
            value = _VALUE.match(line, key.end())
            if value is None and number + 1 < len(lines):
                place, rest = line.count(separator, 0, key.start()), line[key.end() :].partition(separator)[0]
                below = split_cells(lines[number + 1], separator)[place : place + 1]
                value = _VALUE.match(f"{rest}\t{below[0]}") if below else None
            if value and (rate_hz := _rate_hz(value, bool(key["step"]), decimal)):
                yield StatedRate(rate_hz, f"the stated '{key[0].strip()}'", bool(key["step"]))


def stated_by_value(name: str, value: float) -> list[StatedRate]:
    """From a variable, property or constant column, such as `Fs` or `sample_rate_hz`."""
    return [replace(rate, source=f"the stated '{name}'") for rate in stated_rates([f"{name}={float(value)!r}"])]


def _rate_hz(value: re.Match[str], is_step: bool, decimal: str) -> float | None:
    unit = value["after"] or value["before"] or ""
    tick_s = None if re.search("hz|гц|/|sps", unit, re.IGNORECASE) else seconds_per(unit)
    factor = {"k": 1e3, "\u043a": 1e3, "m": 1e6}.get(unit[:1].lower(), 1.0)
    is_step = tick_s is not None or (is_step and not unit)
    is_in_cells = "," in value["between"] and not value["between"].endswith('"') and not value["after"]
    number = _number(value["number"], decimal, is_in_cells, may_have_thousands=not is_step and factor == 1)
    if not number or not 1e-12 < number < 1e12:
        return None
    rate_hz = 1 / (number * (tick_s or 1.0)) if is_step else number * factor
    return rounded_hz(rate_hz) if unit or rate_hz >= SLOWEST_UNSTATED_HZ else None


def _number(text: str, decimal: str, is_in_cells: bool, *, may_have_thousands: bool) -> float | None:
    pieces = re.split("[, ]", text)
    thousands = "[,' ]" if decimal == "." else "[.' ]"
    if len(set(pieces)) == 1 < len(pieces):  # once for each channel
        text = pieces[0]
    elif is_in_cells and len(pieces) > 1:  # different rates, or thousands
        return None
    elif may_have_thousands and re.fullmatch(rf"[1-9]\d{{0,2}}({thousands}\d{{3}})+([{decimal}]\d+)?", text):
        text = re.sub(thousands, "", text)
    elif may_have_thousands and re.fullmatch(r"[1-9]\d?[.,]\d{3}", text):  # decimals or thousands
        return None
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def described(columns: Sequence[Column], notes: Sequence[Sequence[str]]) -> list[Column]:
    """The columns, with the names and units that they lack from lines such as `Units,g,g` that have one for each."""
    found = {}
    for key, *values in filter(None, ([cell for cell in row if cell] for row in notes)):
        if len(values) == len(columns) and all(re.search(r"[^\d\s.,+-]", value) for value in values):
            for field, pattern in {"name": _NAMES_KEY, "unit": _UNITS_KEY}.items():
                if pattern.fullmatch(words(key)) and not any(getattr(column, field) for column in columns):
                    found[field] = values
    if not found:
        return list(columns)
    names, units = found.get("name", [c.name for c in columns]), found.get("unit", [c.unit for c in columns])
    return [replace(c, name=name, unit=unit) for c, name, unit in zip(columns, names, units, strict=True)]


def is_names_key(cell: str) -> bool:
    return bool(_NAMES_KEY.fullmatch(words(cell)))
