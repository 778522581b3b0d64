"""How a character stands in each gait, and what its upper body is doing."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ....runtime.maths.angles import UP, yaw_rotation
from ....runtime.maths.arrays import Floats
from ....runtime.model.body import SIDES, Side
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.posing.kinematics import to_local
from ....runtime.posing.proportions import raised_and_hanging
from ..maths.rotations import heading_of
from .anatomy import OUTWARD, Anatomy
from .arms import ArmMove, hang_arms, lower_weapon, relax_fingers, swing_arm
from .footwork import PITCH, YAW, FootChannels
from .legs import Feet, feet_of, shortfall, solve_legs
from .torso import PELVIS_SHARE, carry, move_pelvis, steadied, tilt

CROUCH_LEAN = 38.0  # degrees
# Free arms at that lean: each outside its knee.
CROUCHED_ARMS: dict[Side, ArmMove] = {"left": ArmMove(26, 56, 0, 17), "right": ArmMove(14, 44, -6, 18)}


class StanceShape(NamedTuple):
    """Leg lengths and degrees."""

    spread: float = 0.065  # of each foot, outside its hip joint
    stagger: float = 0.13  # of the left foot ahead, and the right one behind
    behind: float = 0.03  # of both ankles, so that the weight is over the middle of the feet
    blade: float = 9.0  # of the pelvis, to the right
    feet_blade: float = 7.0
    toe_out: float = 11.0
    rear_heel: float = 0.0  # the right foot's pitch, if it has a toe
    sit: float = 0.24  # of the hips behind the feet, for each leg length of a crouch's depth
    soft_knees: float = 0.014  # of the pelvis below its highest, which leaves room to shift weight


STANDING, CROUCHED = StanceShape(), StanceShape(stagger=0.17, rear_heel=34.0)


@dataclass(frozen=True, eq=False)
class UpperBodyPose:
    """One frame of an upper body, on a square pelvis at standing height. Its legs are to be replaced."""

    model: ModelPose
    holding: tuple[Side, ...]  # the hands that keep still before the eyes; the others swing
    lean: float = 0.0  # degrees by which the chest has yet to tip forward
    lowered: bool = False  # the holding hands move with the chest instead

    def crouched_arm(self, side: Side) -> ArmMove:
        return ArmMove(*(each * self.lean / CROUCH_LEAN for each in CROUCHED_ARMS[side]))

    def sprinting(self, anatomy: Anatomy) -> "UpperBodyPose":
        """With its weapon lowered, if it holds one."""
        model = self.model.copy()
        lower_weapon(anatomy, model, self.holding)
        return replace(self, model=model, lowered=bool(self.holding))


@dataclass(frozen=True, eq=False)
class Stance:
    """The pose that starts leave and stops end in."""

    pose: Pose
    feet: dict[Side, Floats]  # (6,) channels
    holding: tuple[Side, ...]

    def planted(self, count: int) -> Feet:
        return {
            side: FootChannels(flat[:, None].repeat(count, 1), np.ones(count, bool)) for side, flat in self.feet.items()
        }


def holding_hands(anatomy: Anatomy, model: ModelPose, known: tuple[Side, ...] = ()) -> tuple[Side, ...]:
    """The hands that are `known` to be on a weapon, or are raised in front of the body on every frame."""
    body = anatomy.body
    sides = (side for side in SIDES if body.humanoid.arm(side) is not None)
    return tuple(side for side in sides if side in known or raised_and_hanging(body, model, side)[0].all())


def upper_body_of(
    anatomy: Anatomy, pose: Pose | None, lean: float = 0.0, hands: tuple[Side, ...] = ()
) -> UpperBodyPose:
    """From an in-place pose, whose chest keeps its direction. With none, the arms hang."""
    if pose is None:
        model = anatomy.standing.copy()
        hang_arms(anatomy, model)
        for side in SIDES:
            relax_fingers(anatomy, model, side)
        return UpperBodyPose(model, (), lean)
    model = anatomy.model_of(pose)
    holding = holding_hands(anatomy, model, hands)
    blade = heading_of(anatomy.turn_of(model, anatomy.hips))
    with steadied(anatomy, model, holding):
        carry(anatomy, model, np.zeros((3, 1)), yaw_rotation(-blade), tilt() if holding else yaw_rotation(-blade))
    move_pelvis(anatomy, model, anatomy.hip_centre(anatomy.standing) - anatomy.hip_centre(model))
    return UpperBodyPose(model, holding, lean)


def stance_of(anatomy: Anatomy, pose: Pose, hands: tuple[Side, ...] = ()) -> Stance:
    """An animator's in-place pose, as it is."""
    model = anatomy.model_of(pose)
    feet = {side: channels[:, 0] for side, channels in feet_of(anatomy, model).items()}
    return Stance(pose, feet, holding_hands(anatomy, model, hands))


def ready_stance(anatomy: Anatomy, upper_body: UpperBodyPose, drop: float) -> Stance:
    """Feet apart with the left one ahead, and the pelvis `drop` leg lengths below standing, or just enough."""
    size, shape = anatomy.size, CROUCHED if drop else STANDING
    model = upper_body.model.copy()
    for side in SIDES:
        if side not in upper_body.holding and upper_body.lean:
            swing_arm(anatomy, model, side, upper_body.crouched_arm(side))
    back, ahead = (shape.sit * drop, 0.0) if anatomy.has_root else (0.0, shape.sit * drop)
    offset = np.array([[0.0], [back], [-drop]]) * size
    with steadied(anatomy, model, upper_body.holding):
        carry(anatomy, model, offset, tilt(shape.blade, PELVIS_SHARE * upper_body.lean), tilt(0.0, upper_body.lean))
    feet: dict[Side, Floats] = {}
    for side, leg in anatomy.legs.items():
        out, flat = OUTWARD[side], np.zeros(6)
        flat[0] = -out * (anatomy.half_width + shape.spread * size)
        flat[1] = (shape.behind - ahead + out * shape.stagger) * size
        flat[:2] += anatomy.hip_centre(anatomy.standing)[:2, 0]
        flat[YAW] = shape.feet_blade + shape.toe_out * out - leg.splay
        flat[PITCH] = shape.rear_heel if side == "right" and leg.toe is not None else 0.0
        feet[side] = flat
    planted = Stance(anatomy.body.standing, feet, ()).planted(1)
    sink = np.maximum(shortfall(anatomy, model, planted) + shape.soft_knees * size, 0)
    move_pelvis(anatomy, model, -UP[:, None] * sink)
    solve_legs(anatomy, model, planted)
    return Stance(to_local(anatomy.body.skeleton, model), feet, upper_body.holding)
