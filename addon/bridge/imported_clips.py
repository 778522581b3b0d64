"""What an imported action remembers, so that importing again replaces it but never loses an edit."""

import json
from typing import Any

from .actions import motion_digest
from .home import IMPORTED


def mark_imported(action: Any, armature: Any, file_name: str, rate: float) -> None:
    keys = motion_digest(action, armature)
    action[IMPORTED] = json.dumps({"format": 1, "file": file_name, "rate": rate, "keys": keys})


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
