"""Where the aiming eye is."""

import numpy as np

from ....runtime.maths.angles import RIGHT
from ....runtime.maths.arrays import Floats
from ....runtime.model.body import Side
from ..blockout.anatomy import OUTWARD
from ..mapping.names import name_words
from ..posing.measures import eye_point
from .build import Build

HALF_EYE_GAP = 0.032  # metres, for the reference arm
# On a head's skin. The eyes are half way up, but a hat or hair adds to its height and not to its width.
OF_HEIGHT, OF_WIDTH = 0.5, 0.78
ACROSS, SUNK = 0.19, 0.08  # of the head's width from its middle, and of its depth behind the face
_NOT_THE_EYEBALL = {"lid", "brow", "lash", "target", "ctrl", "aim", "look", "upper", "lower", "inner", "outer"}


def aiming_eye(build: Build, head: int, side: Side) -> Floats:
    """On the standing body, `(3,)`: at its bone, or else by the head's skin, or else by proportion."""
    skeleton, outward = build.body.skeleton, OUTWARD[side] * RIGHT
    below = skeleton.subtree(head)
    for joint in below[1:].tolist():
        words, offset = set(name_words(skeleton.names[joint])), build.at(joint) - build.at(head)
        beside = 0.01 * build.size < offset @ outward and -0.6 * build.size < offset[1] < 0
        if "eye" in words and not words & _NOT_THE_EYEBALL and beside:
            return build.at(joint)
    if (points := build.skin_of(below)) is None:
        return eye_point(build.body, build.standing)[:, 0] + outward * HALF_EYE_GAP * build.size
    low, high = points.min(axis=1), points.max(axis=1)
    width, depth, height = high - low
    level = low[2] + min(OF_HEIGHT * height, OF_WIDTH * width)
    band = abs(points[2] - level) < 0.15 * height
    face = points[1, band].min() if band.any() else low[1]
    return np.array([build.at(head)[0], face + SUNK * depth, level]) + outward * ACROSS * width
