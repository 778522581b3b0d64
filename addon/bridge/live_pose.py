"""The pose that a rig shows now, keyed or not."""

from typing import Any

import numpy as np

from ...runtime.model.pose import Pose
from .binding import single_precision
from .matrices import matrices_of
from .rig import Rig, scene_of


def read_live_pose(rig: Rig) -> Pose:
    armature: Any = rig.object
    scene_of(armature).view_layers[0].update()
    placed = np.array(armature.matrix_world)
    world = np.concatenate([placed[None], placed @ matrices_of(armature.pose.bones, "matrix")])
    return single_precision(rig.placement.to_character(rig.binding.to_pose(world[:, None])))
