"""Aim poses as actions: their names, what is kept on them, and how to tell that one was fixed by hand."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ....runtime.formats.tables import to_table
from ....runtime.limits import MAX_GRID_SIDE
from ...offline.aiming.settings import AUTO_GRID, AimSettings
from ..actions.curves import clip_range, fcurves
from ..actions.keys import is_user_curve
from .records import read_record, write_record

RECORD = "aimstride_aim"
FIRST_FRAME = 1
_NAMES = ("action", "prefix", "muzzle", "grip", "authored")
_PREFIX_BYTES = 63 - len("_AO_L16U16")  # Blender 4 cuts names at 63 bytes


@dataclass(frozen=True)
class AimRecord:
    """What is stored on each action of an aim set."""

    name: str  # the action's; under any other it is the user's own copy
    prefix: str
    base: str
    yaws: tuple[float, ...]  # of the set's grid; empty on a hand fix that the grid has no place for any more
    pitches: tuple[float, ...]
    support: bool
    ads: bool
    digests: dict[str, str]  # of each pose's keys as they were written, by code; empty for one that was kept
    frames: dict[str, int]  # in a strip, by code
    headline: str = ""  # this and the summary are of the last build, for the panel
    summary: tuple[str, ...] = ()
    source: str = ""  # a digest of what it was built from


def short_prefix(name: str) -> str:
    """The prefix, cut to leave room for any pose's code. A cut one gets a checksum, so stays distinct."""
    data = name.encode()
    if len(data) <= _PREFIX_BYTES:
        return name
    return f"{data[: _PREFIX_BYTES - 5].decode(errors='ignore')}~{zlib.crc32(data) & 0xFFFF:04x}"


def pose_name(prefix: str, code: str = "") -> str:
    """The name of a pose's action, or of the strip's if there is no code."""
    whole = f"{prefix}_AO_{code}" if code else f"{prefix}_AO"
    return whole if len(whole.encode()) <= 63 else pose_name(short_prefix(prefix), code)


def local_action(name: str) -> bpy.types.Action | None:
    return bpy.data.actions.get((name, None))


def read_aim_record(action: Any) -> AimRecord | None:
    """The action's record, or None if the action is not ours or its record is damaged."""
    record = read_record(action, RECORD, AimRecord, refuse_newer=True)
    if record is None or record.name != action.name:
        return None
    is_grid = all(len(axis) <= MAX_GRID_SIDE and (np.diff(axis) > 0).all() for axis in (record.yaws, record.pitches))
    return record if is_grid else None


def write_aim_record(action: Any, record: AimRecord) -> None:
    write_record(action, RECORD, record)


def aim_actions(prefix: str) -> Iterator[tuple[bpy.types.Action, AimRecord]]:
    start = short_prefix(prefix)[:-5]
    named = (action for action in bpy.data.actions if action.name.startswith(start) and action.get(RECORD))
    return ((action, record) for action in named if (record := read_aim_record(action)) and record.prefix == prefix)


def source_digest(armature: bpy.types.Object, settings: AimSettings, with_names: bool = False) -> str:
    """A digest of a set's settings, source poses, muzzle and grip. Cheap enough for a panel.

    What those are called does not count, except `with_names`, as in the records of 0.1.0.
    """
    usual = to_table(AimSettings())
    settings = replace(settings, grid="auto") if settings.grid == AUTO_GRID else settings  # both build the same
    table = {key: value for key, value in to_table(settings).items() if value != usual.get(key)}
    parts: list[Any] = [{key: value for key, value in table.items() if with_names or key not in _NAMES}]
    for name, frame in ((settings.action, settings.frame), *((name, None) for name in settings.authored)):
        if action := bpy.data.actions.get(name):
            parts.append(
                frame_digests(action, armature, {"": clip_range(action, armature)[0] if frame is None else frame})
            )
    parts += [*_place_of(armature, settings.muzzle), *_place_of(armature, settings.grip)]

    def rounded(text: str) -> float:  # Blender keeps settings in single precision
        return round(float(text), 4) + 0.0

    plain = json.loads(json.dumps(parts), parse_float=rounded, parse_int=rounded)
    return hashlib.blake2b(json.dumps(plain, sort_keys=True).encode(), digest_size=8).hexdigest()


def upgrade_source(armature: bpy.types.Object, settings: AimSettings) -> None:
    """Take the names out of the digest in a set's records from 0.1.0, so that a rename does not make it stale."""
    if records := dict(aim_actions(settings.prefix or settings.action)):
        named, source = source_digest(armature, settings, with_names=True), source_digest(armature, settings)
        for action, record in records.items():
            if record.source == named != source and not action.library:
                write_aim_record(action, replace(record, source=source))


def _place_of(armature: Any, name: str) -> Iterator[Any]:
    if bone := armature.data.bones.get(name):
        yield np.array(bone.matrix).tolist()
    thing = None if bone else bpy.data.objects.get(name)
    while thing is not None and thing != armature:
        if thing.animation_data is None:
            yield [thing.parent_bone, np.array(thing.matrix_parent_inverse @ thing.matrix_basis).tolist()]
        thing = thing.parent


def frame_digests(action: bpy.types.Action, armature: bpy.types.Object, frames: Mapping[str, float]) -> dict[str, str]:
    """A digest of the action's values on each of these frames."""
    curves = [curve for curve in fcurves(action, armature) if not is_user_curve(curve.data_path)]
    curves.sort(key=lambda curve: (curve.data_path, curve.array_index))
    values = {code: np.array([curve.evaluate(frame) for curve in curves], np.float32) for code, frame in frames.items()}
    return {code: hashlib.blake2b(each.tobytes(), digest_size=8).hexdigest() for code, each in values.items()}
