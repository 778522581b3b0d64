"""Measures of a body that no bone gives directly, such as its height."""

from functools import lru_cache

import numpy as np

from ..maths.arrays import Bools
from ..maths.vectors import length
from ..model.body import Body, Side
from ..model.pose import ModelPose
from .kinematics import point_on, to_model

CROWN = 1.15  # times the height of the head's joint
SHORTEST_FOOT = 0.1  # of the leg
LEAST_HEIGHT = 0.1  # metres
# A wrist's place from its shoulder, in arm lengths.
RAISED_DROP, RAISED_REACH = 0.68, 0.15  # higher and further ahead than this, it holds something up
HANGING_DROP = 0.5  # lower than this and not raised, it hangs. A T-pose's arm is neither


@lru_cache(maxsize=8)
def standing_model(body: Body) -> ModelPose:
    """Shared between callers, so never to be changed."""
    return to_model(body.skeleton, body.standing)


def raised_and_hanging(body: Body, model: ModelPose, side: Side) -> tuple[Bools, Bools]:
    """For each pose, whether that arm is raised in front of the body, and whether it hangs. No arm does neither."""
    if (arm := body.humanoid.arm(side)) is None:
        return np.zeros(model.count, bool), np.zeros(model.count, bool)
    shoulder, elbow, wrist = (model.positions[:, joint] for joint in (arm.upper, arm.lower, arm.end))
    _, ahead, below = (shoulder - wrist) / (length(elbow - shoulder) + length(wrist - elbow))
    raised = (below < RAISED_DROP) & (ahead > RAISED_REACH)
    return raised, ~raised & (below > HANGING_DROP)


def head_height(body: Body) -> float:
    """Standing. With no head, the highest joint stands in for it."""
    heights = standing_model(body).positions[2, :, 0]
    return max(float(heights[body.humanoid.joints.get("head", int(heights.argmax()))]), LEAST_HEIGHT)


def standing_height(body: Body) -> float:
    """To the top of the head."""
    return CROWN * head_height(body)


def foot_length(body: Body) -> float:
    """Along the ground, from the heel to the toe joint, or else to the ball."""
    model, joints, longest = standing_model(body), body.humanoid.joints, SHORTEST_FOOT * body.leg_length
    for side, sole in body.soles.items():
        heel, ball = (point_on(model, joints[f"{side}_foot"], point) for point in (sole.heel, sole.ball))
        ball = model.positions[:, joints[f"{side}_toe"]] if f"{side}_toe" in joints else ball
        longest = max(longest, float(length((ball - heel)[:2, 0])))
    return longest
