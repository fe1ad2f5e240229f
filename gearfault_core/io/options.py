"""A user's corrections to how a file is read."""

import shlex
from dataclasses import asdict, dataclass, replace
from typing import Any

from gearfault_core.errors import GearfaultError, check_integer, check_number, look_up

SHAPES = {
    "channels": "a channel a column",
    "stacked": "recordings stacked, with a label column",
    "windows": "a window a row",
    "features": "ready-made features, an example a row",
}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
TIME_UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0, "day": 86_400.0}
CHOICES: dict[str, dict[str, Any]] = {
    "shape": SHAPES,
    "separator": SEPARATORS,
    "decimal": DECIMALS,
    "time_unit": TIME_UNITS,
}
NO_COLUMN = "none"
RATE_RANGE_HZ = (1e-6, 1e12)


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is found from the file. A column is given by its name, or its number from 1."""

    shape: str | None = None
    separator: str | None = None
    decimal: str | None = None
    first_line: int | None = None
    """Of samples, counted from 1."""
    time_column: str | None = None
    """Or "none"."""
    time_unit: str | None = None
    sample_rate_hz: float | None = None
    label_column: str | None = None
    """Or "none"."""
    keep: tuple[str, ...] = ()
    """Columns that are channels or features, whatever they look like."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) is not None:
                look_up(name.replace("_", " "), getattr(self, name), choices)
        if self.first_line is not None:
            check_integer("first_line", self.first_line, 1)
        if self.sample_rate_hz is not None:
            check_number("sample_rate_hz", self.sample_rate_hz, *RATE_RANGE_HZ)
        object.__setattr__(self, "keep", (self.keep,) if isinstance(self.keep, str) else tuple(self.keep))

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, ())}

    def over(self, other: "ReadOptions") -> "ReadOptions":
        return replace(other, **self.given)

    def __str__(self) -> str:
        """As a manifest's `read_as` cell."""
        pairs = ((name, x) for name, value in self.given.items() for x in (value if name == "keep" else [value]))
        return " ".join(f"{name}={shlex.quote(str(value))}" for name, value in pairs)

    @classmethod
    def parse(cls, cell: str) -> "ReadOptions":
        numbers = {"first_line": int, "sample_rate_hz": float}
        try:
            pairs = [word.split("=", 1) for word in shlex.split(cell)]
            given: dict[str, Any] = {name: numbers.get(name, str)(value) for name, value in pairs}
            given["keep"] = tuple(value for name, value in pairs if name == "keep")
            return cls(**given)
        except GearfaultError:
            raise
        except (ValueError, TypeError) as error:
            names = ", ".join(asdict(cls()))
            raise GearfaultError(f"read_as is '{cell}'; write it as time_unit=ms, with any of {names}.") from error
