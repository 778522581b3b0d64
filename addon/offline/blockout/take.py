"""Turns a moving trunk and planned feet into a clip's frames."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import smoothstep
from ....runtime.model.body import Side
from ....runtime.model.clip import Contact, Foot, RootTrack
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.posing.kinematics import to_local
from .anatomy import Anatomy
from .footwork import Footprint
from .legs import KNEE_SPEED, Feet, keep_feet, knee_swivels, lower_to_reach, solve_legs
from .limits import KNEE_MOST, Limits, ease_pops, keep_within

FOOT_NAMES: dict[Side, Foot] = {"left": "L", "right": "R"}
JOIN_BEATS = 0.8  # over which a clip eases from its first pose, and into its last


@dataclass(frozen=True, eq=False)
class GeneratedClip:
    pose: Pose  # in place
    root: RootTrack
    steps: tuple[Contact, ...] = field(default=())  # as planned, to hold the baker's findings against


def planned_steps(prints: Mapping[Side, list[Footprint]], first: float, last: float) -> tuple[Contact, ...]:
    """The contacts between two times, counted from the first."""
    return tuple(
        Contact(
            FOOT_NAMES[side],
            step.down - first if step.down > first else None,
            step.up - first if step.up < last else None,
        )
        for side, row in prints.items()
        for step in row
        if step.up > first + 1e-6 and step.down < last - 1e-6
    )


def perform(
    anatomy: Anatomy,
    model: ModelPose,
    feet: Feet,
    rate: float,
    first: Pose | None,
    last: Pose | None,
    limits: Limits | None = None,
) -> Pose:
    """Solve an in-place body's legs, and make it begin and end in exactly the given poses.

    With no `limits`, only a swinging knee has one: `KNEE_SPEED`.
    """
    swivels = knee_swivels(anatomy, model)
    lower_to_reach(anatomy, model, feet, rate)
    knee_step = limits.knee if limits else KNEE_SPEED / (anatomy.beat * rate)
    solve_legs(anatomy, model, feet, swivels, knee_step, not limits or limits.ankles_give)
    skeleton, fade = anatomy.body.skeleton, min(JOIN_BEATS * anatomy.beat * rate, (model.count - 1) / 2)
    pose = to_local(skeleton, model)
    for end, target in ((0, first), (model.count - 1, last)):
        if target is not None:
            weights = smoothstep(1 - abs(np.arange(model.count) - end) / fade)
            turns = quaternions.multiply(quaternions.inverse(pose.rotations[..., [end]]), target.rotations)
            pose.rotations[:] = quaternions.multiply(pose.rotations, quaternions.partial(turns, weights))
            pose.positions[:] += (target.positions - pose.positions[..., [end]]) * weights
    # Easing the legs toward those poses has moved the feet in between.
    joined = anatomy.model_of(pose)
    keep_feet(anatomy, joined, model, rate)
    for _ in range(2):  # each undoes a little of the other
        ease_pops(anatomy, joined, feet, max(knee_step, KNEE_MOST / (anatomy.beat * rate)))
        if limits:
            keep_within(anatomy, joined, feet, limits)
    pose = to_local(skeleton, joined)
    for end, target in ((0, first), (-1, last)):
        if target is not None:
            pose.put(end, target)
    return pose
