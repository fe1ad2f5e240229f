"""What a study found, in a form that pages and commands can show without knowing the study."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd


@dataclass(frozen=True, eq=False)
class Chart:
    """The fields after `data` name its columns. `panel` may hold a value for each of several small charts."""

    kind: Literal["line", "bar", "scatter"]
    data: pd.DataFrame
    x: str
    y: str
    colour: str
    panel: str
    spread: str | None = None


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    table: pd.DataFrame
    note: str
    """How to read the table."""
    charts: tuple[Chart, ...] = ()


@dataclass(frozen=True, eq=False)
class StudyResult:
    name: str
    claim: str
    data: str
    simulated: bool
    sections: tuple[Section, ...]
    warnings: tuple[str, ...]
