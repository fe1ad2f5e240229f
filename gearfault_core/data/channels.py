"""Choosing the channel to analyse where the user names none."""

import re
from collections.abc import Iterable, Sequence

from gearfault_core.data.recording import Recording

# What a rig logs beside its vibration.
_OPERATING_CONDITION = re.compile(
    r"(?<![a-z])(rpm|speed|tach(o(meter)?)?|keyphasor|encoder|trigger|temp(erature)?|torque|label|class)(?![a-z])",
    re.IGNORECASE,
)
_VIBRATION = re.compile("acc|vib", re.IGNORECASE)


def common_channels(recordings: Sequence[Recording]) -> list[str]:
    in_all = set.intersection(*({name.casefold() for name in r.channels} for r in recordings))
    return [name for name in recordings[0].channels if name.casefold() in in_all]


def choose_channels(wanted: Iterable[str], recordings: Sequence[Recording]) -> list[str]:
    """By default the first channel that all have, as column orders may differ; failing that, each one's first.

    A channel named for speed, temperature or the like comes last.
    """
    common = common_channels(recordings)
    return [
        r.channel_named(name or min([*common, *r.channels], key=_is_operating_condition))
        for name, r in zip(wanted, recordings, strict=True)
    ]


def _is_operating_condition(name: str) -> bool:
    return bool(_OPERATING_CONDITION.search(name)) and not _VIBRATION.search(name)
