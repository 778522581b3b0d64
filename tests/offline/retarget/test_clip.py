"""Clips go from the mannequin to bodies that differ from it in one way at a time."""

from dataclasses import replace

import numpy as np
import pytest

from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.mannequin.skeleton import mannequin_body
from aimstride.addon.offline.mapping.fingers import find_fingers
from aimstride.addon.offline.maths.rotations import twist_angle
from aimstride.addon.offline.retarget.clip import copy_pose, retarget_clip
from aimstride.addon.offline.retarget.settings import RetargetSettings
from aimstride.addon.offline.retarget.shape import measure_shape
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.vectors import angle_between, length, unit
from aimstride.runtime.model.clip import Clip
from aimstride.runtime.posing.kinematics import to_local, to_model, turn_joints
from tests.offline.retarget.bodies import at, body_of, clip_of, mannequin_bones, turn_of
from tests.oracles.retargeting import compare
from tests.runtime import people

SOURCE = mannequin_body()
X, Y, Z = np.eye(3).tolist()
T_POSE = [("upperarm_l", Y, -45), ("upperarm_r", Y, 45)]
RELAXED = [
    ("upperarm_l", Y, 35),
    ("upperarm_r", Y, -25),
    ("hand_r", X, 20),
    ("index_02_r", Y, -40),
    ("thumb_01_r", Z, 25),
]
LANKY = {"calf": 1.25, "foot": 1.1, "thigh": 1.5, "ball": 1.2, "spine": 0.9, "lowerarm": 1.1}
SQUAT = {"calf": 0.55, "foot": 0.4, "thigh": 1.7, "upperarm": 1.2}


def loose_feet(bones):
    return bones | {foot: replace(bones[foot], parent="root") for foot in ("foot_l", "foot_r")}


BODIES = {
    "long legs": lambda: body_of(mannequin_bones(T_POSE, LANKY)),
    "short legs, wide hips": lambda: body_of(mannequin_bones(stretch=SQUAT)),
    "high heels": lambda: body_of(mannequin_bones([("foot_l", X, 30), ("foot_r", X, 30)])),
    "no toes, root or shoulders": lambda: body_of(people.without(people.person(), "toe", "root", "shoulder")),
    "one spine bone, no neck": lambda: body_of(people.without(people.person("mixamo"), "spine1", "spine2", "neck")),
    "twist bones in the chains": lambda: body_of(people.with_twist_bones(people.person("rigify"))),
    "feet under the root": lambda: body_of(loose_feet(mannequin_bones(stretch=LANKY))),
    "no names, centimetres, facing +X": lambda: body_of(
        people.unnamed(people.person()), scale=100, turn=(0.5**0.5, 0, 0, 0.5**0.5)
    ),
    "lying down": lambda: body_of(people.person("daz"), turn=(0.5**0.5, -(0.5**0.5), 0, 0)),
}


@pytest.mark.parametrize("name", BODIES)
def test_motion_and_contacts_survive(name):
    body = BODIES[name]()
    for slot in ("Walk_Fwd", "Jog_Left_Stop"):
        clip = clip_of(slot)
        result = retarget_clip(SOURCE, clip, body)
        found = compare(SOURCE, clip, body, result.pose)
        assert found.arms < 5 and found.legs < 7, found
        assert found.added_slide < 0.005 and found.sunk < 0.001 and found.ankle < 0.01, found
        assert found.knee_jerk < 8, found
        before, after = bake_clip(SOURCE, clip).baked, bake_clip(body, result).baked
        assert (after.kind, after.loop, result.frames) == (before.kind, before.loop, clip.frames)
        assert after.distance / before.distance == pytest.approx(body.leg_length / SOURCE.leg_length, rel=0.06)


def test_copying_rotations_alone_would_not_do():
    body, clip = BODIES["short legs, wide hips"](), clip_of("Walk_Fwd")
    found = compare(SOURCE, clip, body, copy_pose(SOURCE, clip.pose, body))
    assert found.added_slide > 0.005 and found.sunk > 0.005


def test_a_loop_ends_exactly_as_it_begins():
    body = BODIES["long legs"]()
    rotations = retarget_clip(SOURCE, clip_of("Jog_Right"), body).pose.rotations
    assert quaternions.angle_between(rotations[..., 0], rotations[..., -1]).max() < 0.05


@pytest.mark.parametrize("rest", [[], T_POSE, RELAXED], ids=["A", "T", "relaxed"])
def test_the_rest_pose_changes_no_joint_down_to_the_fingers(rest):
    body, clip = body_of(mannequin_bones(rest), seed=3), clip_of("Jog_Fwd", "rifle")
    pose = retarget_clip(SOURCE, clip, body).pose
    for name in set(SOURCE.skeleton.names) - {"", "weapon_r"}:
        assert length(at(body, pose, name) - at(SOURCE, clip.pose, name)).max() < 0.002, name


def test_a_source_that_rests_with_its_chest_turned_gives_a_turned_chest():
    source = body_of(mannequin_bones([("spine_02", Z, 30), ("neck_01", Z, -30)]))
    pose = retarget_clip(source, Clip("Pose", source.standing.repeated(3), 30.0), SOURCE).pose
    for name, degrees in (("pelvis", 0), ("spine_03", 30), ("clavicle_l", 30), ("head", 0)):
        assert twist_angle(turn_of(SOURCE, pose, name), np.array(Z))[0] == pytest.approx(degrees, abs=0.5)


def test_fingertips_that_are_curled_at_rest_point_as_the_sources_do():
    tips = [SOURCE.skeleton.index(name) for name in ("index_03_r", "thumb_03_l")]
    rest = SOURCE.skeleton.rest.copy()
    rest.rotations[:, tips] = quaternions.multiply(rest.rotations[:, tips], quaternions.about(np.array(X), 50.0))
    body = replace(SOURCE, skeleton=replace(SOURCE.skeleton, rest=rest), standing=rest)
    clip = clip_of("Jog_Fwd", "rifle")
    ways = [
        quaternions.rotate(to_model(SOURCE.skeleton, pose).rotations[:, tips], np.array(Y))
        for pose in (clip.pose, retarget_clip(SOURCE, clip, body).pose)
    ]
    assert angle_between(*ways).max() < 0.5


def test_fingers_are_found_without_names():
    bones = mannequin_bones(T_POSE)
    nameless = people.unnamed(bones)
    body, key_of = body_of(nameless), {bone.name: key for key, bone in nameless.items()}
    found = {
        finger: [key_of[body.skeleton.names[j]] for j in chain] for finger, chain in find_fingers(body, "left").items()
    }
    names = {"thumb": "thumb", "index": "index", "middle": "middle", "ring": "ring", "little": "pinky"}
    assert found == {finger: [f"{name}_0{n}_l" for n in (1, 2, 3)] for finger, name in names.items()}


def posed(*turns):
    model = to_model(SOURCE.skeleton, SOURCE.standing.astype(float))
    for name, axis, degrees in turns:
        joint = SOURCE.skeleton.index(name)
        turn = quaternions.about(unit(np.array(axis, float)).reshape(3, 1), np.array([degrees], float))
        turn_joints(model, SOURCE.skeleton.subtree(joint), turn, model.positions[:, joint].copy())
    return Clip("Pose", to_local(SOURCE.skeleton, model).repeated(3), 30.0)


@pytest.mark.parametrize("in_chain", [True, False])
def test_a_twist_bone_takes_its_share_and_moves_no_joint(in_chain):
    bones = mannequin_bones()
    elbow, wrist = (np.array(bones[name].head) for name in ("lowerarm_l", "hand_l"))
    bones["twist"] = people.Bone("lowerarm_twist_01_l", "lowerarm_l", tuple(elbow + 0.6 * (wrist - elbow)))
    bones["hand_l"] = replace(bones["hand_l"], parent="twist" if in_chain else "lowerarm_l")
    body, clip = body_of(bones), posed(("hand_l", wrist - elbow, 80))
    pose = retarget_clip(SOURCE, clip, body).pose
    twists = [
        twist_angle(turn_of(body, pose, name), unit(wrist - elbow))[0]
        for name in ("lowerarm_l", "lowerarm_twist_01_l", "hand_l")
    ]
    assert twists == pytest.approx([0, 48, 80], abs=0.5)
    assert length(at(body, pose, "index_03_l") - at(SOURCE, clip.pose, "index_03_l")).max() < 1e-3


def test_unequal_spines_bend_the_chest_and_head_alike():
    body = body_of(people.without(mannequin_bones(), "spine_02", "neck"))
    clip = posed(("spine_01", X, 15), ("spine_02", Z, 25), ("spine_03", Y, -10), ("neck_01", Z, 20), ("head", X, -15))
    pose = retarget_clip(SOURCE, clip, body).pose
    for name in ("spine_03", "head"):
        assert quaternions.angle_between(turn_of(body, pose, name), turn_of(SOURCE, clip.pose, name)).max() < 0.1
    assert 10 < quaternions.angle(turn_of(body, pose, "spine_01"))[0] < 30


def test_bones_with_no_role_rest_and_helpers_follow():
    bones = mannequin_bones(stretch=LANKY)
    bones |= {
        "tail": people.Bone("tail", "pelvis", (0, 0.2, 1)),
        "ik": people.Bone("ik_foot_l", "root", bones["foot_l"].head),
    }
    body = body_of(bones)
    pose, tail = retarget_clip(SOURCE, clip_of("Walk_Fwd"), body).pose, body.skeleton.index("tail")
    assert quaternions.angle_between(pose.rotations[:, tail], body.skeleton.rest.rotations[:, tail]).max() < 0.01
    assert length(at(body, pose, "ik_foot_l") - at(body, pose, "foot_l")).max() < 1e-4


def test_hands_on_one_gun_keep_their_relation():
    body, clip = body_of(mannequin_bones(T_POSE, {"upperarm": 1.5, "calf": 0.9})), clip_of("Jog_Fwd", "rifle")

    def miss(pose):
        gaps = [at(each, own, "hand_l") - at(each, own, "hand_r") for each, own in ((SOURCE, clip.pose), (body, pose))]
        return length(gaps[0] - gaps[1]).max()

    assert miss(retarget_clip(SOURCE, clip, body).pose) < 0.002 < 0.1 < miss(copy_pose(SOURCE, clip.pose, body))


def test_arms_stay_out_of_a_wide_trunk():
    body, clip = body_of(mannequin_bones(T_POSE, {"calf": 0.9})), clip_of("Walk_Fwd")
    radii, middle = np.array([[0.33], [0.25], [0.45]]), np.array([[0], [0], [1.0]])
    skin = middle + radii * unit(np.random.default_rng(0).normal(size=(3, 2000)))
    shape = measure_shape(body, skin, np.full(2000, body.skeleton.index("pelvis")))

    def least(pose):
        undo, rest = quaternions.inverse(turn_of(body, pose, "pelvis")), at(body, body.skeleton.rest, "pelvis")
        points = [at(body, pose, f"{part}_{side}") for part in ("lowerarm", "hand") for side in "lr"]
        own = [rest + quaternions.rotate(undo, point - at(body, pose, "pelvis")) for point in points]
        return min(length((point - middle) / radii).min() for point in own)

    assert least(retarget_clip(SOURCE, clip, body).pose) < 0.85
    assert least(retarget_clip(SOURCE, clip, body, shape).pose) > 0.93


def test_each_offset_does_what_it_says():
    body, clip = BODIES["long legs"](), posed(("upperarm_l", Y, 30), ("upperarm_r", Y, -30))
    plain = retarget_clip(SOURCE, clip, body).pose
    pose = retarget_clip(SOURCE, clip, body, None, RetargetSettings(10.0, 0.2, -0.1)).pose

    def change(name):
        return (at(body, pose, name) - at(body, plain, name))[:, 0]

    assert change("foot_l") == pytest.approx([0.1, 0, 0], abs=1e-3) and change("foot_r")[0] == pytest.approx(
        -0.1, abs=1e-3
    )
    assert change("pelvis")[2] == pytest.approx(-0.1, abs=0.01)
    arms = [at(body, each, "lowerarm_l") - at(body, each, "upperarm_l") for each in (plain, pose)]
    assert angle_between(*arms)[0] == pytest.approx(10, abs=0.5) and change("hand_l")[0] > 0 > change("hand_r")[0]


def test_a_captured_floor_that_is_off_leaves_no_foot_floating_or_sunk():
    body, clip = BODIES["long legs"](), clip_of("Walk_Fwd")
    for height in (0.03, -0.03):
        raised = clip.pose.copy()
        raised.positions[2, 0] += height
        pose = retarget_clip(SOURCE, replace(clip, pose=raised), body).pose
        found = compare(SOURCE, clip, body, pose)
        assert found.ankle < 0.01 and found.sunk < 0.001
