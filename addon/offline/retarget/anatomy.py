"""Gives each bone axes that mean the same on every humanoid, whatever its rest pose and its own axes.

Anatomical X runs along the bone. Y is the way that an elbow folds, a knee points or the thumb lies. The trunk and
the collar bones keep the body's own axes, since their directions are a matter of build and not of pose.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, UP
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import angle_between, cross, flattened, length, unit
from ....runtime.model.body import SIDES, Body, Side
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import point_on, to_model
from ..mapping.fingers import Chain, Finger, find_fingers
from ..maths.rotations import from_matrix
from ..maths.signals import ramp

TELLING_BEND = (12.0, 25.0)  # degrees: from an elbow too straight to show how it folds, to one that surely does
ON_AXIS = 0.985  # the cosine within which a bone runs along one of its own axes
APART = 0.03  # of a leg: a pair of joints that is closer shows no direction
MOST_CURL = 110.0  # degrees between one bone and the next
NEUTRAL_WRIST = 40.0  # degrees from the standing pose, within which a rest pose's wrist is taken to be straight


@dataclass(frozen=True, eq=False)
class BoneAxes:
    joint: int
    axes: Floats  # (4,): the anatomical axes in the joint's own frame
    end: int | None = None  # the joint that a long bone points at


@lru_cache(maxsize=16)
def bone_axes(body: Body) -> dict[str, BoneAxes]:
    """By role. A finger's joints are called `left_index_0` and so on, from the knuckle."""
    standing, joints = to_model(body.skeleton, body.standing.astype(float)), body.humanoid.joints
    frames: dict[str, tuple[int, Floats, int | None]] = {}
    for side in SIDES:
        if (collar := joints.get(f"{side}_shoulder")) is not None:
            frames[f"{side}_shoulder"] = collar, trunk_frames(body)[1], None
        frames |= _leg(body, standing, side) | _arm(body, standing, side)
    undo = quaternions.inverse(standing.rotations[:, :, 0])
    return {
        role: BoneAxes(joint, quaternions.multiply(undo[:, joint], frame), end)
        for role, (joint, frame, end) in frames.items()
    }


@lru_cache(maxsize=16)
def trunk_frames(body: Body) -> tuple[Floats, Floats]:
    """How the standing pelvis and chest face, from straight ahead. A rest pose may be a clip's first frame."""
    at = to_model(body.skeleton, body.standing.astype(float)).positions[:, :, 0]
    pairs = [body.humanoid.either(part) for part in ("thigh", "shoulder", "upper_arm")]
    hips, *above = (at[:, pair[0]] - at[:, pair[1]] if len(pair) == 2 else np.zeros(3) for pair in pairs)
    # Collar bones start on the chest itself, but on some rigs both at one point.
    chest = next((line for line in above if length(line) > APART * body.leg_length), hips)
    return quaternions.between(-RIGHT, flattened(hips, UP)), quaternions.between(-RIGHT, flattened(chest, UP))


def _frame(along: Floats, toward: Floats) -> Floats:
    x = unit(along)
    y = unit(flattened(toward, x))
    return from_matrix(np.stack([x, y, cross(x, y)], axis=1))


def _swung(frame: Floats, along: Floats) -> Floats:
    """The frame turned by the shortest arc until its X lies `along`."""
    return quaternions.multiply(quaternions.between(quaternions.rotate(frame, np.eye(3)[0]), along), frame)


def _leg(body: Body, standing: ModelPose, side: Side) -> dict[str, tuple[int, Floats, int | None]]:
    leg = body.humanoid.leg(side)
    if leg is None:
        return {}
    hip, knee, ankle = standing.positions[:, [leg.upper, leg.lower, leg.end], 0].T
    sole, left = body.soles[side], quaternions.rotate(trunk_frames(body)[0], -RIGHT)
    ahead = (point_on(standing, leg.end, sole.ball) - point_on(standing, leg.end, sole.heel))[:, 0]
    foot = _frame(flattened(ahead, UP) + 1e-6 * FORWARD, UP)
    frames = {
        f"{side}_thigh": (leg.upper, _frame(knee - hip, cross(knee - hip, left)), leg.lower),
        f"{side}_shin": (leg.lower, _frame(ankle - knee, cross(ankle - knee, left)), leg.end),
        f"{side}_foot": (leg.end, foot, None),
    }
    toe = body.humanoid.joints.get(f"{side}_toe")
    return frames if toe is None else frames | {f"{side}_toe": (toe, foot, None)}


def _arm(body: Body, standing: ModelPose, side: Side) -> dict[str, tuple[int, Floats, int | None]]:
    upper, lower, hand = (body.humanoid.joints.get(f"{side}_{part}") for part in ("upper_arm", "forearm", "hand"))
    if upper is None or lower is None:
        return {}
    at = standing.positions[:, :, 0]
    down = unit(at[:, lower] - at[:, upper])
    onward = _onward(standing, upper, lower) if hand is None else unit(at[:, hand] - at[:, lower])
    # A straight arm is taken to fold forward, as it does in a T-pose with the palms down.
    in_t_pose = _frame((RIGHT if side == "right" else -RIGHT).astype(float), FORWARD)
    usual = quaternions.rotate(_swung(in_t_pose, down), np.eye(3)[1])
    telling = ramp(angle_between(down, onward), TELLING_BEND)
    upper_frame = _frame(down, usual * (1 - telling) + unit(flattened(onward, down)) * telling)
    lower_frame = _swung(upper_frame, onward)
    frames = {f"{side}_upper_arm": (upper, upper_frame, lower), f"{side}_forearm": (lower, lower_frame, hand)}
    if hand is None:
        return frames
    fingers = find_fingers(body, side)
    palm = _palm(at - at[:, hand, None], fingers)
    if palm is None:
        return frames | {
            f"{side}_hand": (hand, _swung(lower_frame, _straight_wrist(body, standing, lower, hand)), None)
        }
    frames[f"{side}_hand"] = hand, palm, None
    for finger, chain in fingers.items():
        frame = palm
        for place, joint in enumerate(chain):
            last = place == len(chain) - 1
            above = chain[place - 1] if place else hand
            frame = _swung(frame, _onward(standing, above, joint) if last else at[:, chain[place + 1]] - at[:, joint])
            frames[f"{side}_{finger}_{place}"] = joint, frame, None
    return frames


def _palm(from_wrist: Floats, fingers: dict[Finger, Chain]) -> Floats | None:
    """From the knuckles, or from the thumb on a mitten. None where the fingers start at the wrist, as markers' do."""
    knuckles = from_wrist[:, [chain[0] for finger, chain in fingers.items() if finger != "thumb"]]
    if not knuckles.size or (knuckles.shape[1] == 1 and "thumb" not in fingers):
        return None
    along = knuckles.mean(axis=1)
    across = knuckles[:, 0] - knuckles[:, -1] if knuckles.shape[1] > 1 else from_wrist[:, fingers["thumb"][-1]]
    size = length(from_wrist[:, [chain[-1] for chain in fingers.values()]]).max()
    spread = min(length(along), length(flattened(across, unit(along)))) > 0.1 * size
    return _frame(along, across) if spread else None


def _straight_wrist(body: Body, standing: ModelPose, lower: int, hand: int) -> Floats:
    """The way that a hand with no fingers points. A standing pose that was made from clips may have its wrist bent."""
    rest = to_model(body.skeleton, body.skeleton.rest)
    turn = quaternions.multiply(standing.rotations[:, hand, 0], quaternions.inverse(rest.rotations[:, hand, 0]))
    at_rest = quaternions.rotate(turn, rest.positions[:, hand, 0] - rest.positions[:, lower, 0])
    forearm = standing.positions[:, hand, 0] - standing.positions[:, lower, 0]
    return at_rest if angle_between(at_rest, forearm) < NEUTRAL_WRIST else forearm


def _onward(standing: ModelPose, above: int, joint: int) -> Floats:
    """The way that the last bone of a chain points: along the same axis of its own as the bone before it does.

    Its tail is no guide, since importers invent tails.
    """
    before = unit(standing.positions[:, joint, 0] - standing.positions[:, above, 0])
    own = quaternions.rotate(quaternions.inverse(standing.rotations[:, above, 0]), before)
    onward = quaternions.rotate(standing.rotations[:, joint, 0], own)
    return onward if abs(own).max() > ON_AXIS and angle_between(onward, before) < MOST_CURL else before
