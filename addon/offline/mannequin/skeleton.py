"""The demo character's skeleton: 1.80 m tall, legs of 0.85 m, in an A-pose, with Unreal's bone names."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, UP
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import cross, length, unit
from ....runtime.model.body import SIDES, Attachment, Body, HumanoidMap, Sole
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import OBJECT_NAME, Skeleton, depth_order
from ....runtime.posing.kinematics import to_local
from ..holds.hands import frame_rotation
from ..posing.measures import in_joint

GunName = Literal["rifle", "pistol"]

WEAPON_BONE = "weapon_r"  # at the middle of the grip: X right, Y along the barrel, Z up
MUZZLES: dict[GunName, tuple[float, float, float]] = {"rifle": (0, 0.56, 0.085), "pistol": (0, 0.165, 0.066)}
SIGHT_HEIGHTS: dict[GunName, float] = {"rifle": 0.16, "pistol": 0.092}  # of the sight line, in the weapon bone's frame
RIGHT_EYE = np.array([-0.032, -0.085, 1.685])
# Each finger's knuckle (toward the thumb, and along the hand, from the wrist) and the lengths of its three bones.
FINGERS = {
    "index": (0.030, 0.094, (0.040, 0.025, 0.022)),
    "middle": (0.010, 0.097, (0.044, 0.028, 0.023)),
    "ring": (-0.010, 0.093, (0.041, 0.026, 0.022)),
    "pinky": (-0.029, 0.086, (0.033, 0.020, 0.020)),
}
_ROLE_BONES = {
    "shoulder": "clavicle",
    "upper_arm": "upperarm",
    "forearm": "lowerarm",
    "hand": "hand",
    "thigh": "thigh",
    "shin": "calf",
    "foot": "foot",
    "toe": "ball",
}
_HEEL, _BALL = (0.095, 0.07, 0.0), (0.095, -0.125, 0.0)
_MIRROR = np.array([-1.0, 1.0, 1.0])


@dataclass(frozen=True, eq=False)
class _Bone:
    name: str
    parent: str
    head: Floats
    tail: Floats
    z_axis: Floats  # roughly; Y runs from head to tail


@cache
def mannequin_body() -> Body:
    skeleton, rest = _skeleton(_bones())
    joints = {"root": "root", "hips": "pelvis", "neck": "neck_01", "head": "head"}
    joints |= {f"{side}_{role}": f"{bone}_{side[0]}" for side in SIDES for role, bone in _ROLE_BONES.items()}
    humanoid = HumanoidMap(
        {role: skeleton.index(name) for role, name in joints.items()},
        tuple(skeleton.index(f"spine_0{number}") for number in (1, 2, 3)),
    )
    soles = {}
    for side, flip in zip(SIDES, (np.ones(3), _MIRROR), strict=True):
        foot = humanoid.joints[f"{side}_foot"]
        soles[side] = Sole(*(in_joint(rest, foot, flip * end).astype(np.float32) for end in (_HEEL, _BALL)))
    leg = sum(float(length(skeleton.rest.positions[:, skeleton.index(name), 0])) for name in ("calf_l", "foot_l"))
    return Body(skeleton, humanoid, skeleton.rest, soles, leg)


@cache
def mannequin_eye() -> Attachment:
    """The right eye, looking ahead."""
    skeleton, rest = _skeleton(_bones())
    head = skeleton.index("head")
    rotation = quaternions.multiply(quaternions.inverse(rest.rotations[:, head, 0]), frame_rotation(FORWARD, UP))
    return Attachment(head, rotation.astype(np.float32), in_joint(rest, head, RIGHT_EYE).astype(np.float32))


def _skeleton(bones: list[_Bone]) -> tuple[Skeleton, ModelPose]:
    listed = [bone.name for bone in bones]
    bones = [bones[at] for at in depth_order([-1, *(listed.index(bone.parent) for bone in bones[1:])])]
    names = tuple(bone.name for bone in bones)
    parents = np.array([-1, *(names.index(bone.parent) for bone in bones[1:])])
    rest = ModelPose(
        np.array([frame_rotation(bone.tail - bone.head, bone.z_axis) for bone in bones], np.float32).T[..., None],
        np.array([bone.head for bone in bones], np.float32).T[..., None],
    )
    tails = np.array([(0, length(bone.tail - bone.head), 0) for bone in bones], np.float32).T
    hierarchy = Skeleton(names, parents, Pose(rest.rotations, rest.positions), tails)
    return replace(hierarchy, rest=to_local(hierarchy, rest)), rest


def _bones() -> list[_Bone]:
    ground = [np.zeros(3), np.array([0, 0.25, 0])]
    trunk = [(0, 0.01, 0.97), (0, 0.012, 1.06), (0, 0.008, 1.17), (0, 0.012, 1.29), (0, 0.025, 1.51)]
    left = [*_leg(), *_arm()]
    right = [
        _Bone(_right(b.name), _right(b.parent), b.head * _MIRROR, b.tail * _MIRROR, b.z_axis * _MIRROR) for b in left
    ]
    return [
        *_chain([OBJECT_NAME], OBJECT_NAME, ground, UP),
        *_chain(["root"], OBJECT_NAME, ground, UP),
        *_chain(
            ["pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head"],
            "root",
            [np.array(point) for point in (*trunk, (0, 0.005, 1.61), (0, 0.005, 1.8))],
            FORWARD,
        ),
        *left,
        *right,
        _weapon(next(bone for bone in right if bone.name == "hand_r")),
    ]


def _right(name: str) -> str:
    return name[:-1] + "r" if name.endswith("_l") else name


def _chain(names: list[str], parent: str, points: list[Floats], z_axis: Floats) -> list[_Bone]:
    parents = [parent, *names]
    return [_Bone(name, parents[at], points[at], points[at + 1], z_axis) for at, name in enumerate(names)]


def _leg() -> list[_Bone]:
    hip, knee, ankle = np.array([0.095, 0.005, 0.934]), np.array([0.095, -0.01, 0.504]), np.array([0.095, 0.015, 0.085])
    ball, tip = np.array([*_BALL[:2], 0.02]), np.array([0.095, -0.195, 0.02])
    return [
        *_chain(["thigh_l", "calf_l"], "pelvis", [hip, knee, ankle], FORWARD),
        *_chain(["foot_l", "ball_l"], "calf_l", [ankle, ball, tip], UP),
    ]


def _arm() -> list[_Bone]:
    along, back = unit(np.array([1.0, -0.14, -1.0])), unit(np.array([1.0, 0.0, 1.0]))
    thumbward = cross(along, back)
    shoulder = np.array([0.19, 0.02, 1.445])
    elbow = shoulder + 0.295 * unit(np.array([1.0, 0.06, -1.0]))
    wrist = elbow + 0.27 * along
    bones = [
        *_chain(["clavicle_l"], "spine_03", [np.array([0.025, -0.005, 1.455]), shoulder], UP),
        *_chain(
            ["upperarm_l", "lowerarm_l", "hand_l"], "clavicle_l", [shoulder, elbow, wrist, wrist + 0.095 * along], back
        ),
    ]

    def digit(name: str, knuckle: Floats, way: Floats, lengths: tuple[float, ...], nail: Floats) -> list[_Bone]:
        points = [knuckle + way * reach for reach in np.cumsum([0, *lengths])]
        return _chain([f"{name}_0{number}_l" for number in (1, 2, 3)], "hand_l", points, nail)

    for name, (across, out, lengths) in FINGERS.items():
        bones += digit(name, wrist + across * thumbward + out * along, along, lengths, back)
    base = wrist + 0.022 * thumbward + 0.022 * along - 0.012 * back
    way = unit(0.75 * along + 0.55 * thumbward - 0.4 * back)
    return bones + digit("thumb", base, way, (0.042, 0.032, 0.027), thumbward + 0.4 * back)


def _weapon(hand: _Bone) -> _Bone:
    """A grip lies across the palm, and the barrel points a little below the line of the knuckles."""
    along = unit(hand.tail - hand.head)
    thumbward = cross(hand.z_axis, along)
    grip = hand.head + 0.08 * along - 0.031 * hand.z_axis
    return _Bone(WEAPON_BONE, hand.name, grip, grip + 0.15 * unit(along - 0.15 * thumbward), thumbward)
