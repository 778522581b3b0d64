"""The bake on other people's rigs, takes and force-plate trials. The expected kinds are model-labelled."""

from itertools import pairwise

import bpy
import numpy as np
import pytest

from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import find_armature, open_rig
from aimstride.addon.bridge.stored.bake import read_bake_record
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.bake.slide import step_slides
from aimstride.addon.offline.mapping.settings import RigSettings
from aimstride.addon.offline.recipe import Recipe
from aimstride.addon.offline.takes.tools import split_into_moves
from aimstride.addon.services.bake import baked_clips
from aimstride.addon.services.slots import resolved_slots
from aimstride.runtime.model.clip import Clip
from tests.oracles.force_plates import Score, read_labels

pytestmark = pytest.mark.one_blender

# kind, then a direction or a turn in degrees, then the frame of the zero point
TAKES = {
    "accad_idle_look_around": ("idle", 0, None),
    "accad_walk": ("cycle", 0, None),
    "accad_walk_start": ("start", 0, None),
    "accad_walk_stop": ("stop", 0, 172),
    "accad_walk_backward": ("cycle", 180, None),
    "accad_walk_turn_left90": ("start", 0, None),
    "accad_walk_pivot180": ("pivot", 0, 173),
    "accad_walk_to_crouch": ("stop", 0, 157),
    "accad_sidestep_left": ("other", -90, None),
    "accad_sidestep_right": ("other", 90, None),
    "accad_run": ("cycle", 0, None),
    "accad_run_start": ("start", 0, None),
    "accad_run_stop": ("stop", 0, 81),
    "accad_run_pivot180": ("pivot", 0, 52),
    "accad_run_back_pivot_forward": ("pivot", 180, 83),
    "accad_run_jump_walk": ("jump", 0, None),
    "cmu_12_01_walk": ("cycle", 0, None),
    "cmu_cc_01_01_jump_forward": ("jump", 0, None),
    "cmu_cc_01_01_turn_right180": ("turn", 178, None),
    "cmu_cc_01_01_turn_left180": ("turn", -187, None),
    "cmu_cc_02_03_jog": ("cycle", 0, None),
    "cmu_cc_02_04_jump_up": ("jump", 0, None),
}
PACKS = {
    "quaternius_ual/AnimationLibrary_Godot_Standard.gltf": {
        "Idle_Hipfire": "Idle_Loop",
        "Crouch_Idle": "Crouch_Idle_Loop",
        "Walk_Fwd": "Walk_Loop",
        "Jog_Fwd": "Jog_Fwd_Loop",
        "Crouch_Walk_Fwd": "Crouch_Fwd_Loop",
        "Jump_Start": "Jump_Start",
        "Jump_Fall_Loop": "Jump_Loop",
        "Jump_RecoveryAdditive": "Jump_Land",
        "Sprint_Fwd": "Sprint_Loop",
        "Fire": "Pistol_Shoot",
        "Reload": "Pistol_Reload",
    },
    "kaykit_rogue.glb": {
        "Idle_Hipfire": "Idle",
        "Walk_Fwd": "Walking_A",
        "Walk_Bwd": "Walking_Backwards",
        "Jog_Fwd": "Running_A",
        "Jog_Left": "Running_Strafe_Left",
        "Jog_Right": "Running_Strafe_Right",
        "Jump_Start": "Jump_Start",
        "Jump_Fall_Loop": "Jump_Idle",
        "Jump_Fall_Land": "Jump_Land",
        "Fire": "2H_Ranged_Shoot",
        "Reload": "2H_Ranged_Reload",
    },
    "mesh2motion_human.glb": {"Idle_Hipfire": "Fighting Idle", "Jog_Fwd": "Run Anime"},
    "pab_locomotions.fbx": {"Walk_Fwd": "walk", "Jog_Fwd": "jog"},
    "cesium_man.gltf": {"Walk_Fwd": "Anim_0"},
}

# Besides cycles, and clips with Idle or Loop in their names
ALSO_LOOP = {
    "kaykit_rogue.glb": {"Blocking"},
    "mesh2motion_human.glb": {
        *("Crawl", "Crawl RM", "Dance Body Roll", "Dance Charleston", "Dance Reach Hip", "Defend", "Dizzy"),
        *("Flying Forward", "Flying Forward Super", "Kneeling Tired", "Meditate", "Power Up", "Shivering"),
        *("Sleeping", "Tired Hunched"),
    },
}


def opened(path, **roles):
    open_input(path)
    recipe = Recipe(rig=RigSettings(roles=roles))
    rig = open_rig(find_armature(), recipe.rig)
    return rig, baked_clips(rig, recipe)


def alternate(markers):
    return all(a.name != b.name for a, b in pairwise(markers))


def test_contacts_agree_with_force_plates(data):
    score = Score()
    for path in sorted((data / "gait").glob("*.bvh")):
        (clip,) = opened(path)[1].values()
        assert clip.baked.kind == "cycle"
        score.add(read_labels(path), clip)
    assert score.events > 100
    assert max(score.mean_error("strike"), score.mean_error("off")) <= 0.017
    assert score.missed + score.invented <= score.events / 100


@pytest.mark.parametrize("name", TAKES)
def test_takes_are_told_apart_without_their_names(data, name):
    kind, degrees, zero = TAKES[name]
    rig, clips = opened(data / "mocap" / f"{name}.bvh")
    bake = bake_clip(rig.body, Clip("", clips[name].pose, clips[name].rate)).baked
    assert bake.kind == clips[name].baked.kind == kind
    assert abs(bake.turn - degrees if kind == "turn" else (bake.direction - degrees + 180) % 360 - 180) < 10
    assert zero is None or np.argmax(bake.curves["Distance"] >= 0) + 1 == pytest.approx(zero, abs=10)
    assert kind not in ("start", "cycle", "stop") or (len(bake.markers) > 2 and alternate(bake.markers))


@pytest.mark.parametrize("pack", PACKS)
def test_packs_fill_their_slots_with_cycles_that_loop(data, pack):
    _, clips = opened(data / "rigs" / pack)
    assert resolved_slots(Recipe(), clips)["default"] == PACKS[pack]
    for name, clip in clips.items():
        if clip.baked.kind == "cycle":
            assert (name, clip.baked.loop, sorted(each.name for each in clip.baked.markers)) == (name, True, ["L", "R"])
        else:
            loops = "Idle" in name or "Loop" in name or name in ALSO_LOOP.get(pack, ())
            assert (name, clip.baked.loop) == (name, loops)
    if "pab" in pack:
        assert [clips[name].baked.distance for name in ("walk", "jog", "run")] == pytest.approx(
            [1.43, 2.5, 3.35], abs=0.01
        )


def test_the_fox_steps_once_with_each_named_foot(data):
    _, clips = opened(data / "rigs" / "fox.glb", left_foot="b_LeftFoot01_017", right_foot="b_RightFoot01_021")
    assert [sorted(each.name for each in clips[name].baked.markers) for name in ("Walk", "Run")] == [["L", "R"]] * 2


def test_the_mech_bakes_once_its_feet_are_named(data):
    _, clips = opened(data / "rigs" / "godot_tps_red_robot.blend", left_foot="L-RearFoot", right_foot="R-RearFoot")
    assert clips["TurnLeft-cycle"].baked.curves["RemainingTurnYaw"][0] == pytest.approx(-45, abs=0.1)
    assert clips["Walk-cycle"].baked.kind == "cycle"
    assert clips["Walk-cycle"].baked.contacts


def test_a_diagonal_take_becomes_game_clips(data):
    rig, _ = opened(data / "mocap" / "accad_walk_stop.bvh")
    bpy.ops.aimstride.split_take(clip="accad_walk_stop")
    bpy.ops.aimstride.loop_take(clip="accad_walk_stop")
    kinds = {action.name[16:]: read_bake_record(action).kind for action in bpy.data.actions if action.name[16:]}
    assert kinds == {"Cycle": "cycle", "Stop": "stop", "Idle": "idle", "Loop": "cycle"}
    rig = open_rig(rig.object, read_recipe(rig.object).rig)
    assert rig.placement.facing == 0  # so the copies run along the scene's -Y
    clips = baked_clips(rig, Recipe())
    for piece in (clips["accad_walk_stop_Stop"], clips["accad_walk_stop_Loop"]):
        assert abs(piece.baked.root.positions[0]).max() < 0.1
        assert np.median([step.slide for step in step_slides(rig.body, piece, within_contacts=True)]) < 0.025
    slots = resolved_slots(Recipe(), clips)["default"]
    assert (slots["Walk_Fwd"][16:], slots["Walk_Fwd_Stop"][16:]) == ("Loop", "Stop")


@pytest.mark.parametrize("name", ["accad_run", "accad_run_stop", "accad_run_pivot180"])
def test_a_captured_run_that_is_put_in_place_keeps_its_distance(data, name):
    rig, clips = opened(data / "mocap" / f"{name}.bvh")
    bpy.ops.aimstride.root_motion(clip=name, where="none")
    copy = baked_clips(rig, read_recipe(rig.object))[f"{name}_InPlace"].baked
    assert copy.curves["Distance"] == pytest.approx(clips[name].baked.curves["Distance"], abs=0.005)


def test_crouching_down_is_not_cut_out_as_an_idle(data):
    rig, clips = opened(data / "mocap" / "accad_walk_to_crouch.bvh")
    assert [piece.baked.kind for piece in split_into_moves(rig.body, *clips.values())] == ["cycle", "stop"]
