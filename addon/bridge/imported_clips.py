"""What an imported action remembers, so that importing again replaces it but never loses an edit."""

import json
from collections.abc import Sequence
from typing import Any

import bpy

from .actions import motion_digest
from .home import IMPORTED


def mark_imported(action: Any, armature: Any, file_name: str, rate: float, source: str, clips: Sequence[str]) -> None:
    """`source` changes with whatever the keys were made from. `clips` names all the actions that the file gives."""
    keys = motion_digest(action, armature)
    table = {"format": 1, "file": file_name, "rate": rate, "keys": keys, "source": source, "clips": list(clips)}
    action[IMPORTED] = json.dumps(table)


def whole_imports() -> dict[str, list[str]]:
    """The actions of each source that still has them all, under the names that it gave them."""
    found: dict[str, list[str]] = {}
    for action in bpy.data.actions:
        source, clips = _origin(action)
        if source and all(_origin(bpy.data.actions.get(name))[0] == source for name in clips):
            found[source] = clips
    return found


def _origin(action: Any) -> tuple[str, list[str]]:
    try:
        table = json.loads(action[IMPORTED])
        return str(table["source"]), list(map(str, table["clips"]))
    except (KeyError, TypeError, ValueError):
        return "", []


def is_as_imported(action: Any, armature: Any) -> bool:
    try:
        return bool(json.loads(action[IMPORTED])["keys"] == motion_digest(action, armature))
    except (KeyError, TypeError, ValueError):
        return False


def imported_rate(action: Any) -> float | None:
    """The frame rate of the file that it came from."""
    try:
        return float(json.loads(action[IMPORTED])["rate"])
    except (KeyError, TypeError, ValueError):
        return None
