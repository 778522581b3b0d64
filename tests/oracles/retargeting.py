"""How well a retargeted clip matches its source, from joint positions alone."""

from dataclasses import dataclass, replace

import numpy as np

from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.posing.feet import foot_points
from aimstride.runtime.posing.kinematics import to_model
from tests.oracles.foot_slide import step_slides

SIDES = ("left", "right")
ARMS = (("upper_arm", "forearm"), ("forearm", "hand"))
LEGS = (("thigh", "shin"), ("shin", "foot"))


@dataclass(frozen=True)
class Match:
    arms: float  # degrees: the mean over the clip, of the worst bone
    legs: float
    added_slide: float  # metres: the worst step's, over the source's worst
    sunk: float  # metres under the floor
    ankle: float  # metres from its standing height, where the source's foot stands flat and still
    knee_jerk: float  # degrees: the most that a knee's bend changes in one frame, over the source's most


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b, axis=0), axis=0), (a * b).sum(axis=0)))


def positions(body, pose):
    at = to_model(body.skeleton, pose.astype(float)).positions
    return {role: at[:, joint] for role, joint in body.humanoid.joints.items()}


def limb_error(theirs, ours, bones):
    pairs = [(f"{side}_{a}", f"{side}_{b}") for side in SIDES for a, b in bones]
    shared = [(a, b) for a, b in pairs if {a, b} <= theirs.keys() & ours.keys()]
    return max((degrees_between(theirs[b] - theirs[a], ours[b] - ours[a]).mean() for a, b in shared), default=0.0)


def knee_bends(at):
    return np.array(
        [degrees_between(at[f"{s}_shin"] - at[f"{s}_thigh"], at[f"{s}_foot"] - at[f"{s}_shin"]) for s in SIDES]
    )


def feet(body, pose, treadmill=0.0):
    """`(2 feet, 3 components, heel ankle ball, F)`."""
    points = np.array([foot_points(body, to_model(body.skeleton, pose.astype(float)), side) for side in SIDES])
    points[:, :2] += treadmill
    return points


def worst_slide(points, standing, own_floor):
    floors = np.percentile(points[:, 2], 5, axis=-1) if own_floor else standing[:, 2, :, 0]
    slides = [step_slides(foot.transpose(1, 2, 0).tolist(), floor) for foot, floor in zip(points, floors, strict=True)]
    return max([0.0, *slides[0], *slides[1]])


def compare(source, clip, target, pose):
    theirs, ours = positions(source, clip.pose), positions(target, pose)
    treadmill = bake_clip(source, replace(clip, bake=None)).baked.treadmill
    treadmill = np.zeros((2, 1, 1)) if treadmill is None else treadmill[:, None]
    before = feet(source, clip.pose, treadmill)
    after = feet(target, pose, treadmill * target.leg_length / source.leg_length)
    stood, stands = feet(source, source.standing), feet(target, target.standing)
    speeds = np.linalg.norm(np.diff(before[:, :, 1], append=np.inf), axis=1) * clip.rate
    flat = (abs(before[:, 2] - stood[:, 2]).max(axis=1) < 0.005) & (speeds < 0.1)
    jerks = [abs(np.diff(knee_bends(each))).max(initial=0) for each in (theirs, ours)]
    return Match(
        arms=limb_error(theirs, ours, ARMS),
        legs=limb_error(theirs, ours, LEGS),
        added_slide=worst_slide(after, stands, False) - max(worst_slide(before, stood, own) for own in (False, True)),
        sunk=max(-after[:, 2].min(), 0.0),
        ankle=abs(after[:, 2, 1] - stands[:, 2, 1])[flat].max(initial=0),
        knee_jerk=jerks[1] - jerks[0],
    )
