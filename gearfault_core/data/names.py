"""Labels from a part of each file's name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gearfault_core.errors import look_up

_MOST_PARTS = 9


@dataclass(frozen=True)
class NamePart:
    title: str
    pick: Callable[[str], str]


def _parts(stem: str) -> list[str]:
    """Between underscores and spaces; failing those, between hyphens or points."""
    for marks in (r"[_\s]+", r"[-.]+"):
        if len(parts := [part for part in re.split(marks, stem) if part]) > 1:
            return parts
    return [stem]


def _nth(number: int) -> Callable[[str], str]:
    return lambda stem: "".join(_parts(stem)[number - 1 : number])


NAME_PARTS = {
    "unnumbered": NamePart("Without its last number", lambda stem: re.sub(r"[\W_]*\d+$", "", stem)),
    "letters": NamePart("First letters", lambda stem: "".join(re.findall(r"[^\W\d_]+", stem)[:1])),
    **{str(number): NamePart(f"Part {number}", _nth(number)) for number in range(1, _MOST_PARTS + 1)},
    "last": NamePart("Last part", lambda stem: _parts(stem)[-1]),
    "number": NamePart("Last number", lambda stem: "".join(re.findall(r"\d+", stem)[-1:])),
    "whole": NamePart("Whole name", lambda stem: stem),
}


def name_parts(paths: Sequence[str], part: str) -> list[str]:
    """That one of the `NAME_PARTS` of each path's file name, without its extension and with any sheet's name."""
    pick = look_up("part of a name", part, NAME_PARTS).pick
    return [pick(_stem(path)) for path in paths]


def telling_parts(paths: Sequence[str]) -> dict[str, list[str]]:
    """The parts that every name has, each with its values; those that make a few classes first."""
    found: dict[tuple[str, ...], str] = {}
    for part in NAME_PARTS:
        if all(values := name_parts(paths, part)):
            found.setdefault(tuple(values), part)
    ranked = sorted(found, key=lambda values: not 1 < len(set(values)) < len(values))
    return {found[values]: list(values) for values in ranked}


def _stem(path: str) -> str:
    file = re.split(r"[/\\]", path)[-1]
    name, *section = re.split(r"(?: \(\d+\))?\.[A-Za-z]\w{0,6}(?:#|$)", file, maxsplit=1)
    return "_".join(filter(None, [name, re.sub(r"(^|#)\d+$", "", "".join(section))]))
