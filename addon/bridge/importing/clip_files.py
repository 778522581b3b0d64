"""Reads the clips of another file for a rig in this one, and leaves nothing of that file behind."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.angles import wrap, yaw_rotation
from ....runtime.model.clip import Clip
from ...offline.mapping.settings import RigSettings
from ...offline.placement import Placement
from ...offline.posing.followers import follow
from ...offline.retarget.sources import SourceTakes
from ...offline.wording import listed
from ..actions.curves import rig_actions
from ..actions.names import without_number
from ..frame_rates import scene_rate
from ..reading.sampler import Sampler
from ..rig.binding import single_precision
from ..rig.rig import Rig, bind_armature, open_rig
from ..rig.rigify import is_metarig
from .borrowing import append_scenes, borrowing
from .extras import ClipExtras, read_extras
from .importers import import_file, require_readable
from .transfer import Fit, fit, has_same_build, has_same_names, match_joints, transfer

_FEW_BONES = 4  # a weapon's armature may share so many names with the rig by chance


@dataclass
class FileClips:
    """Its lists of clips and extras have an item for each take that could be read."""

    takes: SourceTakes  # as the file has them, each under its own name
    extras: list[ClipExtras]
    by_name: list[Clip] | None  # on the rig's skeleton, if the file has the rig's bone names
    matched: Collection[int]  # the rig's joints whose names it has
    differs: bool  # in its names or its build, so that it needs a retarget
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    linked: bool = False  # it keeps some of its data in other .blend files


def read_clip_file(rig: Rig, path: Path) -> FileClips:
    require_readable(path)
    with borrowing() as old:
        if path.suffix.lower() == ".blend":
            warnings, rate = [], scene_rate(next(iter(append_scenes(path, old)), bpy.context.scene))
        else:
            warnings, rate = import_file(path), scene_rate(bpy.context.scene)
        names = set(rig.body.skeleton.names)
        armatures: list[Any] = [each for each in bpy.data.objects if each.type == "ARMATURE" and each not in old]
        if not armatures:
            raise AimstrideError(
                "holds no armature. Export the skeleton with the clip (for glTF, its skinned mesh too)."
            )
        new_actions = [action for action in bpy.data.actions if action not in old]

        def likelihood(each: Any) -> tuple[bool, int, int]:
            bones = each.data.bones.keys()
            played = not is_metarig(each) and bool(rig_actions(each, among=new_actions))
            return played, len(names.intersection(bones)) // _FEW_BONES, len(bones)

        found = _read_clips(rig, max(armatures, key=likelihood), new_actions, rate)
        found.linked = any(each.library for each in (*armatures, *new_actions))
    found.warnings[:0] = warnings
    return found


def _read_clips(rig: Rig, source: Any, new_actions: list[Any], rate: float) -> FileClips:
    actions = rig_actions(source, among=new_actions)
    binding = bind_armature(source, actions)
    clips, extras, failures = [], [], []
    with Sampler(source, binding, Placement(), evaluate=False) as sampler:
        for action in actions:
            # A take is numbered either by its author, or because this file has an action of its name.
            plain = without_number(action.name)
            name = action.name if plain not in bpy.data.actions or bpy.data.actions[plain] in actions else plain
            try:
                clips.append(Clip(name, sampler.poses(action), rate))
            except AimstrideError as error:
                failures.append(str(error).replace(action.name, name, 1))
            else:
                extras.append(read_extras(action, source, rate))
    deforms = np.array([False, *(source.data.bones[name].use_deform for name in binding.skeleton.names[1:])])
    found = FileClips(SourceTakes(binding.skeleton, deforms, clips), extras, None, (), True, failures=failures)
    matches = match_joints(binding.skeleton, source.name, rig.body.skeleton, rig.object.name)
    if has_same_names(rig.body, matches, binding.skeleton):
        _carry_by_name(rig, source, actions, matches, found)
    return found


def _carry_by_name(rig: Rig, source: Any, actions: list[Any], matches: dict[int, int], found: FileClips) -> None:
    body, skeleton = rig.body, found.takes.skeleton
    fitted = fit(skeleton, body.skeleton, matches)
    found.matched, found.differs = matches.keys(), not has_same_build(body, matches, skeleton, fitted.scale)
    absent = [body.skeleton.names[j] for role, j in body.humanoid.joints.items() if j not in matches and role != "root"]
    if absent and not found.differs:
        found.warnings.append(f"The file lacks the bones {listed(absent)}, which stay at rest.")
    unkeyed = replace(body, followers=tuple(each for each in body.followers if each.joint not in matches))
    placement = _placement(rig, source, actions, fitted)
    found.by_name = []
    for clip in found.takes.clips:
        pose = transfer(single_precision(placement.to_character(clip.pose)), skeleton, body, matches, fitted)
        found.by_name.append(replace(clip, pose=single_precision(follow(unkeyed, pose))))


def _placement(rig: Rig, source: Any, actions: list[Any], fitted: Fit) -> Placement:
    """A clip file either shares the rig's axes and floor, or has the usual ones while the rig was moved.

    Its own rest pose only chooses between those two, since it is often just the clip's first frame.
    """
    ours = rig.placement
    raised = abs(ours.floor * ours.metres_per_unit) > 0.05 * rig.body.leg_length
    theirs = Placement()
    if raised or (ours.facing and fitted.turn is None):
        with suppress(AimstrideError):
            theirs = open_rig(source, RigSettings(), actions).placement
    floor = ours.floor * ours.metres_per_unit / fitted.scale
    if raised and abs(theirs.floor - floor) > abs(theirs.floor):
        floor = 0.0
    facing = min((0.0, ours.facing), key=lambda each: abs(float(wrap(each - theirs.facing))))
    if fitted.turn is not None:
        options = np.array([0.0, ours.facing, 90.0, -90.0, 180.0])
        misses = quaternions.angle_between(yaw_rotation(-options), fitted.turn[:, None])
        facing = float(options[np.argmin(misses)]) if misses.min() < 2 else facing
    return Placement(fitted.scale, facing, floor)
