"""Blockout, Play, Check and Export all use a rig's aim sets, built or not."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from aimstride.addon.bridge.actions.curves import fingerprint
from aimstride.addon.bridge.rig.rig import open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe, stored, write_recipe
from aimstride.addon.offline.aiming.error_map import ENGINE_BLENDS, error_map
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.operators.check import Last
from aimstride.addon.services.aim.engine_grids import engine_grids
from aimstride.addon.services.pack.gather import build_pack
from aimstride.addon.services.simulate import simulate
from aimstride.addon.services.work import finish
from aimstride.runtime.errors import AimstrideError
from aimstride.runtime.formats.scenario import load_scenario
from aimstride.runtime.posing.kinematics import apply_additive
from tests.blender import aiming, rigs
from tests.blender.aiming import hold_rifle, miss, seen
from tests.blender.services.aim.test_sets import nudge
from tests.blender.services.test_blockout import only, slots_of

SLOTS = ("Idle_Hipfire", "Walk_Fwd", "Walk_Fwd_Stop", "Jog_Left", "Jog_Fwd_Start", "Crouch_Idle", "TurnRight_90")


def declare(rig, **settings):
    aim = {"set": AimSettings(**{"action": "Hold", "muzzle": "Muzzle"} | settings)}
    write_recipe(rig, replace(read_recipe(rig), aim=aim))


def opened(rig):
    recipe = read_recipe(rig)
    return open_rig(rig, recipe.rig), recipe


def gunman(own_clips=True):
    """With a hold pose, and an idle and a walk that know nothing of the gun."""
    rig = rigs.base_rig()
    hold_rifle(rig, crooked=0)[0].use_fake_user = True
    rigs.reset_pose(rig)
    for action in (rigs.idle(rig), rigs.walk(rig, "Walk")) if own_clips else ():
        action.use_fake_user = True
    return rig


def generated(rig):
    return {slot: bpy.data.actions[name] for slot, name in slots_of(rig).items() if name.startswith("MM_")}


def assert_armed(rig, actions):
    base = seen(rig, "Hold")
    for slot, action in actions.items():
        for frame in np.linspace(*action.frame_range, 1 if "Turn" in slot else 4).round().astype(int).tolist():
            world = seen(rig, action, frame)
            assert miss(world, 0, 0) < 3, (slot, frame)
            assert aiming.drift(world, base, "hand_l", "hand_r") < 0.01, (slot, frame)


def play(rig, tmp_path):
    (tmp_path / "look.toml").write_text("format = 1\nseconds = 0.5\n[[at]]\ntime = 0\npitch = 20\n")
    finish(simulate(*opened(rig), load_scenario(tmp_path / "look.toml"), "look"))
    return seen(rig, "look", 14)


@pytest.mark.parametrize("own_clips", [False, True])
def test_blockout_holds_the_weapon_as_the_aim_set_does(monkeypatch, tmp_path, own_clips):
    only(monkeypatch, SLOTS)
    rig = gunman(own_clips)
    declare(rig)
    bpy.ops.aimstride.blockout()
    assert len(generated(rig)) == len(SLOTS) - 2 * own_clips
    assert_armed(rig, generated(rig))
    assert miss(play(rig, tmp_path), 0, 20) < 0.1
    assert set(build_pack(*opened(rig)).grids) == {"set"}


def test_regenerate_keeps_what_was_edited(monkeypatch):
    only(monkeypatch, SLOTS)
    rig = gunman()
    bpy.ops.aimstride.blockout()
    made = generated(rig)
    nudge(made["Jog_Left"].name, 3)
    made["TurnRight_90"].pose_markers.new("Scuff").frame = 4
    rigs.curves_of(made["Walk_Fwd_Stop"]).find('["Distance"]').keyframe_points[1].co.y += 0.05
    kept = [made.pop(slot) for slot in ("Jog_Left", "TurnRight_90", "Walk_Fwd_Stop")]
    kept += [bpy.data.actions[name] for name in ("Idle", "Walk")]
    stored(rig).bake.markers = "lyra"
    bpy.ops.aimstride.bake()
    before = [fingerprint(action, rig) for action in kept], bpy.data.actions.keys()
    declare(rig)
    bpy.ops.aimstride.blockout_regenerate()
    assert ([fingerprint(action, rig) for action in kept], bpy.data.actions.keys()) == before
    assert_armed(rig, made)


def test_a_set_that_is_not_built_is_played_and_a_refused_one_stops(tmp_path):
    rig = gunman()
    declare(rig)
    assert miss(play(rig, tmp_path), 0, 20) < 0.1
    declare(rig, muzzle_axis="-Y")
    for job in (lambda: play(rig, tmp_path), lambda: build_pack(*opened(rig)), bpy.ops.aimstride.blockout):
        with pytest.raises((AimstrideError, RuntimeError), match=r'aim set "set".*muzzle_axis'):
            job()


@pytest.mark.parametrize(("engine", "blend"), [("unreal", "unreal_grid"), ("unity", "unity"), ("godot", "godot")])
def test_an_engine_gets_a_grid_within_two_degrees_that_keeps_the_built_poses(engine, blend):
    rig = gunman(own_clips=False)
    declare(rig)
    bpy.ops.aimstride.aim()
    nudge("Hold_AO_LD")
    built = engine_grids(*opened(rig), [], lambda *_: None)["set"]
    stored(rig).export.engine = engine
    (grid,), skeleton = engine_grids(*opened(rig), []).values(), opened(rig)[0].body.skeleton
    assert len(built) == 9 and (len(grid) == 9) == (engine == "unreal")
    assert error_map(skeleton, grid, *ENGINE_BLENDS[blend]).worst < 2
    shipped = apply_additive(skeleton, grid.base, grid.additive).take([grid.clips.index(each) for each in built.clips])
    assert shipped.rotations == pytest.approx(apply_additive(skeleton, built.base, built.additive).rotations, abs=1e-5)


def test_check_judges_a_chosen_grid_as_the_chosen_engine_blends_it():
    rig = gunman(own_clips=False)
    for grid, engine, expected in (
        ("3x3", "unreal", []),
        ("3x3", "runtime", []),
        ("3x3", "godot", [True]),
        ("auto", "godot", []),
    ):
        declare(rig, grid=grid)
        stored(rig).export.engine = engine
        bpy.ops.aimstride.check()
        assert ["in Godot" in each.problem for each in Last.checked.findings if each.rule == "aim-error"] == expected


def test_check_states_the_speed_that_play_uses():
    rig = rigs.base_rig()
    rigs.walk(rig, "Jog")
    pack = build_pack(*opened(rig))
    played = pack.compiled.movement(pack.movement).jog_speed
    bpy.ops.aimstride.check()
    (finding,) = (each for each in Last.checked.findings if each.rule == "clip-speed")
    assert played == pytest.approx(3.0, abs=0.05) and f"the game at {played:.2f} m/s" in finding.problem


@pytest.mark.slow
def test_the_untouched_demo_has_no_finding():
    bpy.ops.aimstride.demo()
    bpy.ops.aimstride.check()
    assert Last.checked.findings == []
