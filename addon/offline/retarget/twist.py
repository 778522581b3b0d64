"""Spreads a limb's twist along its twist bones."""

from functools import lru_cache

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import unwrap
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import TINY, dot, flattened, length, unit
from ....runtime.model.body import SIDES, Body, Limb
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import turn_joints
from ....runtime.posing.proportions import standing_model
from ..mapping.names import name_words
from ..maths.rotations import twist_angle
from ..posing.measures import from_standing
from .rotations import jointed

_WORDS = {"twist", "roll", "捩", "腕捩", "手捩"}
ON_LINE = 0.01  # of a long bone: a bone within the chain that is further off its line would move the next joint
NEAR_LINE = 0.2  # likewise, for a bone that is named for twist and hangs beside the chain
AT_START = 0.1  # of a long bone
WRIST_SHARE = 0.5  # of the hand's twist, for a forearm that lacks the twist bones that the source has


@lru_cache(maxsize=64)
def twist_bones(body: Body, start: int, end: int) -> dict[int, float]:
    """Those of the long bone between two joints, parents first, each with its place along it from 0 to 1."""
    skeleton, at = jointed(body), standing_model(body).positions[:, :, 0]
    line = at[:, end] - at[:, start]
    size, chain = float(length(line)) + TINY, skeleton.ancestors(end)
    found = {}
    for joint in np.setdiff1d(skeleton.subtree(start)[1:], skeleton.subtree(end)).tolist():
        offset = (at[:, joint] - at[:, start]) / size
        place, off = float(dot(offset, unit(line))), length(flattened(offset, unit(line)))
        name = skeleton.names[joint]
        # Rigify numbers a long bone's segments after it.
        named = _WORDS.intersection(name_words(name)) or name.startswith(f"{skeleton.names[start]}.")
        if (off < ON_LINE if joint in chain else named and off < NEAR_LINE) and -AT_START < place < 1 + AT_START:
            found[joint] = min(max(place, 0.0), 1.0)
    return found


def spread_twist(source: Body, target: Body, model: ModelPose) -> None:
    """In place, moving no joint of the limbs."""
    for side in SIDES:
        pairs = ((source.humanoid.arm(side), target.humanoid.arm(side)), (None, target.humanoid.leg(side)))
        for their_arm, limb in pairs:
            if limb is not None:
                lower = _lower_shares(target, limb)
                if not lower and their_arm and twist_bones(source, their_arm.lower, their_arm.end):
                    lower = {limb.lower: WRIST_SHARE}
                upper = _upper_shares(target, limb)
                above = int(jointed(target).parents[limb.upper])
                _twist(target, model, (limb.lower, limb.end), (limb.lower, limb.end), lower)
                _twist(target, model, (limb.upper, limb.lower), (above, limb.upper), upper)


def _lower_shares(body: Body, limb: Limb) -> dict[int, float]:
    """Of the hand's or foot's twist. A bone that starts at the elbow counts at its middle."""
    places = twist_bones(body, limb.lower, limb.end)
    following = min((place for place in places.values() if place > AT_START), default=1.0)
    return {joint: place if place > AT_START else following / 2 for joint, place in places.items()}


def _upper_shares(body: Body, limb: Limb) -> dict[int, float]:
    """Of the upper bone's twist, which the skin by the shoulder or hip must not take: so they are negative."""
    places = twist_bones(body, limb.upper, limb.lower)
    in_chain = [joint for joint in places if joint in jointed(body).ancestors(limb.lower)]
    if not in_chain:
        return {joint: place - 1 for joint, place in places.items()}
    segments = [limb.upper, *in_chain]
    return {joint: (number + 1) / len(segments) - 1 for number, joint in enumerate(segments)}


def _twist(
    body: Body, model: ModelPose, bone: tuple[int, int], pair: tuple[int, int], shares: dict[int, float]
) -> None:
    """Turn joints about a long `bone`, each by its share of how far the second of `pair` twists on the first."""
    if not shares:
        return
    skeleton, standing = jointed(body), standing_model(body)
    first, second = (from_standing(body, model, joint) for joint in pair)
    line = unit(standing.positions[:, bone[1]] - standing.positions[:, bone[0]])
    degrees = _steady(twist_angle(quaternions.multiply(quaternions.inverse(first), second), line))
    pivot = model.positions[:, bone[0]].copy()
    axis = unit(model.positions[:, bone[1]] - pivot)
    given = np.zeros(len(skeleton))
    for joint, share in shares.items():
        carried = np.setdiff1d(skeleton.subtree(joint), skeleton.subtree(bone[1]))
        turn_joints(model, carried, quaternions.about(axis, degrees * (share - given[joint])), pivot)
        given[carried] = share


def _steady(degrees: Floats) -> Floats:
    """With no jump at a half turn, and no whole turn gained: a share of either would show."""
    degrees = unwrap(degrees)
    degrees = degrees - 360 * np.round(np.median(degrees) / 360)
    return degrees if abs(degrees).max() < 270 else np.degrees(np.sin(np.radians(degrees)))
