"""Finds the model files in a folder. The command line reads this without loading Blender."""

import os
from collections.abc import Callable
from pathlib import Path

from ...runtime.errors import AimstrideError
from ..bridge.suffixes import SUFFIXES


def model_files(folder: Path, skipped: Path | None = None) -> list[Path]:
    """To any depth, without hidden ones or those in the folder `skipped`."""
    paths, skipped = [], skipped and skipped.resolve()
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and Path(parent, name).resolve() != skipped]
        paths += [Path(parent, name) for name in files if name[0] != "." and Path(name).suffix.lower() in SUFFIXES]
    return sorted(paths, key=lambda path: path.parts)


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
