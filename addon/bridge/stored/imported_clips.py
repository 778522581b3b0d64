"""What an imported action remembers, so that importing again replaces it but never loses an edit."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import bpy

from ..actions.curves import motion_digest
from ..rig.home import IMPORTED, RETARGETED
from .places import place_of, stored_place
from .records import read_record, write_record


@dataclass(frozen=True)
class _Record:
    rate: float | None = None
    keys: str = ""
    source: str = ""
    clips: tuple[str, ...] = ()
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


@dataclass(frozen=True)
class _StoredOrigin(RetargetOrigin):
    path: str  # type: ignore[assignment]  # as `stored_place` gives it


def mark_imported(action: Any, armature: Any, rate: float, source: str, clips: Sequence[str]) -> None:
    """`source` is a digest of what it came from; `clips` names all of the file's actions."""
    write_record(action, IMPORTED, _Record(rate, motion_digest(action, armature), source, tuple(clips)))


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
        write_record(action, RETARGETED, _StoredOrigin(stored_place(origin.path), *astuple(origin)[1:]))


def retarget_origin(action: Any) -> RetargetOrigin | None:
    """None for an action that was not retargeted, or whose record is damaged."""
    stored = read_record(action, RETARGETED, _StoredOrigin)
    return stored and RetargetOrigin(_place(action, stored.path), *astuple(stored)[1:])


def whole_imports() -> dict[str, list[str]]:
    """The actions of each source that still has them all, under the names that it gave them."""
    records = {action.name: _read(action) for action in bpy.data.actions}
    return {
        record.source: list(record.clips)
        for record in records.values()
        if record.source and all(records.get(name, _Record()).source == record.source for name in record.clips)
    }


def imported_file(action: Any) -> tuple[Path, str] | None:
    """What `mark_file` recorded."""
    record = _read(action)
    return (_place(action, record.path), record.stem) if record.path else None


def is_imported(action: Any) -> bool:
    return IMPORTED in action


def imported_names(action: Any) -> tuple[str, ...]:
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
    return read_record(action, IMPORTED, _Record) or _Record()
