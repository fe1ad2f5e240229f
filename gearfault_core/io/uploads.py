"""Loading a data set from uploaded files. Nothing here touches this machine's own files."""

import os
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from pathlib import PurePosixPath

from gearfault_core.data.dataset import Dataset, stack_tables
from gearfault_core.errors import GearfaultError, listing
from gearfault_core.io.datasets import Listing, list_folders, note_unlisted, posix, read_listed, visible
from gearfault_core.io.manifest import MANIFEST_NAME, is_manifest, parse_manifest
from gearfault_core.io.readers import naming
from gearfault_core.work import Progress, silent

Files = dict[str, bytes]


def dataset_from_uploads(uploads: Iterable[tuple[str, bytes]], *, progress: Progress = silent) -> Dataset:
    """Load files given by relative path and content, oldest first.

    Each uploaded folder is labelled by its own manifest or sub-folders, unless a manifest beside them
    describes them all. A file that cannot be read is left out, with its reason among the warnings.
    """
    files, replaced = _by_name(uploads)
    notes = [f"Replaced by a later upload of the same path: {listing(replaced, 3)}."] if replaced else []
    folders: dict[str, Files] = defaultdict(dict)
    for name, data in files.items():
        folders[name.partition("/")[0] if "/" in name else ""][name] = data
    parts = [files] if len(folders) < 2 or _find_manifest(files) else list(folders.values())
    tables = []
    content: Files = {}
    for part in parts:
        root, (table, part_notes), part_content = _list_upload(part)
        prefix = root if len(parts) > 1 else ""
        if prefix and "label" in table and table["label"].eq("").all():
            table["label"] = PurePosixPath(prefix).name
        tables.append(table.assign(path=prefix + table["path"]))
        notes += part_notes
        content |= {prefix + path: data for path, data in part_content.items()}
    return read_listed(stack_tables(tables), content.__getitem__, notes, progress, skip_bad=True)


def _by_name(uploads: Iterable[tuple[str, bytes]]) -> tuple[Files, list[str]]:
    """The files, and the paths where a later one replaced another.

    Single files arrive without their folders, so namesakes among them both stay.
    """
    files: Files = {}
    replaced = []
    for given, data in uploads:
        path = PurePosixPath(posix(given))
        replaces = len(path.parts) > 1 or is_manifest(data)
        numbered = (f"{path.with_suffix('')} ({number}){path.suffix}" for number in count(2))
        name = next(x for x in chain([str(path)], numbered) if replaces or files.get(x, data) == data)
        if files.get(name, data) != data:
            replaced.append(name)
        files[name] = data
    return {name: files[name] for name in visible(files)}, visible(set(replaced))


def _list_upload(files: Files) -> tuple[str, Listing, Files]:
    """The folder that holds all the files; what it lists; and the content of each listed path."""
    parts = os.path.commonprefix([PurePosixPath(name).parent.parts for name in files])  # noqa: RUF071
    root = "".join(f"{part}/" for part in parts)
    content = {name.removeprefix(root): data for name, data in files.items()}
    manifest = _find_manifest(content)
    if manifest is None:
        return root, list_folders(list(content), content.__getitem__), content
    with naming(root + manifest):
        table = parse_manifest(content[manifest])
    sources = _match(table["path"], content)
    notes = note_unlisted(manifest, content, sources.values(), content.__getitem__)
    if absent := [path for path in table["path"] if path not in sources]:
        notes.append(f"{manifest} lists {listing(absent, 3)}, but no one uploaded file fits; upload the folder.")
    return root, (table[table["path"].isin(list(sources))], notes), {x: content[name] for x, name in sources.items()}


def _find_manifest(files: Files) -> str | None:
    manifests = [name for name in files if name.casefold() == MANIFEST_NAME]
    manifests = manifests or [name for name, data in files.items() if "/" not in name and is_manifest(data)]
    if len(manifests) > 1:
        raise GearfaultError(f"{listing(manifests)} are all manifests; upload one, or name one {MANIFEST_NAME}.")
    return manifests[0] if manifests else None


def _match(paths: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """The upload that each path of a manifest means. Browsers drop the folders of single files."""

    def parts(path: str) -> list[str]:
        return posix(path).casefold().split("/")[::-1]

    by_file_name = defaultdict(list)
    for name in names:
        by_file_name[parts(name)[0]].append(name)
    claims = defaultdict(list)
    for path in dict.fromkeys(paths):
        # One path must end in the other: a/1.csv is never b/1.csv.
        fits = [n for n in by_file_name[parts(path)[0]] if all(map(str.__eq__, parts(n), parts(path)))]
        fits = [name for name in fits if name == posix(path)] or fits
        if len(fits) == 1:
            claims[fits[0]].append(path)
    return {path: name for name, paths in claims.items() for path in paths if len(paths) == 1 or posix(path) == name}
