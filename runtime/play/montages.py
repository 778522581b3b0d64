"""Applies montages and a weapon's moves to a pose."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats, Ints, anyone, which
from ..maths.vectors import TINY
from ..model.body import Body
from ..model.clip import Clip
from ..model.pose import Pose
from ..posing.followers import rehung, rehung_clip
from ..posing.kinematics import to_model
from ..posing.sample import blend, sample
from ..posing.travel import in_place
from ..sim.clip_table import NO_CLIP
from ..sim.montage import Montage, MontageSlot
from ..sim.step import State
from .compiled_pack import CompiledPack
from .frames import Sampled


@dataclass(frozen=True, slots=True, eq=False)
class Shown:
    """A clip that some characters play over their pose."""

    clip: Clip
    times: Floats  # (N,), as `weights` is
    weights: Floats
    mask: Floats  # (J,)

    def sampled(self) -> tuple[Ints, Pose, Floats]:
        """Who plays it, their poses from it, and each joint's weight."""
        who = which(self.weights > 0)
        return who, sample(self.clip, self.times[who]), np.outer(self.mask, self.weights[who]).astype(np.float32)


def montage_clip(rig: Body, clip: Clip) -> Clip:
    """The clip in place, on the body that play blends."""
    return Clip(clip.name, in_place(rehung(rig), rehung_clip(rig, clip).pose, clip.baked.root), clip.rate)


class MontagePlayer:
    """The methods named after slots change the pose in place."""

    def __init__(self, compiled: CompiledPack, clips: Mapping[str, Clip]) -> None:
        """A clip that is not among the compiled montages is taken from `clips` when it first plays."""
        self._compiled, self._body, self._clips = compiled, compiled.body, clips
        self._in_place = dict(compiled.montages)
        self._upper = np.isin(np.arange(len(self._body.skeleton)), compiled.upper_joints) * 1.0

    def covering(self, state: State) -> list[Shown]:
        """What takes the hands off the weapon, topmost first. Each weight is its share of the upper body."""
        shown, left = [], np.ones(len(state.yaw))
        for each in reversed(self._playing(state, "upper_body")):
            if most := each.mask.max():
                shown.append(Shown(each.clip, each.times, each.weights * most * left, each.mask / most))
                left = left - shown[-1].weights
        for clips, progress, weights in state.handling.moves(state.now):
            for clip, own in self._by_move(clips, weights * left):
                shown.append(Shown(clip, progress * clip.duration, own, self._upper))
        return shown

    def upper_body(self, sampled: Sampled, covering: list[Shown], scale: Floats) -> None:
        """`scale` multiplies the weights of `covering`."""
        chest = self._compiled.chest
        total = np.maximum(1 - scale * sum(each.weights for each in covering), 0.0)
        for each in reversed(covering):
            total = total + each.weights * scale
            who, pose, weights = replace(each, weights=each.weights * scale / np.maximum(total, TINY)).sampled()
            sampled.pose.put(who, blend(sampled.pose.take(who), pose, weights))
            facing = to_model(self._body.skeleton, pose).rotations[:, chest]
            sampled.chest[:, who] = quaternions.nlerp(sampled.chest[:, who], facing, weights[chest])

    def additive(self, pose: Pose, state: State, shots: bool) -> None:
        """In local space, as the difference from the clip's first frame."""
        for each in (self._shots(state) if shots else []) + self._playing(state, "additive"):
            (who, shown, weights), first = each.sampled(), each.clip.pose.take(0)
            turn = quaternions.multiply(quaternions.inverse(first.rotations), shown.rotations)
            turn = quaternions.nlerp(quaternions.identity(1, 1), turn, weights)
            pose.rotations[..., who] = quaternions.multiply(pose.rotations[..., who], turn)
            pose.positions[..., who] += (shown.positions - first.positions) * weights

    def full_body(self, pose: Pose, state: State) -> None:
        for who, shown, weights in map(Shown.sampled, self._playing(state, "full_body")):
            pose.put(who, blend(pose.take(who), shown, weights))

    def _shots(self, state: State) -> list[Shown]:
        handling, now = state.handling, state.now
        fades = handling.shot_weights(self._compiled.move_table, now)
        return [
            Shown(clip, now - at, own, self._upper)
            for clips, at, weights in zip(handling.shots, handling.shot_at, fades, strict=True)
            for clip, own in self._by_move(clips, weights)
        ]

    def _by_move(self, numbers: Ints, weights: Floats) -> list[tuple[Clip, Floats]]:
        """Each move that somebody plays, with the weights of those who do."""
        played = sorted(set(numbers[weights > 0].tolist()) - {NO_CLIP})
        return [(self._compiled.moves[number], weights * (numbers == number)) for number in played]

    def _playing(self, state: State, slot: MontageSlot) -> list[Shown]:
        return [
            Shown(self._clip(each.cue.clip), (state.now - each.start) * each.cue.rate, weights, self._mask(each))
            for each in state.montages
            if each.cue.slot == slot and anyone(weights := each.weights(state.now))
        ]

    def _clip(self, name: str) -> Clip:
        if name not in self._in_place:
            self._in_place[name] = montage_clip(self._compiled.travel.rig, self._clips[name])
        return self._in_place[name]

    def _mask(self, montage: Montage) -> Floats:
        skeleton = self._body.skeleton
        mask = np.zeros(len(skeleton))
        if not montage.cue.mask:
            mask[self._compiled.upper_joints if montage.cue.slot == "upper_body" else slice(None)] = 1
        for joint, weight in sorted((skeleton.index(bone), weight) for bone, weight in montage.cue.mask):
            mask[skeleton.subtree(joint)] = weight
        return mask
