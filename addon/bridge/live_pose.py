"""The pose that a rig shows now, keyed or not."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ...runtime.model.pose import Pose
from .actions import assign_and_keep
from .binding import single_precision
from .matrices import matrices_of
from .rig import Rig, scene_of


def switch_action(armature: Any, action: Any) -> None:
    """Nothing is left of the pose before, and the action before is not lost when the file is saved."""
    assign_and_keep(armature, action)
    for bone in armature.pose.bones:
        bone.matrix_basis = Matrix.Identity(4)


def read_live_pose(rig: Rig) -> Pose:
    armature: Any = rig.object
    scene_of(armature).view_layers[0].update()
    placed = np.array(armature.matrix_world)
    world = np.concatenate([placed[None], placed @ matrices_of(armature.pose.bones, "matrix")])
    return single_precision(rig.placement.to_character(rig.binding.to_pose(world[:, None])))
