"""Adds poses to a grid, so that an engine, which only blends them, shows what the runtime does."""

from dataclasses import replace

import numpy as np

from ....runtime.compile.aim import aim_tables
from ....runtime.limits import MAX_GRID_SIDE
from ....runtime.maths.arrays import Floats
from ....runtime.model.aim_grid import AimGrid, pose_angles
from ....runtime.model.body import Body
from ....runtime.posing.aim.offset import Aimer
from ....runtime.posing.kinematics import make_additive
from ..posing.followers import follow
from .error_map import ENGINE_BLENDS, error_map
from .layout import subdivided
from .settings import Engine

MARGIN = 0.97  # of the goal, since the worst error may lie between the map's samples
# Parts that a cell is cut into, across and up. Of a 3x3 grid, the fourth makes 63 poses: a Godot blend space holds 64.
CUTS = ((1, 1), (2, 2), (3, 3), (4, 3), (5, 5), (6, 6), (7, 7), (9, 9), (12, 12))
HOPE = 0.8  # the error falls at best with a cell's area, so cuts that are this far short of that are not tried


def refined(body: Body, grid: AimGrid, engine: Engine, goal: float) -> AimGrid:
    """The coarsest grid whose blending adds no more than `goal` degrees. The poses of `grid` stay, with their clips."""
    aimer, finer, needed = Aimer(aim_tables(body, [grid])), grid, 0.0
    for across, up in CUTS:
        yaws, pitches = subdivided(grid.yaws, across), subdivided(grid.pitches, up)
        if max(len(yaws), len(pitches)) > MAX_GRID_SIDE:
            break
        if across * up < needed and (across, up) != CUTS[-1]:
            continue
        finer = _as_played(body, grid, aimer, yaws, pitches)
        excess = error_map(body.skeleton, finer, *ENGINE_BLENDS[engine]).worst / (goal * MARGIN)
        if excess <= 1:
            break
        needed = across * up * excess * HOPE
    if len(finer) == len(grid):
        return grid
    kept = np.isin(finer.angles[0], grid.yaws) & np.isin(finer.angles[1], grid.pitches)
    finer.additive.put(kept, grid.additive)
    clips, frames = np.full(len(finer), "", object), np.zeros(len(finer), int)
    clips[kept], frames[kept] = grid.clips or "", grid.frames or 0
    return replace(finer, clips=tuple(clips), frames=tuple(frames.tolist()))


def _as_played(body: Body, grid: AimGrid, aimer: Aimer, yaws: Floats, pitches: Floats) -> AimGrid:
    yaw, pitch = pose_angles(yaws, pitches)
    poses, mix = grid.base.repeated(len(yaw)), np.ones((1, len(yaw)), np.float32)
    model = aimer.apply(poses, mix, yaw, pitch)
    aimer.sight(model, mix)
    aimer.hold(model, mix)
    aimer.joints.write(model, poses)
    additive = make_additive(body.skeleton, follow(body, poses), grid.base)
    return replace(grid, yaws=yaws, pitches=pitches, additive=additive)
