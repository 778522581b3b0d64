"""Named sets, rebuilding, hand fixes, bad input and the command."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import bpy
import pytest

from aimstride.addon import cli
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import find_armature
from aimstride.addon.bridge.stored.aim import read_aim_record
from aimstride.addon.bridge.stored.recipe import read_recipe, write_recipe
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.services.aim.build import stale_sets
from aimstride.addon.services.bake import listed_clips
from aimstride.runtime.errors import AimstrideError
from tests.blender import aiming, rigs
from tests.blender.aiming import CODES, figures, hold_rifle, miss, seen
from tests.blender.services.aim.test_build import assert_exact, build


@pytest.fixture
def rig():
    rig = rigs.base_rig()
    hold_rifle(rig)
    return rig


def keys():
    return {
        action.name: [(each.data_path, [key.co[:] for key in each.keyframe_points]) for each in rigs.curves_of(action)]
        for action in bpy.data.actions
    }


def nudge(name, frame=1):
    """Change one key of the head, as an animator would."""
    curve = rigs.curves_of(bpy.data.actions[name]).find('pose.bones["head"].rotation_quaternion', index=1)
    curve.keyframe_points.insert(frame, curve.evaluate(frame) + 0.2)


def test_a_second_build_changes_nothing_and_a_hand_fix_survives_until_discarded(rig):
    build(rig)
    solved = keys()
    build(rig)
    assert keys() == solved
    nudge("Hold_AO_LD")
    fixed = keys()
    for _ in range(2):
        assert any("Kept your fixes to LD" in note for note in build(rig, spine_limit=20).notes)
    assert keys()["Hold_AO_LD"] == fixed["Hold_AO_LD"]
    assert keys()["Hold_AO_RD"] != fixed["Hold_AO_RD"]
    build(rig)
    bpy.ops.aimstride.aim_discard_fixes()
    assert keys() == solved


@pytest.mark.parametrize("damage", [{"yaws": [[1, 2]]}, {"frames": {"LD": "one"}}, {"digests": 3}, {"yaws": [2, 1]}])
def test_a_pose_whose_record_is_damaged_counts_as_the_users(rig, damage):
    build(rig, grid="1x2")
    pose = bpy.data.actions["Hold_AO_CD"]
    pose["aimstride_aim"] = json.dumps(json.loads(pose["aimstride_aim"]) | damage)
    assert any(note.endswith("fixes to CD") for note in build(rig, grid="1x2").notes)


def test_a_record_outlives_an_odd_field_that_it_can_do_without_but_a_later_format_is_refused(rig):
    build(rig, grid="1x2")
    pose = bpy.data.actions["Hold_AO_CD"]
    good, table = read_aim_record(pose), json.loads(pose["aimstride_aim"])
    pose["aimstride_aim"] = json.dumps(table | {"summary": None, "unheard_of": 1})
    assert good.summary and read_aim_record(pose) == replace(good, summary=())
    pose["aimstride_aim"] = json.dumps(table | {"format": 2})
    with pytest.raises(AimstrideError, match="newer Aimstride"):
        read_aim_record(pose)


def test_a_set_is_stale_once_its_base_pose_muzzle_or_settings_change(rig):
    def stale(**changes):
        recipe = read_recipe(rig)
        return stale_sets(rig, replace(recipe, aim={"set": replace(recipe.aim["set"], **changes)}))

    build(rig, pitch_min=-33.3, limits={"head": 40})
    nudge("Hold_AO_LD")
    nudge("Hold", frame=9)
    assert not stale()
    assert 'aim set "set" is stale' in stale(grid="5x5")[0]
    bpy.data.objects["Muzzle"].rotation_euler.z += 0.01
    assert stale()
    build(rig)
    assert not stale()
    nudge("Hold")
    assert stale()


def test_an_unused_muzzle_and_an_eye_off_the_sights_are_pointed_out(rig):
    assert '"Muzzle"' in build(rig, muzzle="").warnings[0]
    assert "cm from the barrel's line" in build(rig, stance="ads").warnings[0]


def test_a_smaller_grid_removes_its_old_poses_but_not_edited_ones(rig):
    build(rig)
    nudge("Hold_AO_LD")
    outcome = build(rig, grid="1x3")
    assert set(keys()) == {"Hold", "Hold_AO_CU", "Hold_AO_CC", "Hold_AO_CD", "Hold_AO_LD"}
    assert any('"Hold_AO_LD" is no longer in the set' in note for note in outcome.notes)


def test_an_action_of_the_users_with_a_poses_name_is_used_and_not_replaced(rig):
    rigs.key_turns(rigs.new_action("Hold_AO_RC"), rig, "spine_01", [1], [-80])
    mine = keys()["Hold_AO_RC"]
    assert "as fixed by hand, the barrel misses in RC" in build(rig).warnings[0]
    assert keys()["Hold_AO_RC"] == mine


def test_a_strip_has_the_base_first_and_keeps_a_fixed_frame(rig):
    build(rig, output="strip")
    assert set(keys()) == {"Hold", "Hold_AO"}
    strip = bpy.data.actions["Hold_AO"]
    assert strip not in listed_clips(rig)
    assert miss(seen(rig, strip, 1), 0, 0) == pytest.approx(10, abs=0.1)
    angles = list(zip(strip["aim_yaws"], strip["aim_pitches"], strict=True))
    assert angles[1:4] == [(-90, 90), (0, 90), (90, 90)]
    assert max(miss(seen(rig, strip, frame), *angles[frame - 1]) for frame in range(2, 11)) < 0.1

    nudge("Hold_AO", frame=4)
    fixed = seen(rig, strip, 4)
    for output in ("strip", "strip", "actions"):
        assert any(note.endswith("fixes to RU") for note in build(rig, output=output, spine_limit=20).notes)
    assert aiming.turned(seen(rig, "Hold_AO_RU"), fixed, "head", "root") < 0.1


def test_one_button_builds_every_set_and_a_broken_one_does_not_stop_the_rest(rig):
    rigs.reset_pose(rig)
    rigs.play(rig, None)
    long_name = "構え" * 10
    action, _ = hold_rifle(rig, long_name, raised=0.1)
    sets = {
        "a": AimSettings("Hold", grid="1x3"),
        "gone": AimSettings("Gone"),
        "b": AimSettings(action.name, grid="3x1"),
    }
    write_recipe(rig, replace(read_recipe(rig), aim=sets | {"twin": AimSettings("Hold")}))
    for _ in range(2):
        assert bpy.ops.aimstride.aim() == {"FINISHED"}
    assert sorted(name[-6:] for name in keys() if "_AO_" in name) == [
        f"_AO_{code}" for code in ("CC", "CC", "CD", "CU", "LC", "RC")
    ]
    bpy.ops.aimstride.aim_show_pose(code="CU")
    assert rig.animation_data.action.name == "Hold_AO_CU"
    bpy.ops.aimstride.aim_show_pose()
    assert rig.animation_data.action.name == "Hold"
    assert rig.pose.bones["spine_01"].rotation_quaternion.angle == 0  # which the base pose does not key


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"action": "Hodl"}, 'Did you mean "Hold"'),
        ({"frame": 40}, "has no frame 40"),
        ({"muzzle": "Muzle"}, 'no bone or object "Muzle"'),
        ({"muzzle": "Loose"}, "does not follow"),
        ({"muzzle": "foot_l"}, "does not follow a person's arm or back"),
        ({"muzzle_axis": "-Y"}, r'set muzzle_axis to "\+Y"'),
        ({"hand": "left"}, "follows the right arm"),
        ({"chain": ("spine_01", "nope")}, 'no bone "nope"'),
        ({"chain": ("thigh_l", "head")}, "not a chain"),
        ({"chain": ("neck_01", "head")}, "the end of the chain"),
        ({"yaw_shares": {"calf_l": 0.5}}, "cannot take a share"),
        ({"limits": {"spine_9": 10}}, 'no bone "spine_9"'),
        ({"authored": ("Nope",)}, '"Nope"'),
        ({"max_error": 0.001}, "no grid keeps the error within"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(rig, settings, message):
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Loose", None))
    before = keys(), read_recipe(rig), len(bpy.data.objects)
    with pytest.raises(AimstrideError, match=message):
        build(rig, **settings)
    assert (keys(), read_recipe(rig), len(bpy.data.objects)) == before


def test_report_14_a_rig_that_ignores_its_keys_is_refused(rig):
    target = bpy.data.objects.new("Fixed", None)
    bpy.context.scene.collection.objects.link(target)
    target.rotation_euler = rigs.world_matrices(rig)["hand_r"].to_euler()
    rig.pose.bones["hand_r"].constraints.new("COPY_ROTATION").target = target
    with pytest.raises(AimstrideError, match=r"rig\.controls"):
        build(rig)
    assert set(keys()) == {"Hold"}


def test_the_pictures_leave_the_file_as_it_was(rig, tmp_path):
    build(rig, grid="1x3")
    before = [len(each) for each in (bpy.data.objects, bpy.data.scenes, bpy.data.materials, bpy.data.curves)]
    bpy.ops.aimstride.aim_error_map(filepath=str(tmp_path / "map"))
    bpy.ops.aimstride.aim_sheet(filepath=str(tmp_path / "sheet.png"))
    assert [len(each) for each in (bpy.data.objects, bpy.data.scenes, bpy.data.materials, bpy.data.curves)] == before
    assert rig.animation_data.action.name == "Hold"
    assert ElementTree.parse(tmp_path / "map.svg").getroot().tag.endswith("svg")
    sheet = bpy.data.images.load(str(tmp_path / "sheet.png"))
    assert sheet.size[:] == (300, 900)
    pixels = sheet.pixels[:]
    assert sum(red > 2 * green + 0.2 for red, green in zip(pixels[::4], pixels[1::4], strict=True)) > 20  # the rays


def test_the_command(rig, tmp_path, capfd):
    source, out = tmp_path / "hero.blend", tmp_path / "out"
    bpy.ops.wm.save_as_mainfile(filepath=str(source))
    common = ["aim", str(source), "--action", "Hold", "--out", str(out)]
    for bad in (["--grid", "3by3"], ["--grid", "99x3"], ["--yaw", "40", "-40"], ["--pitch", "-120", "90"]):
        assert cli.main([*common, *bad]) == 2
    assert not out.exists()
    assert cli.main([*common, "--muzzle", "Muzzle", "--max-error", "5"]) == 0
    assert "7x3 poses" in capfd.readouterr().out
    assert (out / "hero.Hold.aim-error.svg").exists()
    assert list(json.loads((out / "hero.aimstride.json").read_text())["aim_grids"]) == ["Hold"]
    bpy.ops.wm.open_mainfile(filepath=str(out / "hero.blend"))
    assert_exact(figures(bpy.data.objects["Rig"], bpy.data.actions["Hold"], poses={"L2U": (-60, 90), "R3C": (90, 0)}))


@pytest.mark.one_blender
def test_quaternius_pistol_poses_fill_a_grid(data):
    open_input(data / "rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")
    rig = find_armature()
    names = replace(aiming.RIGIFY["FK"], head="DEF-head")
    action = bpy.data.actions["Pistol_Aim_Neutral"]
    hand = seen(rig, action, action.frame_range[0])["DEF-hand.R"].translation
    aiming.attach(rig, bpy.data.objects.new("Muzzle", None), "DEF-hand.R", hand, (0, -1, 0))
    outcome = build(rig, action=action.name, authored=("Pistol_Aim_Up", "Pistol_Aim_Down"))
    assert not outcome.warnings
    assert [note[-2:] for note in outcome.notes if "points at" in note] == ["CU", "CD"]
    assert_exact(figures(rig, action, names))


@pytest.mark.one_blender
def test_the_mechs_cannon_poses_fill_a_grid_through_its_tracker(data):
    open_input(data / "rigs/godot_tps_red_robot.blend")
    rig = find_armature()
    own = {"action": "Cannon-N", "muzzle": "CannonAnimRecoil"}
    with pytest.raises(AimstrideError, match="Cannon-TrackTurret, Cannon_TrackElevation"):
        build(rig, **own)
    authored = tuple(f"Cannon-{way}" for way in "UDLR")
    outcome = build(rig, **own, chain=("Cannon-TrackTurret", "Cannon_TrackElevation"), authored=authored)
    assert not outcome.warnings
    assert sorted(note[-2:] for note in outcome.notes if "points at" in note) == ["CD", "CU", "LC", "RC"]
    for code, angles in CODES.items():
        assert miss(seen(rig, f"Cannon-N_AO_{code}"), *angles, "CannonAnimRecoil") < 0.1


def test_each_added_set_takes_the_next_base_pose_and_its_weapons_muzzle():
    rig = rigs.base_rig()
    for name in ("Pistol_Idle", "Rifle_Idle_ADS", "Rifle_Reload", "Rifle_Idle"):
        action, muzzle = hold_rifle(rig, name, blade=0)
        action.use_fake_user = True
    muzzle.name, other = "Rifle_Muzzle", muzzle.copy()
    other.name = "PistolMuzzle"
    bpy.context.scene.collection.objects.link(other)
    seen(rig, action)
    for _ in range(4):
        bpy.ops.aimstride.aim_add_set()
    assert {name: (each.action, each.muzzle, each.prefix) for name, each in read_recipe(rig).aim.items()} == {
        "Rifle_Idle": ("Rifle_Idle", "Rifle_Muzzle", ""),
        "Pistol_Idle": ("Pistol_Idle", "PistolMuzzle", ""),
        "Rifle_Idle_ADS": ("Rifle_Idle_ADS", "Rifle_Muzzle", ""),
        "Rifle_Idle_2": ("Rifle_Idle", "Rifle_Muzzle", "Rifle_Idle_2"),
    }
