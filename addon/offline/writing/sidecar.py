"""Writes the sidecar: what a bake found, as JSON beside the file that it describes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ....runtime.formats.sidecar import FORMAT
from ....runtime.formats.tables import Table
from ....runtime.maths.arrays import Floats
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.clip import Clip
from ..bake.record import Findings
from .files import write_text

DECIMALS = 6


def rounded(values: float | Floats | Iterable[float]) -> Any:
    """A number or a list of them, as JSON should hold it."""
    return (np.round(np.asarray(values, float), DECIMALS) + 0.0).tolist()


def clip_entry(clip: Clip) -> Table:
    return findings_entry(clip.baked, clip.duration, clip.rate, clip.baked.curves)


def findings_entry(found: Findings, duration: float, rate: float, curves: Mapping[str, Floats]) -> Table:
    def end(time: float | None) -> float | None:
        return None if time is None else rounded(time)

    return {
        "kind": found.kind,
        "duration": rounded(duration),
        "rate": rounded(rate),
        "speed": rounded(found.speed),
        "direction": rounded(found.direction),
        "turn": rounded(found.turn),
        "loop": bool(found.loop),
        "travel": found.source,
        "curves": {name: rounded(values) for name, values in curves.items()},
        "contacts": [{"foot": each.foot, "down": end(each.down), "up": end(each.up)} for each in found.contacts],
        "markers": [{"name": each.name, "time": rounded(each.time)} for each in found.markers],
        "warnings": list(found.warnings),
    }


def grid_entry(grid: AimGrid, joint_names: Sequence[str]) -> Table:
    poses = zip(grid.clips, grid.frames or [0] * len(grid), *rounded(grid.angles), strict=False)
    return {
        "yaws": rounded(grid.yaws),
        "pitches": rounded(grid.pitches),
        "base": {"clip": grid.base_clip, "time": rounded(grid.base_time)},
        "poses": [{"clip": clip, "frame": int(frame), "yaw": yaw, "pitch": pitch} for clip, frame, yaw, pitch in poses],
        "muzzle": {
            "bone": joint_names[grid.muzzle.joint],
            "position": rounded(grid.muzzle.position),
            "rotation": rounded(grid.muzzle.rotation),
        },
    }


def save_sidecar(path: Path, sections: Table) -> None:
    write_text(path, _dump({"format": FORMAT, **sections}, "") + "\n")


def _dump(value: Any, indent: str) -> str:
    """Indented, but with each curve and each marker on one line, so that a diff shows which clips changed."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(item, dict | list) for item in items):
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _dump(item, inner) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{_dump(key, inner)}: {_dump(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
