"""The whole job, from the button and from the command line."""

import json
import shutil
from dataclasses import replace

import bpy
import numpy as np
import pytest

from aimstride.addon import cli
from aimstride.addon.bridge.actions.curves import fcurves, motion_digest
from aimstride.addon.bridge.files import open_input, save_copy
from aimstride.addon.bridge.rig.rig import find_armature
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.bake.settings import ClipSettings
from aimstride.addon.offline.check.settings import CheckSettings
from aimstride.addon.offline.recipe import Recipe
from aimstride.addon.operators.base import JobStatus
from aimstride.addon.services import import_clips
from aimstride.addon.services.demo import write_inputs
from aimstride.addon.services.make.asked import updated
from aimstride.addon.services.make.clips import follow_files
from aimstride.addon.services.output.delivery import KEPT, staging
from aimstride.addon.services.work import finish
from aimstride.runtime import Inputs, Simulation, load_pack
from tests.blender import rigs
from tests.blender.bridge.checks import opened
from tests.blender.making import differences, made, make, outputs


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with staging(folder, "inputs") as delivery:
        write_inputs(delivery)
        delivery.commit()
    return folder / "inputs"


def digests():
    armature = find_armature()
    return {action.name: motion_digest(action, armature) for action in bpy.data.actions}


def changed(before, after):
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def slow_down(take):
    take.write_text(take.read_text().replace("Frame Time: 0.0333333", "Frame Time: 0.0350000"))


def test_the_button_redoes_only_what_is_stale(inputs, tmp_path, monkeypatch):
    clips, out, read = tmp_path / "clips", tmp_path / "out", []
    clips.mkdir()
    for name in ("run.bvh", "run_stop.bvh"):
        shutil.copy(inputs / "clips" / name, clips)
    reader = import_clips.read_clip_file
    monkeypatch.setattr(import_clips, "read_clip_file", lambda rig, path: read.append(path.name) or reader(rig, path))
    armature = rigs.base_rig()
    bpy.ops.aimstride.make(clips=str(clips), engine="runtime", directory=str(out))
    assert not JobStatus.outcome.failures
    first = digests()
    fcurves(bpy.data.actions["MM_Unarmed_Walk_Fwd_Stop"], armature)[0].keyframe_points[0].co.y += 0.01
    edited = digests()

    slow_down(clips / "run_stop.bvh")
    shutil.copy(inputs / "clips" / "walk.bvh", clips)
    bpy.ops.aimstride.make(engine="runtime", directory=str(out))
    assert read[2:4] == ["run_stop.bvh", "walk.bvh"]
    redone = changed(edited, digests())
    assert {name for name in redone if "_Walk_" not in name and "Idle_ADS" not in name} == {"run_stop", "walk"}
    assert "MM_Unarmed_Walk_Fwd_Start" in redone and "MM_Unarmed_Walk_Fwd_Stop" not in redone
    assert "MM_Unarmed_Walk_Fwd" in first and "MM_Unarmed_Walk_Fwd" not in bpy.data.actions
    slots = load_pack(next(out.glob("*.aimpack"))).sets["default"].slots
    assert (slots["Walk_Fwd"], slots["Jog_Fwd"], slots["Jog_Fwd_Stop"]) == ("walk", "run", "run_stop")


def test_a_clip_goes_with_its_file_unless_the_user_has_touched_it(inputs, tmp_path):
    names = ["plain", "keyed", "marked", "renamed", "stacked"]
    paths = [shutil.copy(inputs / "clips" / "run.bvh", tmp_path / f"{name}.bvh") for name in names]
    rig = opened(rigs.base_rig())
    finish(follow_files(rig, [*paths, inputs / "clips" / "run.bvh"], [], ()))
    actions = bpy.data.actions
    fcurves(actions["keyed"], rig.object)[0].keyframe_points[0].co.y += 0.01
    actions["marked"].pose_markers.new("Shout").frame = 3
    actions["renamed"].name = "mine"
    rig.object.animation_data_create().nla_tracks.new().strips.new("Strip", 1, actions["stacked"])
    outcome = finish(follow_files(rig, [], [tmp_path], ()))
    assert set(actions.keys()) == {"keyed", "marked", "mine", "stacked", "run"}
    assert '"plain"' in outcome.headline and '"marked"' in outcome.warnings[0]


def test_a_recipe_key_that_differs_replaces_only_itself():
    old = Recipe(weapon="smg", clips={"Walk": ClipSettings(kind="cycle")}, aim={"gun_hip": AimSettings(grid="3x3")})
    built = {"gun_hip": AimSettings("Hip", grid="3x3")}
    now = replace(old, weapon="burst", aim=built)
    new = Recipe(weapon="smg", check=CheckSettings(slide=0.05))
    assert updated(now, old, new) == replace(new, weapon="burst", aim={"gun_hip": AimSettings("Hip")})


@pytest.mark.parametrize("what", ["clips", "gun"])
def test_a_mistyped_path_is_refused_before_any_work(tmp_path, what):
    rigs.base_rig()
    with pytest.raises(RuntimeError, match=r"absent.*Check the path"):
        bpy.ops.aimstride.make(directory=str(tmp_path / "out"), **{what: str(tmp_path / "absent.glb")})
    assert not bpy.data.actions and not (tmp_path / "out").exists()


def test_the_command_keeps_the_sidecar_that_an_engine_reads(tmp_path):
    bones = {f"s{n}": (f"s{n - 1}" if n else None, (0, n, 0), (0, n + 1, 0)) for n in range(5)}
    rigs.key_turns(rigs.new_action("Slither"), rigs.armature_from("Snake", bones), "s1", [1, 9], [0, 30])
    save_copy(tmp_path / "snake.blend")
    for engine in ("unreal", "unity"):
        outcome = make(tmp_path / "snake.blend", "--engine", engine, "--out", tmp_path / "out")
        sidecar = json.loads((tmp_path / "out" / "snake.aimstride.json").read_text())
        assert (sidecar["export"]["engine"], sidecar["blend"], outcome.failures) == (engine, "snake.blend", [])
    assert [line.split()[0] for line in made(outcome)] == ["Exported"]


@pytest.mark.slow
def test_the_command_makes_a_character_and_goes_on_from_it(inputs, tmp_path, capfd):
    clips, out = shutil.copytree(inputs / "clips", tmp_path / "clips"), tmp_path / "out"
    (clips / "broken.bvh").write_text("not a take")
    guns = ["--gun", inputs / "carbine.glb", "--gun", inputs / "sidearm.glb"]
    arguments = list(
        map(str, ["make", inputs / "hero.glb", *guns, "--clips", clips, "--engine", "godot", "--out", out])
    )

    assert cli.main(arguments) == 1
    said, errors = capfd.readouterr()
    assert "broken.bvh: is not a BVH file" in errors and "warning" not in errors
    assert said.index("1/7 Retarget") < said.index("7/7 Export") < said.index("Made: ") < said.index("Guessed: ")
    assert (out / "project.godot").is_file() and str(inputs) not in (out / "hero.report.html").read_text("utf-8")
    assert set(json.loads((out / "hero.aimstride.json").read_text())["holds"]) == {"carbine", "sidearm"}
    simulation = Simulation(load_pack(out / "hero.aimpack"))
    for _ in range(60):
        simulation.step(Inputs(move=(0, 1), yaw=30))
    assert simulation.status().held_set[0] == "default"
    barrel = np.ravel(simulation.muzzle()[1])
    assert np.degrees(np.arctan2(-barrel[0], -barrel[1])) == pytest.approx(30, abs=0.5)

    # A clip is edited, one is removed and one added; the guns change places, one is replaced, and the recipe has keys.
    slow_down(clips / "run_stop.bvh")
    (clips / "broken.bvh").unlink()
    (clips / "run.bvh").rename(clips / "sprint.bvh")
    (tmp_path / "recipe.toml").write_text('[holds.sidearm]\nhand = "left"\n[movement]\nwalk_speed = 1.2\n')
    shotgun = shutil.copy(inputs / "carbine.glb", tmp_path / "pump_shotgun.glb")
    guns = ["--gun", inputs / "sidearm.glb", "--gun", shotgun, "--recipe", tmp_path / "recipe.toml"]
    arguments = [inputs / "hero.glb", *guns, "--clips", clips, "--engine", "godot", "--out"]
    outcome = make(*arguments, out)
    assert made(outcome)[0].startswith('Imported 2 clips (2 retargeted), skipped 3 unchanged. Removed "run"')
    assert any("Fires as the shotgun preset" in line for line in outcome.notes) and not outcome.failures
    ours = outputs(out, "hero")
    assert not make(*arguments, tmp_path / "fresh").failures
    assert not list(differences(ours, outputs(tmp_path / "fresh", "hero")))
    assert make(*arguments, out).notes == []  # it was up to date

    open_input(out / "hero.blend")
    fcurves(bpy.data.actions["walk"], find_armature())[0].keyframe_points[0].co.y += 0.001
    save_copy(out / "hero.blend")
    edited = digests()["walk"]
    outcome = make(*arguments, out, "--engine", "runtime")
    assert digests()["walk"] == edited and not any("edited after" in line for line in outcome.warnings)
    assert not [line for line in made(outcome) if line.startswith(("Imported", "Posed", "Built"))]
    with staging(out, "hero.make") as delivery:  # as a run that starts over does
        delivery.path("hero.blend").write_bytes(b"afresh")
        assert "was edited" in delivery.commit()[0] and len(list((out / KEPT).glob("*.blend"))) == 2
