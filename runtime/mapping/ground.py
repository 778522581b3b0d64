"""Where the floor is, and where the soles of the feet are."""

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Floats
from ..maths.vectors import length, unit
from ..model.body import SIDES, HumanoidMap, Side, Sole
from ..model.pose import ModelPose
from ..model.skeleton import OBJECT
from .bones import Bones

# In leg lengths.
TOE_HEIGHT = 0.02  # of a toe joint, usually
ANKLE_HEIGHT = 0.09
BALL_AHEAD = 0.15
HEEL_BEHIND = 0.35  # as a share of how far ahead the ball is


def feet_of(humanoid: HumanoidMap) -> dict[Side, int]:
    return {side: humanoid.joints[f"{side}_foot"] for side in SIDES if f"{side}_foot" in humanoid.joints}


def lowest_joint(humanoid: HumanoidMap, model: ModelPose, side: Side) -> Floats:
    """The height of the ankle or the toe, whichever is lower, `(N,)`."""
    joints = [humanoid.joints[role] for role in (f"{side}_foot", f"{side}_toe") if role in humanoid.joints]
    return model.positions[2, joints].min(axis=0)


def usual_clearance(humanoid: HumanoidMap, leg_length: float) -> float:
    """How far the lowest joint of a standing foot is above the floor, where nothing shows it."""
    return leg_length * (TOE_HEIGHT if _has_toes(humanoid) else ANKLE_HEIGHT)


def floor_under(bones: Bones, humanoid: HumanoidMap, lowest: float, leg_length: float) -> float | None:
    """The height of the root bone, the object or the scene's origin, if feet this low would stand on one of them."""
    most = (0.15 if _has_toes(humanoid) else 0.4) * leg_length
    levels = (bones.heads[2, humanoid.joints.get("root", OBJECT)], bones.heads[2, OBJECT], 0.0)
    return next((float(level) for level in levels if -0.025 * leg_length <= lowest - level <= most), None)


def lowest_in_clips(bones: Bones, humanoid: HumanoidMap) -> float:
    """The height of a planted foot's lowest joint. Medians keep a jump or a swim from moving it."""
    lows = []
    for clip in bones.clips:
        heights = np.min([lowest_joint(humanoid, clip, side) for side in feet_of(humanoid)], axis=0)
        lows.append(np.percentile(heights, 25))
    return float(np.median(lows))


def find_soles(humanoid: HumanoidMap, standing: ModelPose, leg_length: float) -> dict[Side, Sole]:
    """From a pose that stands in character space."""
    soles = {}
    for side, foot in feet_of(humanoid).items():
        ankle = standing.positions[:, foot, 0]
        ahead = (standing.positions[:, humanoid.joints.get(f"{side}_toe", foot), 0] - ankle) * [1, 1, 0]
        if length(ahead) < 0.04 * leg_length:
            ahead = np.array([0, -BALL_AHEAD * leg_length, 0])
        behind = -unit(ahead) * HEEL_BEHIND * min(float(length(ahead)), 2 * BALL_AHEAD * leg_length)
        undo = quaternions.inverse(standing.rotations[:, foot, 0])
        heel, ball = (quaternions.rotate(undo, offset - [0, 0, ankle[2]]) for offset in (behind, ahead))
        soles[side] = Sole(heel.astype(np.float32), ball.astype(np.float32))
    return soles


def _has_toes(humanoid: HumanoidMap) -> bool:
    return any(f"{side}_toe" in humanoid.joints for side in SIDES)
