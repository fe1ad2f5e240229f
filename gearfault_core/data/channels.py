"""Choosing the channels to analyse."""

from collections.abc import Iterable, Sequence

from gearfault_core.data.checks import is_operating_condition
from gearfault_core.data.recording import Recording

ALL_CHANNELS = "all"
JOINER = " + "


def common_channels(recordings: Sequence[Recording]) -> list[str]:
    in_all = set.intersection(*({name.casefold() for name in r.channels} for r in recordings))
    return [name for name in recordings[0].channels if name.casefold() in in_all]


def choose_channels(wanted: Iterable[str], recordings: Sequence[Recording]) -> list[tuple[str, ...]]:
    """The channels that each cell of a table's `channel` column means: one, several joined by +, or all.

    An empty cell means the first channel that all recordings have, as column orders may differ; failing that,
    each one's first. A channel named for speed, temperature or the like comes last, and is not among "all".
    """
    common = common_channels(recordings)

    def names_in(cell: str, recording: Recording) -> list[str]:
        if cell.casefold() in map(str.casefold, recording.channels):
            return [cell]
        if not cell:
            return [min([*common, *recording.channels], key=is_operating_condition)]
        if cell.casefold() == ALL_CHANNELS:
            signals = ([x for x in names if not is_operating_condition(x)] for names in (common, recording.channels))
            return next(filter(None, signals), [*recording.channels])
        return [name.strip() for name in cell.split(JOINER if JOINER in cell else JOINER.strip())]

    return [
        tuple(dict.fromkeys(map(recording.channel_named, names_in(cell, recording))))
        for cell, recording in zip(wanted, recordings, strict=True)
    ]
