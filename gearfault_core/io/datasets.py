"""Loading a data set from a manifest, a folder or one recording."""

import os
import posixpath
from collections.abc import Callable, Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path, PurePosixPath

import pandas as pd

from gearfault_core.data.dataset import Dataset
from gearfault_core.data.recording import Recording
from gearfault_core.errors import GearfaultError, listing
from gearfault_core.io.manifest import MANIFEST_NAME, is_manifest, parse_manifest
from gearfault_core.io.readers import READERS, naming, parse_recording, read_bytes
from gearfault_core.work import Progress, silent, thread_map

Read = Callable[[str], bytes]
Listing = tuple[pd.DataFrame, list[str]]
"""The table of the recordings to read, and notes on what was left out."""


def load_dataset(path: str | PathLike[str], *, progress: Progress = silent) -> Dataset:
    """Load a manifest, a recording, or a folder.

    A folder's `manifest.csv` describes it. Without one, the names of its sub-folders are the labels.
    """
    path = Path(path)
    if not path.is_dir():
        data = read_bytes(path)
        if path.name.casefold() == MANIFEST_NAME or is_manifest(data):
            return _load_manifest(path, data, [], progress)
        return Dataset([parse_recording(str(path), data)])
    names = visible(_walk(path))
    if manifest := next((name for name in names if name.casefold() == MANIFEST_NAME), None):
        return _load_manifest(path / manifest, read_bytes(path / manifest), names, progress)

    def read(name: str) -> bytes:
        return read_bytes(path / name)

    table, notes = list_folders(names, read)
    return read_listed(table, read, notes, progress, skip_bad=False, maybe_prose=".txt")


def _load_manifest(path: Path, data: bytes, neighbours: Collection[str], progress: Progress) -> Dataset:
    with naming(str(path)):
        table = parse_manifest(data)

    def read(name: str) -> bytes:
        return read_bytes(path.parent / posix(name))

    listed = [posix(name).removeprefix(f"{path.parent.absolute().as_posix()}/") for name in table["path"]]
    return read_listed(table, read, note_unlisted(path.name, neighbours, listed, read), progress, skip_bad=False)


def list_folders(names: Sequence[str], read: Read) -> Listing:
    """The recordings among these files, each labelled by its first folder."""
    paths = _recording_names(names, read)
    others = sorted(set(names) - set(paths))
    notes = [f"Not recordings of a supported type, so left out: {listing(others, 3)}."] if others else []
    labels = [path.partition("/")[0] if "/" in path else "" for path in paths]
    return pd.DataFrame({"path": paths, "label": labels}, dtype="str"), notes


def read_listed(
    table: pd.DataFrame, read: Read, notes: list[str], progress: Progress, *, skip_bad: bool, maybe_prose: str = ""
) -> Dataset:
    def attempt(path: str) -> Recording | str:
        try:
            return parse_recording(path, read(path))
        except GearfaultError as error:
            if skip_bad or (maybe_prose and path.lower().endswith(maybe_prose)):
                return f"Left out {error}"
            raise

    paths = list(dict.fromkeys(table["path"]))  # a file may have a row for each of its channels
    outcomes = dict(zip(paths, thread_map(attempt, paths, progress, "Reading recordings"), strict=True))
    recordings = {path: outcome for path, outcome in outcomes.items() if isinstance(outcome, Recording)}
    notes = notes + [outcome for outcome in outcomes.values() if isinstance(outcome, str)]
    if not recordings:
        raise GearfaultError(" ".join([f"No recording was read; give {', '.join(READERS)} files.", *notes[:4]]))
    table = table[table["path"].isin(list(recordings))]
    return Dataset([recordings[path] for path in table["path"]], table, notes)


def _walk(folder: Path) -> list[str]:
    """Every file below the folder, through links too, but never round a loop of them."""
    names = []
    above: dict[Path, set[Path]] = {}
    for root, folders, files in os.walk(folder, followlinks=True):
        here = Path(root)
        above[here] = {here.resolve(), *above.get(here.parent, ())}
        folders[:] = [x for x in folders if not x.startswith(".") and (here / x).resolve() not in above[here]]
        names += [(here / name).relative_to(folder).as_posix() for name in files]
    return names


def visible(names: Iterable[str]) -> list[str]:
    """In order, and without what operating systems and editors leave in folders."""
    hidden = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
    return sorted(n for n in names if not any(part.startswith(hidden) for part in PurePosixPath(n).parts))


def _recording_names(names: Iterable[str], read: Read) -> list[str]:
    return [n for n in names if PurePosixPath(n).suffix.lower() in READERS and not is_manifest(read(n))]


def note_unlisted(manifest: str, names: Iterable[str], listed: Iterable[str], read: Read) -> list[str]:
    unlisted = _recording_names(sorted(set(names) - set(listed)), read)
    return [f"Not listed in {manifest}, so left out: {listing(unlisted, 3)}."] if unlisted else []


def posix(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))
