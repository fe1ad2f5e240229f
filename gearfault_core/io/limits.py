"""How much input is accepted. Each limit is checked before the work that it bounds."""

from gearfault_core.errors import GearfaultError

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
MAX_ZIP_FILES = 100_000
MAX_CHANNELS = 256
MAX_ROW_VALUES = 100_000
MAX_FILE_VALUES = 500_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_FILE_RECORDINGS = 20_000


def check_limit(count: float, limit: int, what: str, remedy: str = "split it") -> None:
    if count > limit:
        raise GearfaultError(f"It has {count:,.0f} {what}, and the limit is {limit:,}; {remedy}.")


def check_size(size_bytes: int, limit_bytes: int, verb: str = "is") -> None:
    if size_bytes > limit_bytes:
        raise GearfaultError(
            f"It {verb} {size_bytes / 1024**3:,.1f} GB, over the limit of {limit_bytes / 1024**3:.3g} GB; split it."
        )
