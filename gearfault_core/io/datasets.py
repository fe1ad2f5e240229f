"""Loading a data set from a manifest, a folder, one recording or uploaded files."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, count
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
    names = _visible(_walk(path))
    if manifest := next((name for name in names if name.casefold() == MANIFEST_NAME), None):
        return _load_manifest(path / manifest, read_bytes(path / manifest), names, progress)
    return _from_folders(names, lambda name: read_bytes(path / name), progress, skip_bad=False)


def dataset_from_uploads(uploads: Iterable[tuple[str, bytes]], *, progress: Progress = silent) -> Dataset:
    """Load files given by relative path and content, as if they were a folder.

    A manifest among them can name only the others, never a file on this machine. A file that cannot be
    read is left out, with its reason among the warnings.
    """
    files: dict[str, bytes] = {}
    for name, data in uploads:  # files picked from different folders arrive without them, and may share a name
        path = PurePosixPath(_posix(name))
        numbered = (f"{path.with_suffix('')} ({number}){path.suffix}" for number in count(2))
        files[next(x for x in chain([str(path)], numbered) if x not in files)] = data
    names = _visible(files)
    root = os.path.commonprefix([PurePosixPath(name).parent.parts for name in names])  # noqa: RUF071
    content = {"/".join(PurePosixPath(name).parts[len(root) :]): files[name] for name in names}
    manifests = [name for name in content if name.casefold() == MANIFEST_NAME]
    manifests = manifests or [name for name, data in content.items() if "/" not in name and is_manifest(data)]
    if not manifests:
        return _from_folders(list(content), content.__getitem__, progress, skip_bad=True)
    if len(manifests) > 1:
        raise GearfaultError(f"{listing(manifests)} are all manifests; upload one, or name one {MANIFEST_NAME}.")
    with naming(manifests[0]):
        table = parse_manifest(content[manifests[0]])
    sources = _match_uploads(table["path"], content)
    notes = _note_unlisted(manifests[0], content, sources.values(), content.__getitem__)
    if absent := [path for path in table["path"] if path not in sources]:
        notes.append(f"{manifests[0]} lists {listing(absent, 3)}, but no one uploaded file fits; upload the folder.")
    table = table[table["path"].isin(list(sources))]
    return _from_table(table, lambda path: content[sources[path]], notes, progress, skip_bad=True)


def _load_manifest(path: Path, data: bytes, neighbours: Collection[str], progress: Progress) -> Dataset:
    with naming(str(path)):
        table = parse_manifest(data)

    def read(name: str) -> bytes:
        return read_bytes(path.parent / _posix(name))

    listed = [_posix(name).removeprefix(f"{path.parent.absolute().as_posix()}/") for name in table["path"]]
    return _from_table(table, read, _note_unlisted(path.name, neighbours, listed, read), progress, skip_bad=False)


def _from_folders(names: Sequence[str], read: Read, progress: Progress, *, skip_bad: bool) -> Dataset:
    paths = _recording_names(names, read)
    others = sorted(set(names) - set(paths))
    notes = [f"Not recordings of a supported type, so left out: {listing(others, 3)}."] if others else []
    labels = [path.partition("/")[0] if "/" in path else "" for path in paths]
    table = pd.DataFrame({"path": paths, "label": labels}, dtype="str")
    return _from_table(table, read, notes, progress, skip_bad=skip_bad, maybe_prose=".txt")


def _from_table(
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


def _visible(names: Iterable[str]) -> list[str]:
    """In order, and without what operating systems and editors leave in folders."""
    hidden = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
    return sorted(n for n in names if not any(part.startswith(hidden) for part in PurePosixPath(n).parts))


def _recording_names(names: Iterable[str], read: Read) -> list[str]:
    return [n for n in names if PurePosixPath(n).suffix.lower() in READERS and not is_manifest(read(n))]


def _note_unlisted(manifest: str, names: Iterable[str], listed: Iterable[str], read: Read) -> list[str]:
    unlisted = _recording_names(sorted(set(names) - set(listed)), read)
    return [f"Not listed in {manifest}, so left out: {listing(unlisted, 3)}."] if unlisted else []


def _match_uploads(paths: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """The upload that each path of a manifest means. Browsers drop the folders of single files."""

    def parts(path: str) -> list[str]:
        return _posix(path).casefold().split("/")[::-1]

    by_file_name = defaultdict(list)
    for name in names:
        by_file_name[parts(name)[0]].append(name)
    claims = defaultdict(list)
    for path in dict.fromkeys(paths):
        # One path must end in the other: a/1.csv is never b/1.csv.
        fits = [n for n in by_file_name[parts(path)[0]] if all(map(str.__eq__, parts(n), parts(path)))]
        fits = [name for name in fits if name == _posix(path)] or fits
        if len(fits) == 1:
            claims[fits[0]].append(path)
    return {path: name for name, paths in claims.items() for path in paths if len(paths) == 1 or _posix(path) == name}


def _posix(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))
