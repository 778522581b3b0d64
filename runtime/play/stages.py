"""The stages of a pose, in order: clips, the upper body's montages, posture and legs, additives, aim, support hand."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..maths import packing, quaternions
from ..maths.angles import aim_rotation, wrap, yaw_rotation
from ..maths.arrays import Floats, anyone, weighted
from ..model.pose import ModelPose, Pose
from ..posing.aim.offset import Aimer, PlayGrid
from ..posing.kick import PITCH, apply_kick
from ..posing.sample import blend
from ..sim.states import STATE_NAMES
from ..sim.step import Rules, State, camera_recoil
from ..sim.techniques import PlaySettings
from ..weapons.view import weapon_kick
from .base_pose import BasePose
from .frames import LayerWeights
from .in_level import keep_from_wall
from .montages import MontagePlayer, Shown
from .pack import Pack
from .weights import state_weight

STATE_LAYERS = tuple(dict.fromkeys(STATE_NAMES))
LAYERS = (*STATE_LAYERS, "additives", "skeletal_controls", "aiming", "left_hand")
SAME_MUZZLE = 0.01  # metres
Layers = Mapping[str, Callable[[Pose], Pose]]


@dataclass(frozen=True, slots=True, eq=False)
class Composed:
    """A finished pose with what aimed it, in the frame of the legs: in place, and facing -Y."""

    pose: Pose
    aimed: ModelPose | None  # of the aimer's joints
    mix: Floats  # (grids, N)
    aim: Floats  # (2, N): the yaw and pitch that the grids were given


class Stages:
    def __init__(self, pack: Pack, settings: PlaySettings) -> None:
        compiled, self.settings = pack.compiled, settings
        self.base, self._posture, self._arm_swing = BasePose(compiled), compiled.posture, compiled.arm_swing
        self.montages = MontagePlayer(compiled, pack.clips)
        self.aimer = Aimer(compiled.aim, settings.aim_blending, settings.aim_space) if compiled.aim else None
        grids = compiled.aim.grids if compiled.aim else ()
        self._has_muzzle = np.array([grid.has_muzzle for grid in grids], np.float32)
        weapons = [[_same_weapon(grid, each) for each in grids].index(True) for grid in grids]
        self._kickers = [(grids[first], np.equal(weapons, first).astype(np.float32)) for first in sorted(set(weapons))]

    def apply(
        self, state: State, rules: Rules, layers: Layers, weights: Floats, covering: list[Shown], cover: Floats
    ) -> Composed:
        """`weights` are the upper-body layers'. `cover` scales those of `covering`.

        The barrel is corrected and the support hand placed only for those whose `cover` is 0.
        """
        shares, aim = self.base.shares(weights), self._shown_aim(state, rules)
        sampled = self.base.sample(state, shares, state.now, recovery="additives" not in layers)
        if self._arm_swing is not None and anyone(shares.arm_swing):
            self._arm_swing.apply(sampled.pose, state, shares.arm_swing)
        if anyone(cover):
            self.montages.upper_body(sampled, covering, cover)

        gridless = aim * shares.gridless * ("aiming" not in layers)
        self._posture.apply(sampled, state, self.settings, shares, gridless, "skeletal_controls" not in layers)
        pose = sampled.pose
        for name in (name for name in STATE_LAYERS if name in layers):
            pose = blend(pose, layers[name](pose.copy()), state_weight(state.locomotion, name, state.now))
        for name in (name for name in ("skeletal_controls", "additives") if name in layers):
            pose = layers[name](pose)
        self.montages.additive(pose, state, shots=self.settings.kick)

        aimed, ik = None, (cover == 0).astype(np.float32)
        if "aiming" in layers:
            pose = layers["aiming"](pose)
        elif self.aimer is not None and anyone(shares.grids):
            aimed = self._aim(self.aimer, pose, state, rules, shares, aim, ik * self.settings.aim_correction)
            if self.settings.support_hand and "left_hand" not in layers:
                self.aimer.hold(aimed, shares.grids * ik)
            self.aimer.joints.write(aimed, pose)
        if "left_hand" in layers:
            pose = layers["left_hand"](pose)
        return Composed(pose, aimed, shares.grids, aim)

    def _shown_aim(self, state: State, rules: Rules) -> Floats:
        """Against the legs, with the camera's recoil and the weapon's lag."""
        aim = np.array([state.yaw, state.pitch]) + camera_recoil(state, rules) + state.handling.lag
        if bits := {"byte": 8, "short": 16}.get(self.settings.remote_view):
            aim += wrap(packing.unpack(packing.pack(aim, bits), bits) - aim)
        aim[0] -= state.body_yaw
        return aim.astype(np.float32)

    def _aim(
        self, aimer: Aimer, pose: Pose, state: State, rules: Rules, shares: LayerWeights, aim: Floats, exact: Floats
    ) -> ModelPose:
        model = aimer.apply(pose, shares.grids, aim[0], aim[1], exact)
        aimer.sight(model, shares.grids * exact)
        if state.target is not None and anyone(exact):
            aimer.point_at(model, shares.grids * exact, _target(state, aim, rules.clip_table.aim_height))
        if self.settings.kick and anyone(kick := weapon_kick(state.weapons, rules.arsenal)):
            if not self.settings.muzzle_flip:
                kick[PITCH] *= 1 - exact * weighted(self._has_muzzle, shares.grids)
            for grid, members in self._kickers:
                apply_kick(aimer.body, model, kick * weighted(members, shares.grids), grid.muzzle, grid.side or "right")
        if state.ground:
            for grid, members in self._kickers:
                held = weighted(members, shares.grids)
                keep_from_wall(aimer.body, model, grid, state.ground.wall, aim, held)
        return model


def _same_weapon(a: PlayGrid, b: PlayGrid) -> bool:
    close = np.linalg.norm(a.muzzle.position - b.muzzle.position) < SAME_MUZZLE
    return bool(close) and (a.muzzle.joint, a.side) == (b.muzzle.joint, b.side)


def _target(state: State, aim: Floats, height: float) -> Floats:
    """The point to aim at, seen from the legs, and swung by as much as recoil has moved the aim."""
    assert state.target is not None
    point = quaternions.rotate(yaw_rotation(-state.body_yaw), state.target - state.move.position)
    yaw, pitch = state.turn.offset, state.pitch
    swing = quaternions.multiply(aim_rotation(aim[0], aim[1]), quaternions.inverse(aim_rotation(yaw, pitch)))
    eye = np.array([[0.0], [0.0], [height]])
    return (quaternions.rotate(swing, point - eye) + eye).astype(np.float32)
