"""Writes a set's poses as actions and reads them back. A pose that the user has edited is theirs, and stays."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ...bridge.actions.curves import clip_range, fcurves, motion_digest, require_editable
from ...bridge.blend import get_action, keep_action, remove_action, set_properties
from ...bridge.reading.clips import ClipReader
from ...bridge.rig.rig import Rig
from ...bridge.stored import aim as stored_aim
from ...bridge.stored.aim import AimRecord, aim_actions, pose_name, read_aim_record, write_aim_record
from ...bridge.writing.clips import ClipWriter, write_clip
from ...offline.aiming.layout import grid_codes
from ...offline.aiming.settings import AimSettings
from .base import Base, prefix_of

Places = dict[str, tuple[Any, float | None]]  # by code: an action, and a frame if not its first


@dataclass(frozen=True, eq=False)
class Stored:
    """Where one pose is."""

    action: bpy.types.Action
    frame: float
    pose: Pose


def built_record(prefix: str) -> AimRecord | None:
    """The record of a set's last build."""
    return next((record for _, record in aim_actions(prefix) if record.yaws and record.pitches), None)


def is_stale(armature: bpy.types.Object, settings: AimSettings) -> bool:
    """Whether the set's base pose, muzzle or settings have changed since it was built."""
    record = built_record(prefix_of(settings)) if settings.action else None
    if record is None or not record.source:
        return False
    digests = (stored_aim.source_digest(armature, settings, with_names) for with_names in (False, True))
    return record.source not in digests


def read_poses(rig: Rig, prefix: str, record: AimRecord, codes: tuple[str, ...]) -> dict[str, Stored]:
    """The poses that are in the file, as they are now."""
    actions = {code: _keyed(rig.object, pose_name(prefix, "" if record.frames else code)) for code in codes}
    return read_places(rig, {code: (action, record.frames.get(code)) for code, action in actions.items() if action})


def fixed_places(armature: bpy.types.Object, prefix: str, codes: tuple[str, ...]) -> Places:
    """Poses that were edited since they were written, and any action of a pose's name that the user made."""
    places: Places = {}
    for code in codes:
        if (action := _keyed(armature, pose_name(prefix, code))) and _is_users(armature, action):
            places[code] = action, None
    strip = _keyed(armature, pose_name(prefix))
    if strip and (record := read_aim_record(strip)) and (record.yaws or not places):
        edited = _edited_frames(armature, strip, record)
        places |= {code: (strip, record.frames[code]) for code in edited if code in codes}
    return places


def require_writable(rig: Rig, base: Base, codes: tuple[str, ...]) -> None:
    """Raise now whatever error would stop `write_poses` part way."""
    strip = base.settings.output == "strip"
    for name in [pose_name(base.prefix)] if strip else [pose_name(base.prefix, code) for code in codes]:
        if (action := stored_aim.local_action(name)) is not None:
            require_editable(action)
            if name == base.settings.action or (strip and _keyed(rig.object, name) and not read_aim_record(action)):
                raise AimstrideError(f'your action "{name}" would be replaced. Rename it, or give the set a prefix.')


def write_poses(
    rig: Rig, base: Base, grid: AimGrid, poses: Pose, fixes: dict[str, Stored], headline: str, summary: list[str]
) -> list[str]:
    """`poses` already holds the fixes. Returns notes on what was left over from an earlier build."""
    axes = tuple(grid.yaws.tolist()), tuple(grid.pitches.tolist())
    record = AimRecord("", base.prefix, base.settings.action, *axes, bool(grid.grip), grid.ads, {}, {}, headline)
    record = replace(record, summary=tuple(summary), source=stored_aim.source_digest(rig.object, base.settings))
    if base.settings.output == "strip":
        notes = _set_aside_strip(rig, dict(aim_actions(base.prefix)), grid_codes(grid))
        written = [_write_strip(rig, record, grid, poses, fixes)]
    else:
        notes = []
        with ClipWriter(rig) as writer:
            written = [_write_pose(rig, writer, record, grid, poses, place, fixes) for place in range(len(grid))]
    return notes + remove_poses(rig.object, base.prefix, written)


def remove_poses(armature: bpy.types.Object, prefix: str, but: Collection[bpy.types.Action] = ()) -> list[str]:
    """Returns a note on each that was kept."""
    notes = []
    for action, old in list(aim_actions(prefix)):
        if action in but or action.library:
            continue
        if _edited_frames(armature, action, old) if old.frames else _is_users(armature, action):
            write_aim_record(action, replace(old, yaws=(), pitches=()))
            notes.append(f'"{action.name}" is no longer in the set, but was kept, since you edited it')
        else:
            remove_action(action)
    return notes


def _write_pose(
    rig: Rig, writer: ClipWriter, record: AimRecord, grid: AimGrid, poses: Pose, place: int, fixes: dict[str, Stored]
) -> bpy.types.Action:
    code = grid_codes(grid)[place]
    name = pose_name(record.prefix, code)
    if code in fixes and fixes[code].action.name == name:
        action = fixes[code].action
        keep_action(action)
    else:
        action = writer.write(Clip(name, poses.take(place), rig.rate), stored_aim.FIRST_FRAME)
    yaw, pitch = grid.angles[:, place].tolist()
    set_properties(action, aim_yaw=yaw, aim_pitch=pitch)
    digest = "" if code in fixes else motion_digest(action, rig.object)
    write_aim_record(action, replace(record, name=action.name, digests={code: digest}))
    return action


def _write_strip(rig: Rig, record: AimRecord, grid: AimGrid, poses: Pose, fixes: dict[str, Stored]) -> bpy.types.Action:
    """The base pose first, as engines want the additive reference; then the grid as it is read, top row first."""
    order = np.arange(len(grid)).reshape(len(grid.pitches), -1)[::-1].ravel()
    clip = Clip(pose_name(record.prefix), Pose.joined([grid.base, poses.take(order)]), rig.rate)
    action: Any = write_clip(rig, clip, stored_aim.FIRST_FRAME)
    frames = {grid_codes(grid)[place]: stored_aim.FIRST_FRAME + step for step, place in enumerate(order, 1)}
    yaws, pitches = grid.angles[:, order].tolist()
    set_properties(action, aim_yaws=[0.0, *yaws], aim_pitches=[0.0, *pitches])
    digests = stored_aim.frame_digests(action, rig.object, frames) | dict.fromkeys(fixes, "")
    write_aim_record(action, replace(record, name=action.name, digests=digests, frames=frames))
    return action


def _set_aside_strip(rig: Rig, earlier: dict[bpy.types.Action, AimRecord], codes: tuple[str, ...]) -> list[str]:
    """A strip is rewritten whole, so fixes that the new grid has no place for are saved in a copy."""
    notes = []
    for action, record in earlier.items():
        if lost := [code for code in _edited_frames(rig.object, action, record) if code not in codes]:
            copy: Any = action.copy()
            keep_action(copy)
            notes.append(f'the grid has no place for your fixes to {", ".join(lost)}; they are in "{copy.name}"')
    return notes


def _keyed(armature: bpy.types.Object, name: str) -> bpy.types.Action | None:
    action = stored_aim.local_action(name) or get_action(name)
    return action if action is not None and len(fcurves(action, armature)) else None


def _is_users(armature: bpy.types.Object, action: bpy.types.Action) -> bool:
    record = read_aim_record(action)
    return not action.library and (record is None or motion_digest(action, armature) not in record.digests.values())


def _edited_frames(armature: bpy.types.Object, strip: bpy.types.Action, record: AimRecord) -> list[str]:
    now = stored_aim.frame_digests(strip, armature, record.frames)
    return [code for code, digest in now.items() if digest != record.digests.get(code)]


def read_places(rig: Rig, places: Places) -> dict[str, Stored]:
    found = {}
    with ClipReader(rig) as reader:
        for code, (action, at) in places.items():
            frame = clip_range(action, rig.object)[0] if at is None else at
            found[code] = Stored(action, frame, reader.poses(action, np.array([frame], float)))
    return found
