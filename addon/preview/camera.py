"""The camera that follows the character, in character space."""

from dataclasses import dataclass

import numpy as np

from ...runtime.maths import angles, quaternions
from ...runtime.maths.arrays import Floats
from ...runtime.model.body import Body
from ...runtime.model.skeleton import OBJECT
from ...runtime.play.simulation import Simulation
from ...runtime.posing.kinematics import to_model

_BOOM = 2.6  # of the rig's height
_SHOULDER = 0.33
CHEST_HEIGHT = 0.85


@dataclass(frozen=True, slots=True, eq=False)
class Camera:
    position: Floats  # (3,)
    yaw: float  # recoil included
    pitch: float
    focus: float  # how far ahead the character is


def head_height(body: Body) -> float:
    standing = to_model(body.skeleton, body.standing).positions[2, :, 0]
    return max(float(standing[body.humanoid.joints.get("head", int(standing.argmax()))]), 0.1)


def follow_camera(simulation: Simulation, body: Body, first_person: bool) -> Camera:
    status, height = simulation.status(), head_height(body)
    aim = angles.aim_rotation(status.aim_yaw[0], status.aim_pitch[0])
    forward, right, up = (quaternions.rotate(aim, axis) for axis in (angles.FORWARD, angles.RIGHT, angles.UP))
    if first_person:
        head = simulation.model_pose().positions[:, body.humanoid.joints.get("head", OBJECT), 0]
        position, focus = head + height * (0.085 * forward + 0.06 * up), 0.05 * height
    else:
        focus = _BOOM * height
        position = status.position[:, 0] + height * (CHEST_HEIGHT * angles.UP + _SHOULDER * right) - focus * forward
        position = np.maximum(position, [-np.inf, -np.inf, 0.05 * height])  # not through the floor when looking up
    yaw, pitch = status.aim_yaw[0] + status.recoil_yaw[0], status.aim_pitch[0] + status.recoil_pitch[0]
    return Camera(position, float(yaw), float(pitch), focus)
