"""What the deciding half needs to know of the legs, since it sees no bones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..maths import quaternions
from ..maths.angles import wrap, yaw_of
from ..maths.vectors import length, unit
from ..model.body import Body
from ..model.pose import Pose
from ..posing.kinematics import to_model
from .clips import PlayClip
from .rig import foot_roll, knee_hinges

LEAST_SLOPE = 0.3  # a sine: a flatter leg is taken to be this steep


def leg_columns(body: Body, clips: Sequence[PlayClip]) -> dict[str, Any]:
    """The fields `legs` and `leg_bones` of `ClipTable`."""
    pose, roll, humanoid = Pose.joined([clip.pose for clip in clips]), foot_roll(body), body.humanoid
    if roll is None or "hips" not in humanoid.joints:
        return {"legs": np.zeros((pose.count, 21), np.float32), "leg_bones": np.zeros(2, np.float32)}
    model = to_model(body.skeleton, pose)
    at, thighs = model.positions, model.rotations[:, humanoid.either("thigh")]
    hips, knees, ankles = (at[:, humanoid.either(part)] for part in ("thigh", "shin", "foot"))
    # Slid along the leg until it is level, a hinge still gives the knee the same pole.
    hinges, ways = quaternions.rotate(thighs, knee_hinges(body, model)), unit(ankles - hips)
    knee_yaws = wrap(yaw_of(hinges - ways * hinges[2] / np.minimum(ways[2], -LEAST_SLOPE)) + 90)
    tilt, base, yaw = (
        np.concatenate([getattr(clip.feet, name) for clip in clips], axis=-1) for name in ("tilt", "base", "yaw")
    )
    from_place, _ = roll.ankles(np.zeros((2, *base.shape)), np.zeros_like(base), base, tilt)
    half = (hips[:, 0] - hips[:, 1]) / 2
    across = np.array([wrap(yaw_of(half) + 90), length(half[:2]), half[2]])
    pelvis = np.stack([hips.mean(axis=1), across, at[:, humanoid.joints["hips"]]], axis=1)
    parts, bones = (pelvis, from_place, length(ankles - hips), knee_yaws, yaw), (knees - hips, ankles - knees)
    return {
        "legs": np.ascontiguousarray(np.vstack([part.reshape(-1, pose.count) for part in parts]).T, np.float32),
        "leg_bones": np.array([np.median(length(bone)) for bone in bones], np.float32),
    }
