"""What an imported action remembers, so that importing again replaces it but never loses an edit."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import bpy

from ..actions.curves import motion_digest
from ..rig.home import IMPORTED, RETARGETED
from .places import place_of, stored_place


@dataclass(frozen=True)
class _Record:
    rate: float | None = None
    keys: str = ""
    source: str = ""
    clips: list[str] = field(default_factory=list)
    path: str = ""
    stem: str = ""


@dataclass(frozen=True)
class RetargetOrigin:
    """What a retargeted action needs to be made again."""

    path: Path  # of its file
    stem: str  # that its name starts with
    skeleton: str  # the source's name in the recipe
    corrections: str  # a digest of those that it was made with
    posture: str = ""  # a digest of the files that its source's standing pose was made from, if any


def mark_imported(action: Any, armature: Any, rate: float, source: str, clips: Sequence[str]) -> None:
    """`source` is a digest of what it came from; `clips` names all of the file's actions."""
    keys = motion_digest(action, armature)
    table = {"format": 1, "rate": rate, "keys": keys, "source": source, "clips": list(clips)}
    action[IMPORTED] = json.dumps(table)


def mark_file(action: Any, path: Path, stem: str) -> None:
    """Record where an imported action's file is now, and the stem that its name starts with."""
    for key in (IMPORTED, RETARGETED):
        if key in action and not action.library:
            with suppress(TypeError, ValueError):
                action[key] = json.dumps(json.loads(action[key]) | {"path": stored_place(path), "stem": stem})


def mark_retargeted(action: Any, origin: RetargetOrigin | None) -> None:
    if origin is None:
        action.pop(RETARGETED, None)
    else:
        action[RETARGETED] = json.dumps({"format": 1, **asdict(origin), "path": stored_place(origin.path)})


def retarget_origin(action: Any) -> RetargetOrigin | None:
    """None for an action that was not retargeted, or whose record is damaged."""
    try:
        table = json.loads(action[RETARGETED])
        path, *others = (str(table[key]) for key in ("path", "stem", "skeleton", "corrections"))
        return RetargetOrigin(_place(action, path), *others, str(table.get("posture", "")))  # type: ignore[call-arg]
    except (KeyError, TypeError, ValueError):
        return None


def whole_imports() -> dict[str, list[str]]:
    """The actions of each source that still has them all, under the names that it gave them."""
    records = {action.name: _read(action) for action in bpy.data.actions}
    return {
        record.source: record.clips
        for record in records.values()
        if record.source and all(records.get(name, _Record()).source == record.source for name in record.clips)
    }


def imported_file(action: Any) -> tuple[Path, str] | None:
    """What `mark_file` recorded."""
    record = _read(action)
    return (_place(action, record.path), record.stem) if record.path else None


def is_imported(action: Any) -> bool:
    return IMPORTED in action


def imported_names(action: Any) -> list[str]:
    """The names that the import gave to all the actions of this one's file."""
    return _read(action).clips


def is_as_imported(action: Any, armature: Any) -> bool:
    return _read(action).keys == motion_digest(action, armature)


def imported_rate(action: Any) -> float | None:
    """The frame rate of the file that it came from."""
    return _read(action).rate


def _place(action: Any, path: str) -> Path:
    """A linked action's path is relative to its own .blend."""
    return place_of(path, bpy.path.abspath(action.library.filepath) if action.library else "")


def _read(action: Any) -> _Record:
    """An empty record for an action that was not imported, or whose record is damaged."""
    try:
        table = json.loads(action[IMPORTED])
        clips = list(map(str, table.get("clips", ())))
        source, path, stem = (str(table.get(key, "")) for key in ("source", "path", "stem"))
        return _Record(float(table["rate"]), str(table["keys"]), source, clips, path, stem)
    except (AttributeError, KeyError, TypeError, ValueError):
        return _Record()
