"""The pose that the clips alone give: the playing clip, inertialization, landing recovery and the upper body."""

import numpy as np

from ..maths.arrays import Floats, Number, anyone, picked, weighted, which
from ..sim.clip_mix import mixed_rows
from ..sim.clip_table import NO_CLIP
from ..sim.step import State
from .compiled_pack import CompiledPack
from .frames import LayerWeights, Sampled


class BasePose:
    def __init__(self, compiled: CompiledPack) -> None:
        self._clip_table, self._frames, layers = compiled.clip_table, compiled.frames, compiled.layers
        self._upper = compiled.frames.upper_columns(compiled.upper_joints)
        self._layer_clips = np.array(sorted({layer.clip for layer in layers} - {NO_CLIP}), int)
        self._has_clip = np.equal.outer(self._layer_clips, [layer.clip for layer in layers]).astype(np.float32)
        has_grid = [[layer.grid == name for name in compiled.grid_names] for layer in layers]
        traits = [(each.clip != NO_CLIP, each.gridless, each.sighted, each.arm_swing, each.lowered) for each in layers]
        self._has_grid, self._traits = np.array(has_grid, np.float32).T, np.array(traits, np.float32).T

    def shares(self, weights: Floats) -> LayerWeights:
        """Sum the layers' weights, `(layers, N)`, by what each layer does."""
        clips, grids = weighted(self._has_clip, weights), weighted(self._has_grid, weights)
        return LayerWeights(clips, grids, *weighted(self._traits, weights))

    def sample(self, state: State, shares: LayerWeights, now: Number, recovery: bool) -> Sampled:
        clip_table, loco = self._clip_table, state.locomotion
        rows = mixed_rows(self._frames.rows, clip_table, loco, state.landing if recovery else None, now)
        if anyone(shares.held):
            rows *= 1 - shares.held[:, None] * self._upper
            for number in which(np.maximum.reduce(shares.clips, 1)):
                clip, who = self._layer_clips[number], which(shares.clips[number] != 0)
                time = clip_table.idle_time(clip, loco.idle_phase[who], picked(now, who))
                shown = self._frames.rows(clip_table.frame(clip, time))
                shown *= shares.clips[number, who, None] * self._upper
                rows[who] += shown
        return self._frames.sampled(np.ascontiguousarray(rows.T))
