"""Written clips and live poses, measured on Blender's own evaluation."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from aimstride.addon.bridge.actions.curves import assign, clip_range, rig_actions
from aimstride.addon.bridge.reading.clips import read_attachment, read_clip
from aimstride.addon.bridge.rig.armatures import create_armature
from aimstride.addon.bridge.rig.restore import SavedState
from aimstride.addon.bridge.rig.rig import find_armature
from aimstride.addon.bridge.writing.clips import ClipWriter, PoseWriter, write_clip
from aimstride.runtime.errors import AimstrideError
from aimstride.runtime.maths import quaternions
from aimstride.runtime.model.clip import Clip
from tests.blender import rigs
from tests.blender.bridge.checks import data_counts, errors, jostled, opened, verify_clip
from tests.blender.bridge.test_reading import disturb

FRAMES = range(1, 5)


def written(rig, pose, name="Written"):
    action = write_clip(rig, Clip(name, pose, rig.rate))
    assign(rig.object, action)
    return action


def placed(armature):
    armature.parent = bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(armature.parent)
    armature.parent.location, armature.parent.rotation_euler.z, armature.parent.scale = (3, 4, 0), 1.0, (1.1,) * 3
    armature.delta_location, armature.delta_rotation_euler.z = (1, 0, 0), 0.3


def unusual_inheritance(armature):
    armature.data.bones["head"].use_inherit_rotation = False
    armature.data.bones["pelvis"].use_local_location = armature.data.bones["root"].use_local_location = False


SETUPS = {
    "plain": ({}, None),
    "centimetres": ({"units": "object", "object_x": 90, "rotation_mode": "YZX", "roll": 40}, None),
    "scene units": ({"units": "scene", "rotation_mode": "AXIS_ANGLE", "connected": True}, None),
    "odd names": ({"rename": lambda name: name.replace("head", 'he"ad\\頭')}, None),
    "placed": ({}, placed),
    "mirrored": ({}, lambda armature: setattr(armature, "scale", (-1, 1, 1))),
    "sized by its root": ({}, lambda armature: setattr(armature.pose.bones["root"], "scale", (1.2,) * 3)),
    "inheritance": ({"root": (0, 0, 1)}, unusual_inheritance),
}


@pytest.mark.parametrize("setup", SETUPS)
def test_blender_plays_what_was_written(setup):
    variant, change = SETUPS[setup]
    armature = rigs.base_rig(**variant)
    if change:
        change(armature)
    rig = opened(armature)
    pose = jostled(rig)
    pose.positions[:2, 0] += np.arange(4) * 0.3
    pose.rotations[:, 0] = quaternions.multiply(
        quaternions.about(np.eye(3)[2], np.arange(4) * 70.0), pose.rotations[:, 0]
    )
    with SavedState(armature):
        PoseWriter(rig).write(pose.take(2))
        assert max(errors(rig, pose.take(2), [None])) < 0.05
    action = written(rig, pose)
    assert max(errors(rig, pose, FRAMES)) < 0.05
    again = opened(armature)
    assert again.placement == rig.placement
    assert max(errors(again, read_clip(again, action).pose, FRAMES)) < 0.05


def test_a_written_clip_inherits_nothing_from_the_one_before():
    armature = rigs.base_rig()
    before = rigs.walk(armature, travel="object")
    rigs.key(before, armature, "spine_01", "scale", [1, 31], [(1, 1, 1), (2, 2, 2)])
    rigs.key(before, armature, None, "scale", [1, 31], [(1, 1, 1), (3, 3, 3)])
    bpy.context.scene.frame_set(25)
    rig = opened(armature)
    written(rig, rig.body.standing)
    assert max(errors(rig, rig.body.standing, [1])) < 0.05


def test_a_clip_that_stays_put_leaves_the_object_free_to_be_moved():
    rig = opened(rigs.base_rig(units="object", object_x=90))
    assert not rigs.curves_of(written(rig, jostled(rig))).find("location")


def test_names_stay_distinct_and_writing_again_adds_nothing():
    rig = opened(rigs.base_rig())
    names = ["Rig|Walk", "Rig:Walk", "a/b", *("歩" * 90 + suffix for suffix in ("_AO_LU", "_AO_RU"))]
    for seed in range(2):
        pose = jostled(rig, seed=seed)
        actions = [written(rig, pose, name) for name in names]
    assert len(rig_actions(rig.object)) == len(set(actions)) == 5
    assert [action.name for action in actions[:3]] == names[:3]
    assert actions[-1].name.endswith("_AO_RU")
    assert max(errors(rig, pose, FRAMES)) < 0.05


def test_a_clip_at_another_rate_keeps_its_duration():
    rig = opened(rigs.base_rig())
    assert clip_range(write_clip(rig, Clip("Fast", jostled(rig, 21), 60.0), 0), rig.object) == (0, 10)


def test_connected_hips_are_carried_by_their_parent():
    armature = rigs.base_rig(root=(0, 0, rigs.HIP_HEIGHT / 0.3))
    bpy.ops.object.mode_set(mode="EDIT")
    armature.data.edit_bones["pelvis"].use_connect = True
    bpy.ops.object.mode_set(mode="OBJECT")
    rig = opened(armature)
    pose = jostled(rig)
    written(rig, pose)
    assert max(errors(rig, pose, FRAMES, rig.body.skeleton.names[2:])) < 0.05


@pytest.mark.parametrize("state", ["nla", "tweak", "hidden"])
def test_saved_state_puts_everything_back(state):
    armature = rigs.base_rig(rotation_mode="XYZ")
    idle, walk = rigs.idle(armature), rigs.walk(armature, travel="object")
    scene, data = bpy.context.scene, armature.animation_data
    scene.frame_set(9)
    disturb(armature, state, idle)
    armature.pose.bones["head"].rotation_euler.x = 0.4  # not keyed
    scene.tool_settings.use_keyframe_insert_auto = True

    def snapshot():
        bpy.context.view_layer.update()
        bones = [(bone.rotation_mode, bone.location[:], bone.rotation_euler[:]) for bone in armature.pose.bones]
        keys = [len(rigs.curves_of(action)) for action in (idle, walk)]
        return bones, keys, armature.location[:], data.action, data.use_nla, data.use_tweak_mode, scene.frame_current

    before, rig = snapshot(), opened(armature)
    with pytest.raises(ZeroDivisionError), SavedState(armature):
        assign(armature, None)
        data.use_nla = False
        scene.frame_set(20)
        PoseWriter(rig).write(jostled(rig, 1))
        raise ZeroDivisionError
    assert snapshot() == before
    data.use_tweak_mode = False
    assert data.action == walk


def test_an_armature_is_made_from_a_skeleton():
    rig = opened(rigs.base_rig(roll=30, object_x=90))
    made = opened(create_armature("Made", rig.body.skeleton))
    assert max(errors(made, rig.body.skeleton.rest, [None], rig.body.skeleton.names[1:])) < 0.05


ENDS = [f"DEF-{part}.{side}" for part in ("hand", "foot") for side in "LR"]
TRUNK = ["root", "DEF-spine", *(f"DEF-spine.00{number}" for number in range(1, 7)), "DEF-shoulder.L", "DEF-toe.R"]
MIDDLES = ["DEF-forearm.L", "DEF-shin.R"]


def test_rigify_opens_as_its_clean_deforming_skeleton():
    armature = rigs.rigify_human()
    assert find_armature() == armature
    skeleton = opened(armature).body.skeleton
    assert all(name.startswith("DEF-") for name in skeleton.names[2:])
    above = [skeleton.names[joint] for joint in skeleton.ancestors(skeleton.index("DEF-f_index.01.L"))]
    assert above[:2] + above[5:8] == [
        "DEF-palm.01.L",
        "DEF-hand.L",
        "DEF-upper_arm.L",
        "DEF-shoulder.L",
        "DEF-spine.003",
    ]
    assert skeleton.names[skeleton.parents[skeleton.index("DEF-thigh.R")]] == "DEF-spine"


@pytest.mark.parametrize(
    "switches",
    [{}, {"IK_FK": 1.0, "FK_limb_follow": 1.0}, {"pole_vector": True, "IK_parent": 4, "head_follow": 0.3, "size": 1.1}],
    ids=str,
)
def test_rigifys_deforming_bones_take_the_pose(switches):
    armature = rigs.rigify_human()
    for bone in armature.pose.bones:
        for name in switches.keys() & bone.keys():
            bone[name] = switches[name]
    armature.pose.bones["root"].scale = (switches.get("size", 1),) * 3
    armature.pose.bones["chest"].rotation_quaternion = (0.9, 0.3, 0.2, 0)  # left over, and not to show
    armature.update_tag()
    rig = opened(armature)
    pose, counts = jostled(rig), data_counts()
    finger = rig.body.skeleton.index("DEF-f_index.02.L")
    pose.rotations[:, finger] = quaternions.multiply(pose.rotations[:, finger], quaternions.about(np.eye(3)[0], 50.0))
    with SavedState(armature):
        PoseWriter(rig).write(pose.take(1))
        assert max(errors(rig, pose.take(1), [None], ENDS)) < 0.5
    action = written(rig, pose)
    assert not any(name in curve.data_path for curve in rigs.curves_of(action) for name in ("DEF-", "ORG-", "MCH-"))
    assert data_counts() == counts
    millimetres, degrees = errors(rig, pose, FRAMES, ENDS)
    assert millimetres < 0.5 and degrees < 0.05
    millimetres, degrees = errors(rig, pose, FRAMES, [*TRUNK, "DEF-f_index.03.L"])
    assert millimetres < 1 and degrees < 0.2
    assert errors(rig, pose, FRAMES, MIDDLES)[0] < (0.1 if "IK_FK" in switches else 30)


def test_a_switch_keyed_by_one_rigify_clip_does_not_leak_into_another():
    armature = rigs.rigify_human()
    fk = rigs.key(rigs.new_action("FK"), armature, "upper_arm_parent.L", '["IK_FK"]', [1, 2], [1, 1])
    reach = rigs.key_moves(rigs.new_action("Reach"), armature, "hand_ik.L", [1, 2], [(-0.2, -0.2, 0)] * 2)
    rig = opened(armature)
    clean = read_clip(rig, reach)
    rigs.play(armature, fk)
    bpy.context.scene.frame_set(1)
    assert read_clip(rig, reach).pose.rotations == pytest.approx(clean.pose.rotations, abs=1e-5)
    with ClipWriter(rig) as writer:
        found = verify_clip(rig, clean, writer.write(Clip("Copy", clean.pose, rig.rate)))
    assert found.metres[rig.body.skeleton.index("DEF-hand.L")] < 1e-4


def ik_rig(via_machinery=False):
    """A base rig whose left leg reaches for a control, with a pole, and whose head copies another."""
    armature = rigs.base_rig()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    for name, like, parent in (
        ("CTRL_a", "foot_l", "root"),
        ("MCH_a", "foot_l", "CTRL_a"),
        ("CTRL_b", "calf_l", "root"),
        ("CTRL_c", "head", "root"),
    ):
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent, bone.use_deform = bones[like].head, bones[like].tail, bones[parent], False
    bones["CTRL_b"].translate(Vector((0, -0.5, 0)))
    bpy.ops.object.mode_set(mode="OBJECT")
    posed, target = armature.pose.bones, "MCH_a" if via_machinery else "CTRL_a"
    for bone, kind, subtarget in (
        ("calf_l", "IK", target),
        ("foot_l", "COPY_ROTATION", target),
        ("head", "COPY_ROTATION", "CTRL_c"),
    ):
        constraint = posed[bone].constraints.new(kind)
        constraint.target, constraint.subtarget = armature, subtarget
    ik = posed["calf_l"].constraints[0]
    ik.chain_count, ik.pole_target, ik.pole_subtarget, ik.pole_angle = 2, armature, "CTRL_b", -np.pi / 2
    return armature


def test_a_rigs_ik_targets_and_poles_are_moved_for_it():
    rig = opened(ik_rig())
    pose = jostled(rig)
    written(rig, pose)
    millimetres, degrees = errors(rig, pose, FRAMES, ["thigh_l", "calf_l", "foot_l", "ball_l", "head", "hand_r"])
    assert millimetres < 0.5 and degrees < 0.1


def test_a_named_control_carries_its_machinery():
    rig = opened(ik_rig(via_machinery=True), controls={"CTRL_a": "foot_l"})
    pose = jostled(rig)
    written(rig, pose)
    assert max(errors(rig, pose, FRAMES, ["foot_l"])) < 0.5
    assert rig.object.pose.bones["MCH_a"].location.length < 1e-5
    with pytest.raises(AimstrideError, match=r'rig\.controls names "CTRL_z"'):
        opened(rig.object, controls={"CTRL_z": "foot_l"})


def test_a_rig_that_will_not_follow_is_refused_and_nothing_is_written():
    armature = rigs.base_rig()
    limit = armature.pose.bones["spine_02"].constraints.new("LIMIT_ROTATION")
    limit.owner_space, limit.use_limit_x, limit.use_limit_y, limit.use_limit_z = "LOCAL", True, True, True
    rig, counts = opened(armature), data_counts()
    with pytest.raises(AimstrideError, match=r'"Written" cannot be put on "Rig".*"spine_02".*rig\.controls'):
        written(rig, jostled(rig))
    assert not bpy.data.actions
    assert data_counts() == counts


def test_loose_deforming_bones_get_the_hierarchy_of_the_controls_that_they_copy():
    armature = rigs.base_rig(rename=lambda name: f"c_{name}")
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    for control in list(bones):
        bone = bones.new(control.name[2:])
        bone.head, bone.tail, control.use_deform = control.head, control.tail, False
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in [each for each in armature.pose.bones if each.bone.use_deform]:
        copy = bone.constraints.new("COPY_TRANSFORMS")
        copy.target, copy.subtarget = armature, f"c_{bone.name}"
    rig = opened(armature)
    skeleton = rig.body.skeleton
    above = skeleton.ancestors(rig.body.humanoid.joints["left_foot"])[:3]
    assert [skeleton.names[each] for each in above] == ["calf_l", "thigh_l", "pelvis"]
    pose = jostled(rig)
    written(rig, pose)
    assert max(errors(rig, pose, FRAMES, ["pelvis", "foot_l", "hand_r", "head"])) < 0.05


def test_a_gun_on_rigifys_ik_control_is_carried_by_the_hand():
    armature = rigs.rigify_human()
    gun = bpy.data.objects.new("Gun", None)
    gun.parent, gun.parent_type, gun.parent_bone = armature, "BONE", "hand_ik.R"
    rig = opened(armature)
    assert rig.body.skeleton.names[read_attachment(rig, "Gun").joint] == "DEF-hand.R"


def test_a_linked_and_overridden_control_rig_is_read_and_written(tmp_path):
    source = ik_rig()
    bpy.data.libraries.write(str(tmp_path / "rig.blend"), {source})
    bpy.data.batch_remove([source, source.data])
    with bpy.data.libraries.load(str(tmp_path / "rig.blend"), link=True) as (_, wanted):
        wanted.objects = ["Rig"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    wanted.objects[0].override_create(remap_local_usages=True)
    rig, counts = opened(find_armature()), data_counts()
    assert rig.object.override_library
    pose = jostled(rig, 8)
    action = written(rig, pose)
    assert max(errors(rig, pose, FRAMES, ["foot_l", "head"])) < 0.5
    assert max(errors(rig, read_clip(rig, action).pose, FRAMES)) < 0.05
    assert (data_counts(), len(bpy.data.actions)) == (counts, 1)
