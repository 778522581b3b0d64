"""Skeletons of one lopsided person under many rigs' names, with arbitrary bone axes and order."""

from dataclasses import dataclass, replace

import numpy as np

from aimstride.addon.offline.mapping.detect import detect_body
from aimstride.addon.offline.mapping.settings import RigSettings
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.vectors import unit
from aimstride.runtime.model.pose import ModelPose, Pose
from aimstride.runtime.model.skeleton import Skeleton, depth_order
from aimstride.runtime.posing.kinematics import to_local

TRUNK = {
    "root": ("", (0, 0, 0)),
    "hips": ("root", (0, 0.02, 0.96)),
    "spine1": ("hips", (0, 0.01, 1.06)),
    "spine2": ("spine1", (0, 0, 1.19)),
    "spine3": ("spine2", (0, 0.01, 1.32)),
    "neck": ("spine3", (0, 0.02, 1.5)),
    "head": ("neck", (0, 0, 1.6)),
}
LEFT = {
    "shoulder": ("spine3", (0.03, -0.01, 1.44)),
    "upper_arm": ("shoulder", (0.18, 0.02, 1.44)),
    "forearm": ("upper_arm", (0.4, 0.04, 1.26)),
    "hand": ("forearm", (0.6, 0, 1.1)),
    "thigh": ("hips", (0.1, 0, 0.93)),
    "shin": ("thigh", (0.1, -0.01, 0.5)),
    "foot": ("shin", (0.11, 0.03, 0.09)),
    "toe": ("foot", (0.12, -0.11, 0.02)),
    **{f"finger{n}": ("hand", (0.66, 0.02 * n - 0.04, 1.05)) for n in (1, 2, 3)},
}
LEG_LENGTH = 0.4301 + 0.4121

# Root, hips, three spines, neck and head; the words for left and right; then collar bone to hand, and thigh to toe.
NAMINGS = {
    "unreal": (
        "root pelvis spine_01 spine_02 spine_03 neck_01 head",
        "l r",
        "clavicle_% upperarm_% lowerarm_% hand_% thigh_% calf_% foot_% ball_%",
    ),
    "mixamo": (
        "Root Hips Spine Spine1 Spine2 Neck Head",
        "Left Right",
        "%Shoulder %Arm %ForeArm %Hand %UpLeg %Leg %Foot %ToeBase",
    ),
    "rigify": (
        "root DEF-spine DEF-spine.001 DEF-spine.002 DEF-spine.003 DEF-spine.004 DEF-spine.006",
        "L R",
        "DEF-shoulder.% DEF-upper_arm.% DEF-forearm.% DEF-hand.% DEF-thigh.% DEF-shin.% DEF-foot.% DEF-toe.%",
    ),
    "biped": (
        "Bip01~Root Bip01~Pelvis Bip01~Spine Bip01~Spine1 Bip01~Spine2 Bip01~Neck Bip01~Head",
        "Bip01~L Bip01~R",
        "%~Clavicle %~UpperArm %~Forearm %~Hand %~Thigh %~Calf %~Foot %~Toe0",
    ),
    "character creator": (
        "RL_BoneRoot CC_Base_Hip CC_Base_Waist CC_Base_Spine01 CC_Base_Spine02 CC_Base_NeckTwist01 CC_Base_Head",
        "CC_Base_L CC_Base_R",
        "%_Clavicle %_Upperarm %_Forearm %_Hand %_Thigh %_Calf %_Foot %_ToeBase",
    ),
    "vroid": (
        "Root J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_UpperChest J_Bip_C_Neck J_Bip_C_Head",
        "J_Bip_L J_Bip_R",
        "%_Shoulder %_UpperArm %_LowerArm %_Hand %_UpperLeg %_LowerLeg %_Foot %_ToeBase",
    ),
    "godot": (
        "Root Hips Spine Chest UpperChest Neck Head",
        "Left Right",
        "%Shoulder %UpperArm %LowerArm %Hand %UpperLeg %LowerLeg %Foot %Toes",
    ),
    "biovision": (
        "Reference Hips Chest Chest2 Chest3 Neck Head",
        "Left Right",
        "%Collar %Shoulder %Elbow %Wrist %Hip %Knee %Ankle %Toe",
    ),
    "acclaim": (
        "world root lowerback upperback thorax lowerneck head",
        "l r",
        "%clavicle %humerus %radius %wrist %femur %tibia %foot %toes",
    ),
    "smpl": (
        "root pelvis spine1 spine2 spine3 neck head",
        "left right",
        "%_collar %_shoulder %_elbow %_wrist %_hip %_knee %_ankle %_foot",
    ),
    "daz": (
        "Genesis8 hip abdomenLower abdomenUpper chestUpper neckLower head",
        "l r",
        "%Collar %ShldrBend %ForearmBend %Hand %ThighBend %Shin %Foot %Toe",
    ),
    "mmd": ("全ての親 腰 上半身 上半身2 上半身3 首 頭", "左 右", "%肩 %腕 %ひじ %手首 %足 %ひざ %足首 %つま先"),
    "mmd tools": (
        "全ての親 腰 上半身 上半身2 上半身3 首 頭",
        "L R",
        "肩.% 腕.% ひじ.% 手首.% 足.% ひざ.% 足首.% つま先.%",
    ),
}


@dataclass(frozen=True)
class Bone:
    name: str
    parent: str  # a key, which stays the same whatever the bones are called
    head: tuple
    tail: tuple | None = None


def person(naming="unreal", prefix=""):
    """Bones by key. The key of a bone that has a role is that role."""
    trunk, sides, limbs = (text.split() for text in NAMINGS[naming])
    bones = {key: Bone(name, *TRUNK[key]) for key, name in zip(TRUNK, trunk, strict=True)}
    for side, word, sign in zip(("left", "right"), sides, (1, -1), strict=True):
        for (key, (parent, (x, y, z))), name in zip(LEFT.items(), [*limbs, "%F1", "%F2", "%F3"], strict=True):
            above = parent if parent in TRUNK else f"{side}_{parent}"
            bones[f"{side}_{key}"] = Bone(name.replace("%", word), above, (sign * x, y, z))
    return {key: replace(bone, name=prefix + bone.name.replace("~", " ")) for key, bone in bones.items()}


def unnamed(bones, seed=0):
    numbers = np.random.default_rng(seed).permutation(len(bones))
    return {key: replace(bone, name=f"Node_{n}") for (key, bone), n in zip(bones.items(), numbers, strict=True)}


def without(bones, *parts):
    """Children of a removed bone go to its parent."""
    gone = {key for key in bones if any(part in key for part in parts)}

    def kept(key):
        return kept(bones[key].parent) if key in gone else key

    return {key: replace(bone, parent=kept(bone.parent)) for key, bone in bones.items() if key not in gone}


def with_twist_bones(bones):
    """One in the middle of each long bone's chain, as Rigify and Daz have."""
    result = dict(bones)
    for key in (f"{side}_{part}" for side in ("left", "right") for part in ("forearm", "hand", "shin", "foot")):
        above = bones[bones[key].parent]
        middle = tuple((np.array(above.head) + bones[key].head) / 2)
        result[f"{key}_twist"] = Bone(f"{above.name}.001", bones[key].parent, middle)
        result[key] = replace(bones[key], parent=f"{key}_twist")
    return result


def moved(bones, **heads):
    return {key: replace(bone, head=heads.get(key, bone.head)) for key, bone in bones.items()}


def build(bones, seed=0, scale=1.0, turn=(1.0, 0, 0, 0), offset=(0, 0, 0), object_at=(0, 0, 0)):
    rng = np.random.default_rng(seed)
    keys = ["", *rng.permutation(list(bones)).tolist()]
    keys = [keys[j] for j in depth_order([-1, *(keys.index(bones[key].parent) for key in keys[1:])])]
    parents = np.array([-1, *(keys.index(bones[key].parent) for key in keys[1:])])

    def placed(points):
        return quaternions.rotate(np.array(turn), np.array(points, float).T * scale) + np.array(offset)[:, None]

    heads = placed([(0, 0, 0), *(bones[key].head for key in keys[1:])])
    tails = placed([(0, 0, 0), *(bones[key].tail or bones[key].head for key in keys[1:])])
    heads[:, 0] = tails[:, 0] = object_at
    rotations = unit(rng.normal(size=(4, len(keys))))
    model = ModelPose(rotations[:, :, None].astype(np.float32), heads[:, :, None].astype(np.float32))
    names = ("", *(bones[key].name for key in keys[1:]))
    own_tails = quaternions.rotate(quaternions.inverse(rotations), tails - heads).astype(np.float32)
    skeleton = Skeleton(names, parents, Pose(model.rotations, model.positions), own_tails)
    return replace(skeleton, rest=to_local(skeleton, model))


def detect(skeleton, clips=(), unit_hint=1.0, **settings):
    return detect_body(skeleton, RigSettings(**settings), lambda: clips, unit_hint)


def roles_of(body):
    return {role: body.skeleton.names[joint] for role, joint in body.humanoid.joints.items()}
