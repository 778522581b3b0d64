"""What an imported action remembers, so that importing again replaces it but never loses an edit."""

import json
from typing import Any

from .actions import fcurves, fingerprint
from .home import IMPORTED
from .keys import is_user_curve


def _motion(action: Any, armature: Any) -> str:
    baked = {curve.data_path for curve in fcurves(action, armature) if is_user_curve(curve.data_path)}
    return fingerprint(action, armature, baked)


def mark_imported(action: Any, armature: Any, file_name: str, rate: float) -> None:
    action[IMPORTED] = json.dumps({"format": 1, "file": file_name, "rate": rate, "keys": _motion(action, armature)})


def is_as_imported(action: Any, armature: Any) -> bool:
    try:
        return bool(json.loads(action[IMPORTED])["keys"] == _motion(action, armature))
    except (KeyError, TypeError, ValueError):
        return False


def imported_rate(action: Any) -> float | None:
    """The frame rate of the file that it came from."""
    try:
        return float(json.loads(action[IMPORTED])["rate"])
    except (KeyError, TypeError, ValueError):
        return None
