"""An aim set's base pose, read from the file."""

import re
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.model.pose import Pose
from ....runtime.posing.kinematics import to_model
from ...bridge.actions.curves import assigned, clip_range, rig_actions
from ...bridge.actions.names import find_action
from ...bridge.blend import carried_names, get_action
from ...bridge.reading.clips import ClipReader, read_attachment, read_pose
from ...bridge.reading.held_meshes import weapon_points
from ...bridge.rig.rig import Rig
from ...bridge.stored.aim import RECORD, read_aim_record
from ...offline.aiming.base_pose import BaseAim, find_base_aim, weapon_side
from ...offline.aiming.settings import AimSettings

UNKEYED_POSE = "Pose"  # the action made for a rig that has none
_RAISED, _HELD = 25.0, 10.0  # degrees that a weapon turns to come up, and strays once it is held
# What makes a name likely to be a weapon's base pose.
_HINTS = {"aim": 4, "idle": 3, "hip": 2, "rifle|gun|pistol|ranged|shoot": 3, "rifle|2h": 1, "stand|neutral": 1}
_AGAINST = (
    "up|down|left|right|crouch|prone|sit|lie|swim|jump|walk|run|jog|reload|talk|torch|sword|melee|spell|death|"
    "[at] ?pose|rest|reset|bind"
)


@dataclass(frozen=True, eq=False)
class Base:
    settings: AimSettings  # with the action filled in
    pose: Pose
    time: float  # seconds into the action
    stance: BaseAim

    @property
    def prefix(self) -> str:
        return prefix_of(self.settings)


def prefix_of(settings: AimSettings) -> str:
    return settings.prefix or settings.action


def read_base(rig: Rig, settings: AimSettings, with_mesh: bool = True) -> Base:
    action = find_action(rig.object, settings.action) if settings.action else default_action(rig.object)
    if action is None:
        raise AimstrideError("the rig has no action to take a base pose from. Pose it, and key that pose.")
    settings = replace(settings, action=action.name)
    first, last = clip_range(action, rig.object)
    frame = first if settings.frame is None else settings.frame
    if not first - 1 < frame < last + 1:
        raise AimstrideError(f'"{action.name}" has no frame {frame}. Choose one from {first:g} to {last:g}.')
    pose = read_pose(rig, action, frame)
    muzzle, socket = (
        read_attachment(rig, name, action, frame) if name else None for name in (settings.muzzle, settings.grip)
    )
    model, weapon = to_model(rig.body.skeleton, pose), None
    side = weapon_side(rig.body, model, settings, muzzle) if with_mesh and not settings.chain else None
    if arm := rig.body.humanoid.joints.get(f"{side}_hand"):
        weapon = weapon_points(rig, model, arm, settings.muzzle, muzzle.joint if muzzle else arm, action, frame)
    stance = find_base_aim(rig.body, pose, settings, muzzle, weapon, socket)
    return Base(settings, pose, max(frame - first, 0) / rig.rate, stance)


def unsettled(rig: Rig, base: Base) -> list[str]:
    """A warning if the first frame was taken by default, from a clip that only then raises the weapon and holds it."""
    action = find_action(rig.object, base.settings.action)
    first, last = clip_range(action, rig.object)
    if base.settings.frame is not None or last - first < 2:
        return []
    frames = np.linspace(first, last, 5).round()[2:]
    with ClipReader(rig) as reader:
        poses = Pose.joined([base.pose, reader.poses(action, frames)])
    weapon = to_model(rig.body.skeleton, poses).rotations[:, base.stance.muzzle.joint]
    raised, *strayed = quaternions.angle_between(weapon, weapon[:, 1:2])
    if raised < _RAISED or max(strayed) > _HELD:
        return []
    return [
        f"the base pose is the first frame, but the weapon then turns {raised:.0f}° and stays there. "
        f"If that is the aim, set the frame (--frame {frames[0]:.0f})."
    ]


def default_action(armature: bpy.types.Object, by_name: bool = False) -> bpy.types.Action | None:
    """The action that the rig plays, or else the one whose name sounds most like a base pose; `by_name` swaps those."""
    playing = assigned(armature)
    if playing and (record := read_aim_record(playing)):
        playing = get_action(record.base)
    actions = [action for action in rig_actions(armature) if action.get(RECORD) is None]
    best = max(actions, key=lambda action: promise(action.name), default=None)
    outdone = playing and by_name and best and promise(best.name) > max(promise(playing.name), 0)
    return best if outdone or not playing else playing


def likely_muzzles(armature: Any) -> list[str]:
    """The bones and carried objects that are named like one."""
    names = [name for name in carried_names(armature) if "muzzle" in name.lower()]
    return [name for name in names if name.lower() == "muzzle"] or names


def promise(name: str) -> int:
    """How much an action's name sounds like a weapon's base pose. Below 0, it sounds like something else."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower()
    for_it = sum(points for hint, points in _HINTS.items() if re.search(rf"\b({hint})", words))
    return for_it - 5 * len(re.findall(rf"\b({_AGAINST})", words)) - bool(re.search(r"\bads\b", words)) * 2
