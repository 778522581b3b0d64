from dataclasses import replace

import bpy
import numpy as np
import pytest

from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import find_armature, open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.offline.mapping.detect import detect_body
from aimstride.addon.offline.mapping.needs import require_feet, require_legs
from aimstride.addon.offline.mapping.settings import RigSettings
from aimstride.addon.offline.posing.feet import foot_points
from aimstride.addon.services.rig_summary import describe_rig
from aimstride.addon.ui.found_rig import refresh
from aimstride.runtime.errors import AimstrideError
from aimstride.runtime.posing.kinematics import to_model

from .. import rigs

# Hips, left thigh and left foot; then metres a unit and facing, where the file's source states them.
SAMPLES = {
    "rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf": ("DEF-hips DEF-thigh.L DEF-foot.L", 1, 0),
    "rigs/kaykit_rogue.glb": ("hips upperleg.l foot.l", 1, 0),
    "rigs/mesh2motion_human.glb": ("pelvis thigh_l foot_l", 1, 0),
    "rigs/pab_locomotions.fbx": ("Pelvis LeftUpLeg LeftFoot", 1, 0),
    "rigs/pab_arnaud_mesh.fbx": ("Pelvis LeftUpLeg LeftFoot", 1, 0),
    "rigs/godot_platformer_robot.glb": ("hip r-thigh r-foot", 1, 0),
    "rigs/cesium_man.gltf": ("Node_2 Node_7 Node_9", 1, -90),
    "mocap/accad_idle_look_around.bvh": ("Hips LeftUpLeg LeftFoot", 0.01, None),
    "mocap/cmu_12_01_walk.bvh": ("Hips LeftUpLeg LeftFoot", 0.0564, 0),
    "mocap/cmu_cc_02_03_jog.bvh": ("CC_Base_Hip CC_Base_L_Thigh CC_Base_L_Foot", 0.01, None),
    "mocap/cmu_cc_02_04_jump_up.bvh": ("CC_Base_Hip CC_Base_L_Thigh CC_Base_L_Foot", 0.01, None),
    "gait/nimble_sprint_overground.bvh": ("Hips LeftUpLeg LeftFoot", 0.01, None),
}


def bones_of(body, *roles):
    return " ".join(body.skeleton.names[body.humanoid.joints[role]] for role in roles)


def assert_on_the_floor(body):
    standing = to_model(body.skeleton, body.standing)
    left, right = (foot_points(body, standing, side)[..., 0] for side in ("left", "right"))
    assert np.array([left[2, ::2], right[2, ::2]]) == pytest.approx(0, abs=1e-3)
    assert left[0, 1] > right[0, 1]


def test_report_15_a_picked_bone_is_kept_in_the_file(tmp_path):
    armature = rigs.base_rig()
    assert refresh(armature).reasons["left_foot"] == "by its name"
    assert armature.aimstride_roles.left_foot == "foot_l" and read_recipe(armature).rig.roles == {}
    armature.aimstride_roles.left_toe = "ball_l"
    armature.aimstride_roles.left_foot = "ball_l"
    armature.aimstride_roles.head = ""
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rig.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "rig.blend"))

    armature = find_armature()
    assert read_recipe(armature).rig.roles == {"left_foot": "ball_l", "head": "none"}
    found = refresh(armature)
    assert (found.roles["left_foot"], found.reasons["left_foot"], "head" in found.roles) == (
        "ball_l",
        "your choice",
        False,
    )
    bpy.ops.aimstride.guess_role(role="left_foot")
    assert refresh(armature).roles["left_foot"] == armature.aimstride_roles.left_foot == "foot_l"


def test_a_bone_that_is_gone_is_a_warning_in_the_panel():
    armature = rigs.base_rig()
    armature.aimstride_roles.hips = "pelvis"
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    armature.data.edit_bones.remove(armature.data.edit_bones["pelvis"])
    bpy.ops.object.mode_set(mode="OBJECT")
    assert 'no bone "pelvis"' in refresh(armature).warnings[0]


def test_the_panel_objects_to_a_hand_as_a_foot():
    armature = rigs.base_rig()
    armature.aimstride_roles.left_foot = "hand_l"
    assert '.roles.left_foot: "hand_l" is part of the left arm' in refresh(armature).warnings[0]


def test_the_summary_says_what_was_found():
    text = " ".join(describe_rig(open_rig(rigs.base_rig(units="scene"), RigSettings())))
    assert all(part in text for part in ('feet "foot_l" and "foot_r"', "0.01 m", "Faces -Y", "Z = 0"))


@pytest.mark.one_blender
@pytest.mark.parametrize("file", SAMPLES)
@pytest.mark.slow
def test_sample_humanoids_need_no_options_and_no_names(data, file):
    bones, unit, facing = SAMPLES[file]
    open_input(data / file)
    rig = open_rig(find_armature(), RigSettings())
    require_legs(rig.body)
    assert bones_of(rig.body, "hips", "left_thigh", "left_foot") == bones
    assert rig.placement.metres_per_unit == pytest.approx(unit, rel=0.1)
    assert facing in (None, rig.placement.facing)
    assert_on_the_floor(rig.body)

    skeleton = rig.body.skeleton
    nameless = replace(skeleton, names=("", *map(str, range(1, len(skeleton)))))
    guessed, _ = detect_body(nameless, RigSettings(), lambda: [rig.body.standing])
    for role in ("hips", "left_thigh", "right_shin", "left_foot", "right_upper_arm", "left_forearm"):
        assert guessed.humanoid.joints[role] == rig.body.humanoid.joints[role], role


@pytest.mark.one_blender
@pytest.mark.parametrize(
    ("file", "left", "right", "leg"),
    [
        ("fox.glb", "b_LeftFoot01_017", "b_RightFoot01_021", "b_LeftLeg01_015 b_LeftLeg02_016"),
        ("godot_tps_red_robot.blend", "L-RearFoot", "R-RearFoot", "L-Leg L-LowerLeg"),
    ],
)
def test_the_fox_and_the_mech_work_once_their_feet_are_named(data, file, left, right, leg):
    open_input(data / "rigs" / file)
    with pytest.raises(AimstrideError, match=f'left_foot = "{left}" and right_foot = "{right}"'):
        require_feet(open_rig(find_armature(), RigSettings()).body)
    rig = open_rig(find_armature(), RigSettings(roles={"left_foot": left, "right_foot": right}))
    assert bones_of(rig.body, "left_thigh", "left_shin") == leg
    assert (rig.placement.facing, rig.placement.floor) == (0, 0)
    assert_on_the_floor(rig.body)
