"""The sidecar: what a bake found, as JSON beside the file that it describes."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..errors import AimstrideError
from ..limits import MAX_NESTING, MAX_SIDECAR_BYTES
from ..maths.arrays import Floats
from ..model.aim_grid import AimGrid
from ..model.clip import Clip, Contact, Kind, Marker, TravelSource
from .files import read_text, write_text
from .sidecar_schema import first_problem
from .tables import Table, take_version

FORMAT = 1
SUFFIX = ".aimstride.json"
SCHEMA_PATH = Path(__file__).with_name("sidecar.schema.json")
DECIMALS = 6
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


def rounded(values: float | Floats | Iterable[float]) -> Any:
    """A number or a list of them, as JSON should hold it."""
    return (np.round(np.asarray(values, float), DECIMALS) + 0.0).tolist()


class Findings(Protocol):
    """What a bake, and the record of one that an action keeps, have in common."""

    @property
    def kind(self) -> Kind: ...
    @property
    def speed(self) -> float: ...
    @property
    def direction(self) -> float: ...
    @property
    def turn(self) -> float: ...
    @property
    def loop(self) -> bool: ...
    @property
    def source(self) -> TravelSource: ...
    @property
    def contacts(self) -> tuple[Contact, ...]: ...
    @property
    def markers(self) -> tuple[Marker, ...]: ...
    @property
    def warnings(self) -> tuple[str, ...]: ...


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


def load_sidecar(path: str | Path) -> Table:
    """The file as plain dicts and lists, checked against the schema. Keys that it does not list are passed on."""
    return parse_sidecar(read_text(Path(path), MAX_SIDECAR_BYTES), str(path))


def parse_sidecar(text: str, source: str) -> Table:
    if _depth(text) > MAX_NESTING:
        raise AimstrideError(f"{source}: nests deeper than the limit of {MAX_NESTING}. Is it the right file?")
    try:
        document = json.loads(text, parse_constant=_refuse_constant, object_pairs_hook=_unique_keys)
    except ValueError as error:
        raise AimstrideError(f"{source}: is not valid JSON: {error}. Bake or export again to rewrite it.") from None
    if isinstance(document, dict):
        take_version(dict(document), source, FORMAT)
    problem = first_problem(document, _schema()) or _curve_problem(document)
    if problem:
        raise AimstrideError(f"{source}: {problem}. Bake or export again to rewrite it.")
    return document


@cache
def _schema() -> Table:
    return json.loads(SCHEMA_PATH.read_bytes())


def _depth(text: str) -> int:
    characters = np.frombuffer(_STRING.sub("", text).encode(errors="replace"), np.uint8)
    opens = (characters == ord("[")) | (characters == ord("{"))
    closes = (characters == ord("]")) | (characters == ord("}"))
    return int(np.cumsum(np.where(opens[opens | closes], 1, -1)).max(initial=0))


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _unique_keys(pairs: list[tuple[str, Any]]) -> Table:
    table: Table = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {json.dumps(key[:60])} stands twice")
        table[key] = value
    return table


def _curve_problem(document: Table) -> str:
    for name, clip in document["clips"].items():
        frames = clip["duration"] * float(clip["rate"]) + 1
        for curve, values in clip["curves"].items():
            if abs(len(values) - frames) > 0.5:
                where = f"curve {json.dumps(curve[:60])} of clip {json.dumps(name[:60])}"
                return f"{where} has {len(values)} values, but the clip has {frames:.0f} frames"
    return ""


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
