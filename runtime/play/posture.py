"""The pelvis turns with the stride, the chest stays on the aim, and the feet go to their footprints."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..maths import quaternions
from ..maths.angles import aim_rotation, turned, yaw_rotation
from ..maths.arrays import Bools, Floats, Ints, anyone, smoothstep
from ..maths.vectors import dot, length, unit
from ..model.pose import ModelPose
from ..model.skeleton import OBJECT
from ..posing.aim.joints import AimJoints
from ..posing.foot_roll import FootRoll
from ..posing.legs import Legs
from ..sim.clip_table import GRIP_HEIGHT
from ..sim.legs.limits import knee_poles
from ..sim.step import State
from ..sim.techniques import PlaySettings
from .frames import LayerWeights, Sampled
from .in_level import on_own_ground

MOST_STOOP = 45.0  # degrees, approached softly
GRIDLESS_YAW, GRIDLESS_PITCH = 0.8, 0.6  # the shares of the aim that the chest takes where there is no grid
SWINGING, TOES_CLEAR = 0.02, 0.1  # metres of lift
SIGHTED_RIDE = 0.35  # the share of the stride's sway that is left in ADS
HEAD_TWIST, HEAD_ROLL, WEAPON_ROLL = 0.35, 0.5, 0.4  # their shares of the chest's sway
NOD, JOLT = 2.0, 1.5  # degrees that the head tips forward for each m/s that the pelvis rises; m/s at which that fades


@dataclass(frozen=True, eq=False)
class Posture:
    joints: AimJoints  # the hips, spine and legs
    hips: int  # in `joints`, as `chest` is; 0 if the rig has none
    chest: int
    shares: Floats  # (joints,): 0 turns with the pelvis, and 1 with the chest
    on_chest: Ints  # the rig's joints that hang from the chest
    bears_head: Bools  # which of those is the neck
    roll: FootRoll | None  # None, as `hinges` is, for a body that leg IK cannot serve
    hinges: Floats | None  # (3, 2 legs, 1): each knee's axis, in its thigh's frame

    @cached_property
    def _carried(self) -> Ints:
        return self.joints.body.skeleton.subtree(self.hips)

    @cached_property
    def _legs(self) -> Legs | None:
        if self.hinges is None:
            return None
        left, right = self.joints.body.humanoid.legs()
        return Legs(self.joints.body, (left, right), self.hinges)

    def apply(
        self, sampled: Sampled, state: State, settings: PlaySettings, layers: LayerWeights, aim: Floats, leg_ik: bool
    ) -> None:
        """Changes `sampled.pose` in place. `aim` is the yaw and pitch that no grid takes care of."""
        if self.hips == OBJECT:
            return
        rotations, offsets = self.joints.split(sampled.pose)
        twist = state.warp.hips.astype(np.float32)
        pelvis = quaternions.multiply(_lean(state.warp.lean), yaw_rotation(twist))
        tip = turned(sampled.stoop, twist)
        tip *= settings.torso_lean * (1 - layers.sighted) * MOST_STOOP / np.hypot(length(tip), MOST_STOOP)
        ride = 1 - (1 - SIGHTED_RIDE) * layers.sighted
        swayed = quaternions.multiply(yaw_rotation(sampled.sway[0] * ride * layers.held), sampled.chest)
        chest = quaternions.multiply(_lean(state.warp.lean + tip), swayed)
        if anyone(layers.held) and len(self.on_chest):
            self._steady(sampled, state, chest, layers, ride)
        if anyone(aim):
            chest = quaternions.multiply(aim_rotation(aim[0] * GRIDLESS_YAW, aim[1] * GRIDLESS_PITCH), chest)
        top = quaternions.multiply(chest, quaternions.inverse(rotations[:, self.chest]))
        turns = quaternions.nlerp(pelvis[:, None], top[:, None], self.shares[self._carried, None])
        rotations[:, self._carried] = quaternions.multiply(turns, rotations.take(self._carried, axis=1))

        model = self.joints.join(rotations, offsets)
        hips = model.positions[:, self.hips]
        shift = quaternions.rotate(pelvis, hips) - hips
        if state.ground:
            shift[2] += state.ground.offset
        shift[2] -= state.flight.lag
        if self._legs is not None and leg_ik:
            shift[2] -= state.legs.drop
            if anyone(state.feet.ik):
                model = self.joints.join(self._plant(model, shift, sampled, state), offsets)
        model.positions[:, self._carried] += shift[:, None]
        self.joints.write(model, sampled.pose)

    def _steady(self, sampled: Sampled, state: State, chest: Floats, layers: LayerWeights, ride: Floats) -> None:
        """Turn the arms and the neck back by as much as the chest is tipped, but for their own part in the stride."""
        (twist, roll), head = sampled.sway * ride, self.bears_head[:, None]
        nod = NOD * ride * state.legs.velocity / (1 + (state.legs.velocity / JOLT) ** 4)
        # The weapon only rolls about its barrel, which stays on the aim.
        degrees = nod * head, np.where(head, HEAD_ROLL * roll, WEAPON_ROLL * (roll + twist)), -HEAD_TWIST * twist * head
        halves = np.array(degrees, np.float32) * np.float32(np.pi / 360)
        own = np.concatenate([np.sqrt(1 - dot(halves, halves))[None], halves])
        undo = quaternions.multiply(
            quaternions.inverse(chest)[:, None], quaternions.multiply(own, sampled.chest[:, None])
        )
        if (weight := layers.held - layers.lowered * ~head).min() < 1:
            undo = quaternions.nlerp(quaternions.identity(1, 1), undo, weight)
        rotations = sampled.pose.rotations
        rotations[:, self.on_chest] = quaternions.multiply(undo, rotations.take(self.on_chest, axis=1))

    def _plant(self, model: ModelPose, shift: Floats, sampled: Sampled, state: State) -> Floats:
        assert self._legs is not None and self.roll is not None
        feet, legs, body_yaw = state.feet, state.legs, state.body_yaw
        place = turned((feet.place - state.move.position[:2, None]).astype(np.float32), (-body_yaw).astype(np.float32))
        yaw, lift = (feet.yaw - body_yaw).astype(np.float32), feet.lift.astype(np.float32)
        tilt, toes, rotations = sampled.tilt, self.roll.toes, sampled.pose.rotations
        if anyone(heel := np.degrees(legs.heel)):  # toes that are down stay flat
            tilt = quaternions.multiply(quaternions.about(self.roll.across, heel), tilt)
            bend = quaternions.about(self.roll.toe_hinges, -heel * (1 - smoothstep(lift / TOES_CLEAR)))
            rotations[:, toes] = quaternions.multiply(rotations[:, toes], bend)
        ankles, soles = self.roll.ankles(place, yaw, lift + legs.rise + sampled.base, tilt)
        if state.ground:
            ankles, soles = on_own_ground(state.ground.feet, state, place, ankles, soles)
        else:
            ankles[2] -= state.flight.lag
        # Well clear of the ground, a leg takes the very line whose speed was limited.
        ankles, limited = ankles - shift[:, None], model.positions[:, self._legs.thighs] + legs.lines
        clear = lift + legs.rise + np.minimum(limited[2] - ankles[2], 0.0) - GRIP_HEIGHT
        ankles += (limited - ankles) * smoothstep(clear / SWINGING)
        rotations = self._legs.solve(model, ankles, soles, knee_poles(unit(legs.lines), legs.knees, legs.swivel))
        if feet.ik.min() < 0.5:
            return quaternions.nlerp(model.rotations, rotations, smoothstep(2 * feet.ik).astype(np.float32))
        return rotations


def _lean(degrees: Floats) -> Floats:
    """The turn that tips the vertical toward a ground vector whose length is the angle. Angles are small."""
    x, y = (degrees * (np.pi / 360)).astype(np.float32)
    return np.array([np.sqrt(1 - x * x - y * y), -y, x, np.zeros(len(x), np.float32)])
