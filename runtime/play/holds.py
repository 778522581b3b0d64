"""What the upper body does in each stance: which pose it keeps over the legs' clips, and which grid aims it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Ints
from ..model.aim_grid import AimGrid
from ..model.animation_set import AnimationSet
from ..model.body import Body
from ..model.slots import IDLES, SLOTS, Gait
from ..posing.kinematics import to_model
from ..posing.sample import sample_frames
from ..sim.library import NO_CLIP
from .casting import Cast, Takes

SAME_POSE = 5.0  # degrees
HANGING = 0.75  # of the arm: a wrist this far below its shoulder holds nothing up


@dataclass(frozen=True, slots=True)
class Hold:
    take: int = NO_CLIP  # with none, the legs' clip moves the arms too
    grid: str = ""
    exact: bool = False  # the barrel is corrected onto the aim
    aims: bool = True  # False only with nothing linked


def cast_holds(
    takes: Takes,
    cast: Cast,
    animation_set: AnimationSet,
    grids: Mapping[str, AimGrid],
    borrows_legs: bool,
    holds: list[Hold],
) -> Ints:
    """Numbers in `holds`, which this adds to, by (ads, crouched, moving)."""
    table = np.zeros((2, 2, 2), int)
    for ads, crouched, moving in product(range(2), repeat=3):
        gait: Gait = "Crouch" if crouched else "Walk" if ads else "Jog"
        stances = ("ads",) * ads + ("crouch",) * crouched + ("hip", "ads", "crouch")
        name = next((animation_set.aim[stance] for stance in stances if stance in animation_set.aim), "")
        if not name:
            hold = Hold(cast.idle(gait) if borrows_legs else NO_CLIP)
        elif moving and not borrows_legs and _hangs(takes.body, grids[name]):
            hold = Hold(NO_CLIP, name)
        else:
            hold = Hold(base_take(takes, grids[name], cast.idle(gait)), name, exact=True)
        if hold not in holds:
            holds.append(hold)
        table[ads, crouched, moving] = holds.index(hold)
    return table


def base_take(takes: Takes, grid: AimGrid, idle: int = NO_CLIP) -> int:
    """The idle that the grid was built from, so that it breathes; or else just the grid's base pose."""
    candidates = [] if idle == NO_CLIP else [idle]
    if grid.base_clip in takes.clips and takes.clips[grid.base_clip].baked.kind == "idle":
        candidates.append(takes.for_slot(grid.base_clip, SLOTS[IDLES["Jog"]]))
    candidates.sort(key=lambda number: takes.all[number].name != grid.base_clip)
    skeleton = takes.body.skeleton
    joints = [grid.muzzle.joint, *grid.chain, *([grid.grip.joint] if grid.grip else [])]
    base = to_model(skeleton, grid.base).rotations[:, joints]
    for number in candidates:
        take = takes.all[number]
        shown = to_model(skeleton, sample_frames(take.pose, np.array([grid.base_time * take.rate])))
        if quaternions.angle_between(shown.rotations[:, joints], base).max() < SAME_POSE:
            return number
    return takes.still(grid.base_clip, grid.base)


def _hangs(body: Body, grid: AimGrid) -> bool:
    """Whether the grid was built on a pose with its arms down, which should swing again once it walks."""
    arm, hips = body.humanoid.arm(grid.side) if grid.side else None, body.humanoid.joints.get("hips")
    if arm is None or hips is None or grid.grip:
        return False
    shoulder, elbow, wrist = to_model(body.skeleton, grid.base).positions[:, [arm.upper, arm.lower, arm.end], 0].T
    return bool(shoulder[2] - wrist[2] > HANGING * (np.linalg.norm(elbow - shoulder) + np.linalg.norm(wrist - elbow)))
