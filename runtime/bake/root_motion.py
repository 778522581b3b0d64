"""Moves a clip's travel to the root bone, the object or the hips, or takes it out."""

from dataclasses import replace

import numpy as np

from ..errors import AimstrideError
from ..maths import quaternions
from ..model.body import Body
from ..model.clip import Clip, RootTrack, TravelSource
from ..model.pose import Pose
from ..model.skeleton import OBJECT
from ..posing.travel import in_place, travelling
from .clip import bake_clip


def with_root_motion(body: Body, clip: Clip, where: TravelSource) -> Clip:
    """A baked copy with its travel keyed on `where`. An in-place clip gets the travel that its planted feet imply."""
    joints = body.humanoid.joints
    if where in ("root", "hips") and where not in joints:
        raise AimstrideError(
            f"the rig has no {where} bone to carry the travel. Name one in the Rig panel, or put the travel on the object."
        )
    bake = clip.bake or bake_clip(body, clip).baked
    pose = in_place(body, clip.pose, bake.root)
    if where != "none":
        positions = bake.root.positions.copy()
        if bake.belt is not None:
            positions[:2] += bake.belt
        pose = travelling(body, pose, RootTrack(positions, bake.root.yaws), joints.get(where, OBJECT))
    pose = Pose(quaternions.continuous(pose.rotations).astype(np.float32), pose.positions.astype(np.float32))
    return bake_clip(body, replace(clip, pose=pose, bake=None))
