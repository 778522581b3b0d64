import json
from dataclasses import replace

import pytest

from aimstride.addon.bridge.rig.rig import open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.bake.settings import BakeSettings
from aimstride.addon.offline.recipe import Recipe
from aimstride.addon.services.aim.build import build_aim_sets
from aimstride.addon.services.bake import bake_clips
from aimstride.addon.services.pack.gather import build_pack
from aimstride.addon.services.sidecar import write_sidecar
from aimstride.addon.services.work import finish
from aimstride.runtime.formats.sidecar import SCHEMA_PATH, load_sidecar
from tests.blender import rigs


def written(rig, recipe, folder):
    write_sidecar(rig, recipe, folder / "a.json")
    return load_sidecar(folder / "a.json")


def test_it_holds_what_the_contract_lists(tmp_path):
    armature = rigs.base_rig(units="scene")
    rigs.walk(armature)
    rigs.idle(armature)
    recipe = Recipe(bake=BakeSettings(distance_curve="Travel"), aim={"hip": AimSettings("Idle")})
    rig = open_rig(armature, recipe.rig)
    finish(bake_clips(rig, recipe))
    finish(build_aim_sets(rig, recipe))
    sidecar = written(rig, read_recipe(armature), tmp_path)

    assert (sidecar["rig"]["name"], sidecar["rig"]["metres_per_unit"]) == ("Rig", pytest.approx(0.01))
    assert sidecar["rig"]["roles"].items() >= {"hips": "pelvis", "left_foot": "foot_l", "right_hand": "hand_r"}.items()
    walk = sidecar["clips"]["Walk"]
    assert (walk["kind"], walk["duration"], walk["rate"], walk["warnings"]) == ("cycle", 1, 30, [])
    assert (walk["speed"], walk["curves"]["Travel"][-1]) == pytest.approx((2, 2), abs=1e-3)
    assert len(walk["contacts"]) == len(walk["markers"]) == 4
    assert sidecar["clips"]["Idle_AO_LU"]["kind"] == "pose"
    assert {"clip": "Idle_AO_LU", "frame": 0, "yaw": -90, "pitch": 90} in sidecar["aim_grids"]["hip"]["poses"]
    assert sidecar["movement"]["acceleration"] == 20.48
    assert list(sidecar["weapons"]) == ["rifle"]
    pytest.importorskip("jsonschema").validate(sidecar, json.loads(SCHEMA_PATH.read_text()))


def test_it_says_what_is_stale_or_left_out(tmp_path):
    armature = rigs.base_rig()
    walk = rigs.walk(armature)
    rig = open_rig(armature, Recipe().rig)
    finish(bake_clips(rig, Recipe()))
    rigs.key_turns(walk, armature, "head", [1], [20])
    sidecar = written(rig, replace(Recipe(), weapon="gone.toml"), tmp_path)
    assert "edited after this bake" in sidecar["clips"]["Walk"]["warnings"][0]
    assert "gone.toml" in sidecar["warnings"][0]


@pytest.mark.parametrize("baked", [True, False])
def test_its_speeds_are_those_that_play_uses(tmp_path, baked):
    armature = rigs.base_rig()
    rigs.walk(armature, metres=0.8, cycles=1)
    rig = open_rig(armature, Recipe().rig)
    if baked:
        finish(bake_clips(rig, Recipe()))
    played = build_pack(rig, Recipe()).compiled.movement(Recipe().movement).walk_speed
    assert played < 0.9 * Recipe().movement.for_body(rig.body).walk_speed
    assert written(rig, Recipe(), tmp_path)["movement"]["walk_speed"] == pytest.approx(played)
