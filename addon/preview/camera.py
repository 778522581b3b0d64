"""The camera that follows the character, in character space."""

from dataclasses import dataclass

import numpy as np

from ...runtime.maths import angles, quaternions
from ...runtime.maths.arrays import Floats
from ...runtime.model.body import Body
from ...runtime.model.skeleton import OBJECT
from ...runtime.play.simulation import Simulation
from ...runtime.posing.proportions import eye_point, head_height

_BOOM = 2.6  # of the rig's height
_SHOULDER = 0.33
CHEST_HEIGHT = 0.85
_CLEAR_OF_FACE = 0.03
_WIDE_LENS = 28.0  # so that a weapon at the hip is in view


@dataclass(frozen=True, slots=True, eq=False)
class Camera:
    position: Floats  # (3,)
    yaw: float  # recoil included
    pitch: float
    focus: float  # how far ahead the character is
    lens: float | None  # millimetres; None leaves the viewport's own


def follow_camera(simulation: Simulation, body: Body, first_person: bool) -> Camera:
    status, height = simulation.status(), head_height(body)
    aim = angles.aim_rotation(status.aim_yaw[0], status.aim_pitch[0])
    forward, right = (quaternions.rotate(aim, axis) for axis in (angles.FORWARD, angles.RIGHT))
    if first_person:
        position, focus = _eye(simulation, body, height, right) + _CLEAR_OF_FACE * height * forward, 0.05 * height
    else:
        focus = _BOOM * height
        position = status.position[:, 0] + height * (CHEST_HEIGHT * angles.UP + _SHOULDER * right) - focus * forward
        position = np.maximum(position, [-np.inf, -np.inf, 0.05 * height])  # not through the floor when looking up
    yaw, pitch = status.aim_yaw[0] + status.recoil_yaw[0], status.aim_pitch[0] + status.recoil_pitch[0]
    return Camera(position, float(yaw), float(pitch), focus, _WIDE_LENS if first_person else None)


def _eye(simulation: Simulation, body: Body, height: float, right: Floats) -> Floats:
    """Between the eyes, by proportion. Down the sights, it is the eye above the barrel."""
    model = simulation.model_pose()
    if "head" not in body.humanoid.joints:
        return model.positions[:, OBJECT, 0] + height * angles.UP
    eye = eye_point(body, model)[:, 0]
    muzzle, grid = simulation.muzzle(), simulation.aim_weights()
    if muzzle is not None and grid is not None and simulation.pack.grids[grid[0]].ads:
        return eye + right * ((muzzle[0][:, 0] - eye) @ right)
    return eye
