"""Reading one recording, in whichever format its name says."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path, PurePath

from gearfault_core.data.recording import Recording
from gearfault_core.errors import GearfaultError
from gearfault_core.io.delimited import read_delimited
from gearfault_core.io.matlab import read_matlab

MAX_FILE_BYTES = 2 * 1024**3
READERS: dict[str, Callable[[str, bytes], Recording]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".mat": read_matlab,
}


def read_recording(path: str | PathLike[str]) -> Recording:
    """Read a CSV or MATLAB file."""
    return parse_recording(str(path), read_bytes(Path(path)))


def parse_recording(name: str, data: bytes) -> Recording:
    """Read a recording from a file's name and content."""
    with naming(name):
        reader = READERS.get(PurePath(name).suffix.lower())
        if reader is None:
            raise GearfaultError(f"This type of file is not supported; save it as {', '.join(READERS)}.")
        return reader(name, data)


def read_bytes(path: Path) -> bytes:
    with naming(str(path)):
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise GearfaultError(f"It is over the limit of {MAX_FILE_BYTES // 1024**3} GB; split it.")
            if not path.is_file():
                raise GearfaultError("It is not a file; give the path of a recording.")
            return path.read_bytes()
        except OSError as error:
            raise GearfaultError(f"{error.strerror}; check the path.") from error


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before any refusal, so that the readers need not."""
    try:
        yield
    except GearfaultError as error:
        raise GearfaultError(f"{name}: {error}") from error
