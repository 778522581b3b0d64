"""The cameras that follow the character, in character space."""

from dataclasses import dataclass

import numpy as np

from ...runtime.maths import angles, quaternions
from ...runtime.maths.arrays import Floats, smoothstep
from ...runtime.maths.vectors import length
from ...runtime.model.animation_set import inherited
from ...runtime.model.level import Level, cast_rays
from ...runtime.play.simulation import Simulation
from ...runtime.play.status import Status
from ...runtime.posing.proportions import head_height
from ..offline.guns.viewpoint import Viewpoint
from ..offline.preview_settings import PreviewSettings

# Of the rig's height.
_BOOM = 2.6
_SHOULDERS = {"right": 0.33, "left": -0.33, "centre": 0.0}
CHEST_HEIGHT = 0.85
_NEAREST = 0.004
_CLEAR = 0.1  # of walls
_DUCKED = 0.7  # where the boom starts: under any ceiling that a crouch is under
_HALF_SENSOR = 36.0  # millimetres, of a viewport
_AROUND = np.concatenate([np.zeros((3, 1)), np.eye(3), -np.eye(3)], axis=1)


@dataclass(frozen=True, slots=True, eq=False)
class Camera:
    position: Floats  # (3,)
    yaw: float  # recoil included
    pitch: float
    focus: float  # how far ahead the character is
    lens: float | None = None  # millimetres; None leaves the viewport's own
    near: float | None = None  # metres to the first thing drawn; likewise
    scoped: bool = False  # it looks through a scope that the model leaves solid, so that is not drawn


def third_person(simulation: Simulation, status: Status, settings: PreviewSettings) -> Camera:
    height = head_height(simulation.pack.body)
    right, forward, _ = _axes(status.aim_yaw[0], status.aim_pitch[0])
    focus, beside = _BOOM * height, _SHOULDERS[settings.shoulder] * right
    feet = status.position[:, 0] + status.step_offset[0] * angles.UP
    position = feet + height * (CHEST_HEIGHT * angles.UP + beside) - focus * forward
    if simulation.level is None:
        position = np.maximum(position, [-np.inf, -np.inf, 0.05 * height])  # not through the floor when looking up
    else:
        position = _short_of_walls(simulation.level, feet + _DUCKED * height * angles.UP, position, _CLEAR * height)
    return Camera(position, *_view(status), focus)


def first_person(
    simulation: Simulation, status: Status, settings: PreviewSettings, viewpoint: Viewpoint, sighted: float
) -> Camera:
    """`sighted` goes from 0 at the hip to 1 down the sights."""
    model, height = simulation.model_pose(), head_height(simulation.pack.body)
    right, forward, _ = axes = _axes(*_view(status))
    pack, linked = simulation.pack, str(status.held_set[0])
    hip = pack.grids.get(inherited(pack.sets, linked).aim.get("hip", "")) if linked and status.weapon[0] else None
    eye = viewpoint.at_eye(model)
    shift = viewpoint.shift(hip, settings.field_of_view) if hip else np.zeros(3)
    position = eye + (shift + settings.eye_offset) @ axes

    sights, muzzle = viewpoint.sights.get(linked), simulation.muzzle()
    if sighted and muzzle is not None:
        over_barrel = eye + right * ((muzzle[0][:, 0] - eye) @ right)
        aiming = viewpoint.on_sights(model, sights, forward) if sights else over_barrel
        position = position + (aiming - position) * smoothstep(np.array(sighted))
    position, near = viewpoint.outside_head(model, position, forward), _NEAREST * height
    scoped = sights is not None and sighted == 1 and sights.blocked > 0
    if sights and sighted == 1:
        near += viewpoint.in_the_way(model, sights, position, forward)
    lens = _HALF_SENSOR / np.tan(np.radians(settings.field_of_view / 2))
    return Camera(position, *_view(status), 0.05 * height, float(lens), near, scoped)


def _view(status: Status) -> tuple[float, float]:
    return float(status.aim_yaw[0] + status.recoil_yaw[0]), float(status.aim_pitch[0] + status.recoil_pitch[0])


def _axes(yaw: float, pitch: float) -> Floats:
    """Rows of right, forward and up."""
    turn = angles.aim_rotation(yaw, pitch)
    return np.array([quaternions.rotate(turn, axis) for axis in (angles.RIGHT, angles.FORWARD, angles.UP)])


def _short_of_walls(level: Level, start: Floats, wanted: Floats, margin: float) -> Floats:
    """The point on the way from `start` to `wanted` that is `margin` short of the level, or `wanted` itself."""
    lines = (wanted - start)[:, None] + _AROUND * margin
    lengths = length(lines)
    distances, _ = cast_rays(level, start[:, None] + np.zeros_like(lines), lines / lengths, lengths)
    share = np.clip(((distances - margin) / lengths).min(), 0.0, 1.0)
    return start + (wanted - start) * share
