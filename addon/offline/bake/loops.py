"""Tells whether a clip loops, and continues one past its ends."""

from dataclasses import replace

import numpy as np

from ....runtime.maths.angles import turned
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
from ..maths.signals import changes
from .climbs import rise_of
from .motion import Motion, Track, limb_turns
from .path import extent

SEAM_ANGLE = 3.0  # degrees by which a joint may differ between the first and the last frame
SEAM_SHARE = 0.35  # or this share of its largest turn in one frame
SEAM_GAP = 0.02  # metres, likewise for a foot
CHANCE_SLACK = 0.3  # of those allowances, for a clip that nothing says is meant to loop
SEAM_DROP = 0.6  # metres, other than by climbing
SEAM_SWAY = 0.15  # metres: hips that stay this near may jerk at the seam, as in a burst of fire
SEAM_OVER_NEXT = 1.5  # times the feet's gap one frame past the end, beyond which that frame is the seam
SEAM_JERK = 0.7  # of the hips' longest step, by which their steps at the two ends may differ
FEWEST_FRAMES = 8  # of a cycle that may lack its last one
MISSED_STEP = 0.7  # of a foot's longest step, by which it may then miss its first place


def closes(motion: Motion, meant: bool) -> bool:
    """Whether the last frame repeats the first, wherever the body has got to. A clip `meant` to loop may be rougher."""
    if motion.frames < 3:
        return False
    limbs, slack = motion.limbs, 1.0 if meant else CHANCE_SLACK
    allowed = SEAM_ANGLE + SEAM_SHARE * motion.limb_steps.max(axis=-1)
    if (limb_turns(limbs[..., 0], limbs[..., -1]) > slack * allowed).any():
        return False
    feet = _feet_from_hips(motion)
    gaps = length(feet[..., -1] - feet[..., 0])
    if gaps.sum() > SEAM_OVER_NEXT * _misses(feet).sum() + SEAM_GAP * motion.size:  # it would close on the frame after
        return False
    return bool((gaps / slack <= SEAM_GAP * motion.size + SEAM_SHARE * length(changes(feet)).max(axis=-1)).all())


def runs_on(motion: Motion) -> bool:
    """Whether the body ends at about the velocity and the height that it began with, so that a lap could follow."""
    hips = motion.hips
    drop = abs(hips.positions[2, -1] - hips.positions[2, 0] - rise_of(motion))
    if motion.frames < 3 or drop > SEAM_DROP * motion.size:
        return False
    steps = changes(hips.positions[:2])
    first, last = turned(steps[:, [0, -1]], -hips.yaws[[0, -1]]).T
    return bool(
        length(last - first) < SEAM_JERK * length(steps).max() or extent(hips.positions[:2]) < SEAM_SWAY * motion.size
    )


def closed_by_a_frame(motion: Motion) -> Motion | None:
    """Many cycles leave out the last frame, since it would repeat the first. This puts it back, if the feet agree."""
    if motion.frames < FEWEST_FRAMES or not motion.has_feet:
        return None
    feet = _feet_from_hips(motion)
    if np.any(_misses(feet) > MISSED_STEP * length(np.diff(feet)).max(axis=-1)):
        return None
    hips = motion.hips
    ahead = (hips.positions[:, 1] - hips.positions[:, 0] + 3 * hips.positions[:, -1] - hips.positions[:, -2]) / 2
    shift = (ahead - hips.positions[:, 0]) * [1, 1, rise_of(motion) != 0]
    again = np.arange(motion.frames + 1) % motion.frames
    longer = Track(hips.positions[:, again], hips.yaws[again], hips.tilts[again])
    points = motion.feet[..., again]
    longer.positions[:, -1] += shift
    points[..., -1] += shift[:, None, None]
    return replace(motion, hips=longer, feet=points) if abs(hips.yaws[-1] - hips.yaws[0]) < 3 * SEAM_ANGLE else None


def _misses(feet: Floats) -> Floats:
    """How far from their first place the feet would be, one frame past the end."""
    step = (feet[..., 1] - feet[..., 0] + feet[..., -1] - feet[..., -2]) / 2
    return length(feet[..., -1] + step - feet[..., 0])


def _feet_from_hips(motion: Motion) -> Floats:
    feet = motion.feet - motion.hips.positions[:, None, None]
    feet[:2] = turned(feet[:2], -motion.hips.yaws)
    return feet


def repeated(motion: Motion) -> Motion:
    """A loop's feet and hips three times over, so that the middle lap has no ends. It starts at `frames - 1`."""
    hips = motion.hips
    start, end, turn = hips.positions[:, 0], hips.positions[:, -1], hips.yaws[-1] - hips.yaws[0]

    def carried(points: Floats, source: Floats, target: Floats, yaw: float) -> Floats:
        x, y = turned(np.array([points[0] - source[0], points[1] - source[1]]), yaw)
        return np.array([x + target[0], y + target[1], points[2] - source[2] + target[2]])

    def laps(points: Floats) -> Floats:
        before, after = carried(points[..., :-1], end, start, -turn), carried(points[..., 1:], start, end, turn)
        return np.concatenate([before, points, after], axis=-1)

    yaws = np.concatenate([hips.yaws[:-1] - turn, hips.yaws, hips.yaws[1:] + turn])
    tilts = np.concatenate([hips.tilts[:-1], hips.tilts, hips.tilts[1:]])
    return replace(motion, hips=Track(laps(hips.positions), yaws, tilts), feet=laps(motion.feet))
