"""Finds the model files in a folder. The command line reads this without loading Blender."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from ...runtime.errors import AimstrideError
from ..bridge.importing.suffixes import SUFFIXES
from .output.receipts import Receipts


def model_files(folder: Path, skipped: Path | None = None) -> list[Path]:
    """To any depth and through links, without hidden ones or those in the folder `skipped`."""
    paths, top = [], Path(os.path.realpath(folder))
    seen = {top, *top.parents, *([skipped.resolve()] if skipped else [])}  # a link may lead back up
    for parent, folders, files in os.walk(folder, followlinks=True):
        places = {name: Path(os.path.realpath(Path(parent, name))) for name in sorted(folders) if name[0] != "."}
        folders.clear()
        for name, place in places.items():
            # What is inside the folder anyway keeps its own name.
            if place not in seen and not (Path(parent, name).is_symlink() and _is_visible_in(top, place)):
                seen.add(place)
                folders.append(name)
        paths += [Path(parent, name) for name in files if name[0] != "." and Path(name).suffix.lower() in SUFFIXES]
    return sorted(paths, key=lambda path: path.parts)


def _is_visible_in(top: Path, place: Path) -> bool:
    return place.is_relative_to(top) and not any(name[0] == "." for name in place.relative_to(top).parts)


def find_clip_files(
    source: Path, character: Path, wanted: Callable[[Path], bool], skipped: Path | None = None
) -> list[Path]:
    """One file, or the `wanted` files of a folder, without the character's own .blend."""
    if source.is_file():
        return [source]
    paths = [
        path
        for path in model_files(source, skipped)
        if wanted(path) and (path.suffix.lower() != ".blend" or path.resolve() != character.resolve())
    ]
    if not paths:
        raise AimstrideError(f"{source}: is not a folder that holds {', '.join(SUFFIXES)} files. Check the path.")
    return paths


def clip_files(folder: Path, out: Path, character: Path) -> list[Path]:
    """The clip files of a folder, without the open .blend, and without what earlier runs wrote to `out`."""
    made_from = sources_in(out)
    return find_clip_files(folder, character, lambda path: not made_from(path), out)


def by_stem(paths: Sequence[Path]) -> dict[str, Path]:
    """By the stem of their clips' names. Files of one name take on their folder's, and then their type."""
    counts = Counter(path.stem for path in paths)
    in_folder = Counter((path.parent.name, path.stem) for path in paths)
    stems: list[str] = []
    for path in paths:
        twins = in_folder[path.parent.name, path.stem]
        parts = (path.parent.name * (counts[path.stem] > twins), path.stem, path.suffix[1:] * (twins > 1))
        stem = "_".join(filter(None, parts))
        stems.append(f"{stem}_{len(stems) + 1}" if stem in stems else stem)
    return dict(zip(stems, paths, strict=True))


def sources_in(out: Path) -> Callable[[Path], set[Path]]:
    """For a file that was delivered to `out`, the inputs that it was made from."""
    receipts, out = Receipts(out), out.resolve()

    def made_from(path: Path) -> set[Path]:
        versions = receipts.versions(path.name) if path.parent.resolve() == out else ()
        return {Path(os.path.realpath(out / each.source)) for each in versions}

    return made_from
