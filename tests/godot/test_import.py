"""An export in an empty project, with no setting touched, against Blender's own evaluation."""

import re
from dataclasses import replace
from itertools import product

import bpy
import numpy as np
import pytest

from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import find_armature, open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe, write_recipe
from aimstride.addon.offline.aiming.settings import AimSettings
from tests.blender import rigs
from tests.blender.exporting import add_box, add_skin, lopsided
from tests.godot.project import points

MILLIMETRE = 0.001


def blender_places(armature, clip, frames, bones):
    """`(frames, bones, 3)`, with NaN for a bone that the export added. Godot has `_` for `:` and `/` in a name."""
    rigs.reset_pose(armature)
    rigs.play(armature, bpy.data.actions[clip])
    armature.animation_data.use_nla = False
    places = []
    for frame in frames:
        heads = {
            re.sub("[:/]", "_", name): each.translation for name, each in rigs.world_matrices(armature, frame).items()
        }
        places.append([heads.get(bone, [np.nan] * 3) for bone in bones])
    assert np.isnan(places[0]).any(axis=1).sum() <= 1
    return np.array(places)


def every_frame(takes):
    return [
        [take["name"], (np.arange(round(take["duration"] * take["rate"]) + 1) / take["rate"]).tolist()]
        for take in takes
    ]


def worst_bone(armature, takes, found, place=lambda points: points):
    gaps = []
    for take, poses in zip(takes, found["poses"], strict=True):
        first, last = bpy.data.actions[take["clip"]].frame_range
        wanted = blender_places(armature, take["clip"], np.minimum(first + np.arange(len(poses)), last), found["bones"])
        gaps.append(np.nanmax(np.linalg.norm(points(poses) - place(wanted), axis=-1)))
    return max(gaps)


def turn_right(rig, action, bone):
    return rigs.key_turns(action, rig, bone, range(1, 32), np.linspace(0, -90, 31))


@pytest.mark.slow
def test_an_export_plays_as_in_blender(project):
    bpy.context.scene.render.fps = 24
    rig = rigs.base_rig(roll=30, rename=lambda bone: "mixamorig:Head" if bone == "head" else bone)
    add_skin(rig)
    add_box("Shadow_col", (0.3, -0.2, 0.1), (0.1, 0.1, 0.1), rig, "root")
    rig["DisableLHandIK"] = 0.0
    rigs.key(lopsided(rig, rigs.walk(rig, "Jump_Start")), rig, None, '["DisableLHandIK"]', [1, 31], [0, 1])
    turn_right(rig, rigs.walk(rig, "Veer"), "root")
    for name in ("Jump_Start_Loop", "Walk.001", "Walk_001", 'Rig|a/b:c@"d%,[e]'):
        rigs.walk(rig, name)
    lopsided(rig, rigs.new_action("Cycle_Weapon")).pose_markers.new("MagOut").frame = 13
    short = rigs.walk(rig, "LacksItsLastFrame")
    short.use_frame_range, short.frame_start, short.frame_end = True, 1, 30
    takes = project.add(rig)["takes"]
    found = project.ask(
        poses=every_frame(takes),
        node_place=[["Jump_Start", 15 / 24, "Shadow_col"]],
        curves=[["Jump_Start", 15 / 24], ["Cycle_Weapon", 0.5]],
        markers=[["Cycle_Weapon"]],
        root_motion=[["Veer", "root", 1 / 24, 20]],
    )
    assert found["loops"] == {take["name"]: take["loop"] for take in takes}
    assert [found["loops"][name] for name in ("Jump_Start_Loop", "LacksItsLastFrame", "Cycle_Weapon")] == [1, 1, 0]
    assert worst_bone(rig, takes, found) < MILLIMETRE / 10
    assert points(found["node_place"][0]) == pytest.approx([0.3, -1.2, 0.1], abs=MILLIMETRE)
    assert [each["DisableLHandIK"] for each in found["curves"]] == pytest.approx([0.5, 0], abs=1e-4)
    assert found["markers"][0]["MagOut_0"] == pytest.approx(0.5)

    (moved,) = found["root_motion"]
    assert points(moved["place"]) == pytest.approx([0, -4 / 3, 0], abs=MILLIMETRE)
    assert points([moved["up"], moved["front"]]) == pytest.approx(
        np.array([[0, 0, 1], [-(0.75**0.5), -0.5, 0]]), abs=1e-4
    )
    assert points(moved["bones"]) == pytest.approx(blender_places(rig, "Veer", [21], found["bones"])[0], abs=MILLIMETRE)


@pytest.mark.slow
def test_a_rig_whose_top_bone_is_the_pelvis_has_root_motion(project):
    rig = rigs.base_rig(root=None, object_x=90, units="object")
    lopsided(rig, rigs.walk(rig, "hips", travel="hips"))
    rigs.walk(rig, "object", travel="object")
    turn_right(rig, rigs.new_action("turn"), "pelvis")
    export = project.add(rig)
    clips = ["hips", "turn", "object"]
    found = project.ask(root_motion=[[clip, export["motion_bone"], 1 / 30, 15] for clip in clips])
    for clip, moved in zip(clips, found["root_motion"], strict=True):
        assert points(moved["place"]) == pytest.approx([0, 0 if clip == "turn" else -1, 0], abs=0.02)
        assert points(moved["front"])[0] == pytest.approx(-(0.5**0.5) if clip == "turn" else 0, abs=0.02)
        assert points(moved["up"]) == pytest.approx([0, 0, 1], abs=1e-4)
        assert np.nanmax(abs(points(moved["bones"]) - blender_places(rig, clip, [16], found["bones"]))) < MILLIMETRE


@pytest.mark.slow
def test_exporting_again_follows_the_frame_rate_and_keeps_the_users_import_settings(project):
    rig = rigs.base_rig()
    frames = np.arange(1, 122)
    rigs.key_turns(rigs.new_action("Shake"), rig, "spine_02", frames, 20 * (frames % 2), (1, 0, 0))
    project.add(rig, file_per_clip=True)
    settings = project.folder / "hero@Shake.glb.import"
    settings.write_text(settings.read_text().replace("generate_lods=true", "generate_lods=false"))
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 60, 1.001
    takes = project.add(rig, file_per_clip=True)["takes"]
    assert takes[0]["rate"] == pytest.approx(59.94, abs=0.001)
    assert worst_bone(rig, takes, project.ask("hero@Shake.glb", poses=every_frame(takes))) < MILLIMETRE / 10
    assert "generate_lods=false" in settings.read_text()


@pytest.mark.slow
def test_a_grid_of_any_size_aims(project):
    rig = rigs.base_rig()
    idle = rigs.idle(rig)
    for bone, degrees in (("upperarm_r", 50), ("lowerarm_r", 35)):
        rigs.key_turns(idle, rig, bone, [1], [degrees])
    grids = ["7x7", "9x9", "33x5", "33x1"]
    sets = {grid: AimSettings("Idle", muzzle="hand_r", grid=grid, prefix=f"Aim{grid}") for grid in grids}
    write_recipe(rig, replace(read_recipe(rig), aim=sets))
    blends = project.add(rig)["aim"]
    between = np.random.default_rng(0).uniform(-90, 90, (200, 2))
    angles = [
        np.vstack([list(product(each["yaws"], each["pitches"])), between * [1, len(each["pitches"]) > 1]])
        for each in blends
    ]
    asked = [
        [f"hero_AO_{blend['name']}.tres", blend["reference"], "hand_r", each.tolist()]
        for blend, each in zip(blends, angles, strict=True)
    ]
    assert len(asked) == len(grids)
    for each, barrels in zip(angles, project.ask(aim=asked)["aim"], strict=True):
        yaw, pitch = np.radians(each.T)
        wanted = np.array([-np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch)]).T
        misses = np.degrees(np.linalg.norm(points(barrels) - wanted, axis=1))
        assert misses[: -len(between)].max() < 0.1
        assert misses.max() < 3


@pytest.mark.slow
@pytest.mark.parametrize("file", ["quaternius_ual/AnimationLibrary_Godot_Standard.gltf", "pab_locomotions.fbx"])
def test_real_characters_play_as_in_blender(project, data, file):
    open_input(data / "rigs" / file)
    armature = find_armature()
    to_character = open_rig(armature, read_recipe(armature).rig).placement.points_to_character
    takes = project.add(armature)["takes"]
    found = project.ask(poses=every_frame(takes))
    assert found["loops"] == {take["name"]: take["loop"] for take in takes}

    def place(places):
        return to_character(places.reshape(-1, 3).T).T.reshape(places.shape)

    assert worst_bone(armature, takes, found, place) < MILLIMETRE
