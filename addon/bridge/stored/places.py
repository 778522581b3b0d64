"""Keeps the places of a .blend's source files relative to it, so that it names no user's folders and can move.

Blender does this for textures, but not for an add-on's text.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ..rig.home import IMPORTED, RETARGETED

CLIP_FOLDER = "aimstride_clip_folder"  # a property of the armature


def place_of(text: str, blend: str = "") -> Path:
    """What a stored path means in the open file, or in the one saved as `blend`."""
    start = str(Path(blend).absolute().parent) if blend else None
    return Path(os.path.abspath(bpy.path.abspath(text, start=start)))  # noqa: PTH100 - a link keeps its name


def stored_place(path: Path, blend: str = "") -> str:
    """Absolute while the file is unsaved, or on another drive."""
    if blend := blend or bpy.data.filepath:
        with suppress(ValueError):
            return f"//{Path(os.path.relpath(path, Path(blend).parent)).as_posix()}"
    return str(path.absolute())


def remember_clip_folder(armature: Any, folder: Path | None) -> None:
    if armature.library is None:
        setattr(armature, CLIP_FOLDER, stored_place(folder) if folder else "")


def _rewrite(change: Callable[[str], str]) -> None:
    thing: Any
    for thing in (*bpy.data.actions, *bpy.data.objects):
        if thing.library:
            continue
        if folder := getattr(thing, CLIP_FOLDER, ""):
            setattr(thing, CLIP_FOLDER, change(folder))
        for key in (IMPORTED, RETARGETED):
            with suppress(KeyError, TypeError, ValueError):  # there is no record, or it is damaged
                table = json.loads(thing[key])
                thing[key] = json.dumps(table | {"path": change(str(table["path"]))})


def _saving(blend: str, *_: object) -> None:
    _rewrite(lambda text: stored_place(place_of(text), blend))


def _saved(blend: str, *_: object) -> None:
    """After a copy was saved, or nothing, the open file is still where it was."""
    _rewrite(lambda text: stored_place(place_of(text, blend)))


HANDLERS = (("save_pre", _saving), ("save_post", _saved), ("save_post_fail", _saved))
