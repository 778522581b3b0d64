"""Tells a clip that goes round from one that plays once. A shot or a punch ends as it began, too."""

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
from ..maths.signals import changes
from .motion import Motion, limb_turns

CALM = 150.0  # degrees a second that an idle's joints seldom pass
CALM_SHARE = 0.9  # of its frames
GESTURE_SECONDS = 6.0  # a longer clip is an idle with a fidget in it
GESTURE_REACH = 45.0  # degrees from the first pose
BURST = 2.1  # a gesture's top speed, over its mean
FLOWING = 0.5  # of the mean speed, that a dance or a stroke carries across its seam


def is_calm(motion: Motion) -> bool:
    fastest = motion.limb_steps.max(axis=0, initial=0.0) * motion.rate
    return bool(np.sort(fastest)[int(CALM_SHARE * fastest.size)] < CALM)


def is_gesture(motion: Motion) -> bool:
    """Out of a rest, one far or sudden move, as in a bow or a shot."""
    speeds = length(_limb_velocities(motion))
    if motion.frames > GESTURE_SECONDS * motion.rate or speeds.max() <= BURST * speeds.mean():
        return False
    far = limb_turns(motion.limbs, motion.limbs[..., :1]).max() > GESTURE_REACH
    return bool(far or motion.limb_steps.max() * motion.rate > 2 * CALM)


def goes_on(motion: Motion) -> bool:
    """For a closed clip whose name does not tell: it holds a pose, or its limbs are under way across the seam."""
    velocities = _limb_velocities(motion)
    flows = velocities[:, 0] @ velocities[:, -1] > (FLOWING * length(velocities).mean()) ** 2
    return bool(flows or is_calm(motion)) and not is_gesture(motion)


def _limb_velocities(motion: Motion) -> Floats:
    """Of all the limbs as one vector, in each interval between frames."""
    return changes(motion.limbs).reshape(-1, motion.frames - 1)
