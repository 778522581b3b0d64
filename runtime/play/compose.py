"""Turns a state into a pose. It keeps no history, so it may be called for any state, as often or as seldom as liked.

Arm IK is never half on, since a blend that is solved afterward snaps as an arm comes straight. While a change of hold,
a weapon's move or a montage turns it on or off, each side is posed to the end, and the final poses are blended.
"""

from dataclasses import replace

import numpy as np

from ..maths.arrays import which
from ..maths.vectors import TINY
from ..posing.sample import blend
from ..sim.step import Rules, State
from ..sim.techniques import PlaySettings
from .compiled_pack import UpperBodyLayer
from .match.columns import taken
from .pack import Pack
from .stages import Composed, Layers, Stages

NO_IK, BARREL, RIGHT_GRIP, LEFT_GRIP = IK_MODES = range(4)  # a grip is named after the weapon hand
LEAST_SHARE = 1e-5


class Composer:
    def __init__(self, pack: Pack, settings: PlaySettings) -> None:
        self.stages, compiled = Stages(pack, settings), pack.compiled
        grids = dict(zip(compiled.grid_names, compiled.aim.grids if compiled.aim else (), strict=True))

        def ik_mode(layer: UpperBodyLayer) -> int:
            if layer.gripped:
                return LEFT_GRIP if grids[layer.grid].side == "left" else RIGHT_GRIP
            return BARREL if layer.exact else NO_IK

        self._in_mode = np.equal.outer(IK_MODES, [ik_mode(layer) for layer in compiled.layers])[..., None]

    def compose(self, state: State, rules: Rules, layers: Layers) -> Composed:
        stages, weights = self.stages, state.upper_body.shares(rules.clip_table.layer_count, state.now)
        covering = stages.montages.covering(state)
        covered = weights * np.float32(sum(each.weights for each in covering))
        by_mode = self._in_mode * np.maximum(weights - covered, 0.0)  # (modes, layers, N)
        by_mode[NO_IK] += covered
        shown = by_mode.sum(axis=1) > LEAST_SHARE
        ranks = np.cumsum(shown, axis=0) * shown  # 1 for each character's first mode, 2 for its second

        total = np.zeros(len(state.yaw))
        for rank in range(1, ranks.max() + 1):
            own = (by_mode * (ranks == rank)[:, None]).sum(axis=0)
            share = np.maximum(own.sum(axis=0), TINY)
            own, cover, total = own / share, (ranks[NO_IK] == rank) / share, total + share
            if rank == 1:  # NO_IK comes first, so only this pose can be covered
                posed = stages.apply(state, rules, layers, own, covering, cover)
                continue
            who = np.arange(len(share)) if layers else which(share > LEAST_SHARE)  # a game's layers expect everyone
            other = stages.apply(taken(state, who), rules, layers, own[:, who], [], cover[who]).pose
            posed.pose.put(who, blend(posed.pose.take(who), other, (share / total)[who]))
            posed = Composed(posed.pose, None, stages.base.shares(weights).grids, posed.aim)
        stages.montages.full_body(posed.pose, state)
        return replace(posed, aimed=None) if state.montages or layers else posed
