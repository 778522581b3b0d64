"""Moves a clip's travel to the root bone, the object or the hips, or takes it out."""

from dataclasses import replace

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.angles import turned
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import unit
from ....runtime.model.body import Body
from ....runtime.model.clip import Bake, Clip, RootTrack, TravelSource
from ....runtime.model.pose import Pose
from ....runtime.model.skeleton import OBJECT
from ....runtime.posing.travel import in_place
from ..bake.clip import bake_clip
from ..bake.settings import ClipSettings
from ..maths.signals import changes, summed
from ..posing.travel import travelling


def with_root_motion(body: Body, clip: Clip, where: TravelSource) -> Clip:
    """A baked copy with its travel keyed on `where`. An in-place clip gets the travel that its planted feet imply."""
    bake = clip.bake or bake_clip(body, clip).baked
    pose = keyed_on(body, in_place(body, clip.pose, bake.root), RootTrack(bake.path, bake.root.yaws), where)
    return bake_clip(body, replace(clip, pose=pose, bake=None), own=ClipSettings(kind=bake.kind))


def travel_taken_out(bake: Bake) -> Floats:
    """The `(2, F)` treadmill travel of the clip's in-place copy, which does not turn."""
    yaws = bake.root.yaws
    return summed(turned(changes(bake.path[:2]), -(yaws[1:] + yaws[:-1]) / 2))


def keyed_on(body: Body, still: Pose, root: RootTrack, where: TravelSource) -> Pose:
    """The in-place pose with the track's travel added, on the joint that `where` names."""
    joints = body.humanoid.joints
    if where in ("root", "hips") and where not in joints:
        raise AimstrideError(
            f"the rig has no {where} bone to carry the travel. Name one under Character > Bones, or use the object."
        )
    pose = still if where == "none" else travelling(body, still, root, joints.get(where, OBJECT))
    rotations = quaternions.continuous(unit(pose.rotations))
    return Pose(rotations, pose.positions).astype(np.float32)
