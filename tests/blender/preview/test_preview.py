"""The preview with no window, and `simulate`, judged on Blender's own evaluation."""

import csv
from dataclasses import replace

import bpy
import numpy as np
import pytest

from aimstride.addon import cli
from aimstride.addon.bridge.rig.rig import open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe, stored
from aimstride.addon.preview import running
from aimstride.addon.preview.footprints import Footprints
from aimstride.addon.preview.hud import slide_labels
from aimstride.addon.preview.session import Session
from aimstride.addon.services.pack.gather import build_pack
from aimstride.runtime import Inputs, Simulation, load_pack, save_pack
from aimstride.runtime.formats.scenario import load_scenario
from aimstride.runtime.posing.kinematics import to_model
from tests.blender import rigs

STANDING = """format = 1
seconds = 3
seed = 4
weapon = "rifle"
at = [{time = 0.5, yaw = 0}, {time = 1.5, yaw = 200, pitch = 30}, {time = 2.2, fire = true}, {time = 2.6, fire = false}]
"""


def start(armature):
    recipe = read_recipe(armature)
    return Session(open_rig(armature, recipe.rig), recipe)


def play(session, *actions, seconds=0.3):
    for action in actions:
        session.controller.press(action)
    for _ in range(round(seconds * 30)):
        session.controller.look(25, 3)
        session.advance(1 / 30)


def file_state(name):
    armature, scene = bpy.data.objects[name], bpy.context.scene
    data = armature.animation_data
    # Blender makes a settings group, empty, as soon as anything looks at it.
    own_properties = set(armature.keys()) - set(armature.bl_rna.properties.keys())
    return (
        [(bone.rotation_mode, np.round(bone.matrix_basis, 6).tolist()) for bone in armature.pose.bones],
        (data.action and data.action.name, data.use_nla, own_properties, np.round(armature.matrix_basis, 6).tolist()),
        (scene.frame_start, scene.frame_current, scene.frame_end),
        {action.name: tuple(action.frame_range) for action in bpy.data.actions},
        {each.name: each.hide_viewport for each in bpy.data.objects},
    )


@pytest.fixture
def walker():
    """Mixed rotation modes, auto-key on, in mid-clip, with an unkeyed edit."""
    armature = rigs.base_rig()
    armature.pose.bones["head"].rotation_mode = "ZXY"
    rigs.idle(armature)
    rigs.play(armature, rigs.walk(armature))
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = True
    bpy.context.scene.frame_set(7)
    armature.pose.bones["head"].rotation_euler.x = 0.3
    yield armature
    if running.current is not None:
        running.current.stop()


@pytest.fixture
def mannequin():
    bpy.ops.aimstride.add_demo_character()
    return bpy.data.objects["Mannequin"]


def test_stopping_leaves_the_file_as_it_was(walker):
    before, session = file_state("Rig"), start(walker)
    play(session, "forward", "fire")
    assert file_state("Rig") != before
    session.stop()
    assert file_state("Rig") == before and running.current is None


def test_an_error_ends_the_preview_and_restores_the_rig(walker):
    before, session = file_state("Rig"), start(walker)
    play(session, "forward")
    session.controller.weapon = "no such weapon"
    with pytest.raises(Exception, match="no such weapon"):
        play(session)
    assert file_state("Rig") == before and running.current is None


def test_saving_in_mid_preview_saves_the_rig_as_it_was(walker, tmp_path):
    before = file_state("Rig")
    play(start(walker), "forward")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rig.blend"))
    play(start(walker), "left")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "rig.blend"))
    assert file_state("Rig") == before and running.current is None


def test_undo_steps_pushed_in_mid_preview_hold_nothing_of_it(walker):
    bpy.ops.ed.undo_push(message="Before")
    before = file_state("Rig")
    play(start(walker), "forward")
    for angle in (70, 60):
        stored(walker).turn.start_angle = angle
        bpy.ops.ed.undo_push(message="An edit in the panel")
    for step, angle in ((bpy.ops.ed.undo, 70), (bpy.ops.ed.redo, 60)):
        step()
        assert file_state("Rig") == before and running.current is None
        assert stored(bpy.data.objects["Rig"]).turn.start_angle == angle


def test_turn_settings_are_live(walker):
    session = start(walker)
    stored(walker).turn.start_angle = 30
    session.read_settings()
    play(session, seconds=0.4)  # 45 degrees
    assert session.controller.simulation.status().turning[0] == 1


def test_slow_motion_pause_and_single_steps(walker):
    controller = start(walker).controller
    controller.settings, first = replace(controller.settings, speed=0.25), controller.simulation.tick
    controller.advance(0.2)
    controller.press("step")
    controller.advance(0.2)
    assert controller.simulation.tick - first == 3 + 1


def test_what_was_played_is_kept_exactly_as_an_action_and_as_a_scenario(mannequin, tmp_path):
    session = start(mannequin)
    play(session, "forward", "fire")
    play(session, "weapon", "ads")
    session.controller.press("step")  # onto a whole frame
    session.show()
    bpy.context.view_layer.update()
    shown = np.array([bone.matrix for bone in mannequin.pose.bones])
    session.stop()

    bpy.ops.aimstride.keep_scenario(filepath=str(tmp_path / "again.toml"))
    for keep in (
        bpy.ops.aimstride.keep_action,
        lambda: bpy.ops.aimstride.simulate(filepath=str(tmp_path / "again.toml")),
    ):
        keep()
        bpy.context.scene.frame_set(bpy.context.scene.frame_end)
        assert np.array([bone.matrix for bone in mannequin.pose.bones]) == pytest.approx(shown, abs=1e-4)
    assert mannequin.animation_data.action.name == "again"


def test_the_sprint_key_sprints_and_so_does_the_scenario_that_keeps_it(walker, tmp_path):
    session = start(walker)
    play(session, "forward", "sprint")
    simulation = session.controller.simulation
    session.stop()
    bpy.ops.aimstride.keep_scenario(filepath=str(tmp_path / "run.toml"))
    again = Simulation(simulation.pack, tick_rate=simulation.tick_rate)
    for inputs in list(load_scenario(tmp_path / "run.toml").inputs(simulation.tick_rate, simulation.tick))[1:]:
        again.step(inputs)
    assert simulation.status().gait == again.status().gait == "Sprint"
    assert again.status().position == pytest.approx(simulation.status().position, abs=1e-4)


def test_a_recording_never_replaces_the_users_action(walker, tmp_path):
    (tmp_path / "Walk.toml").write_text("seconds = 0.2")
    for _ in range(2):
        bpy.ops.aimstride.simulate(filepath=str(tmp_path / "Walk.toml"))
    assert sorted(bpy.data.actions.keys()) == ["Idle", "Walk", "Walk_2"]
    assert tuple(bpy.data.actions["Walk"].frame_range) == (1, 31)


def test_a_saved_pack_plays_the_very_same_poses(mannequin, tmp_path):
    recipe = read_recipe(mannequin)
    pack = build_pack(open_rig(mannequin, recipe.rig), recipe)
    save_pack(tmp_path / "a.aimpack", pack)
    poses = []
    for each in (pack, load_pack(tmp_path / "a.aimpack")):
        simulation = Simulation(each, seed=2)
        simulation.advance(0.7, Inputs(move=(0, 1), yaw=40.0, pitch=-20.0, fire=True))
        poses.append(simulation.pose())
    assert np.array_equal(poses[0].rotations, poses[1].rotations)
    assert np.array_equal(poses[0].positions, poses[1].positions)


@pytest.mark.one_blender
@pytest.mark.slow
def test_simulate_is_on_target_and_the_same_at_30_and_240_hz(mannequin, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hero.blend"))
    (tmp_path / "turn.toml").write_text(STANDING)
    for rate in ("30", "240"):
        arguments = [tmp_path / "hero.blend", "--scenario", tmp_path / "turn.toml", "--out", tmp_path / rate]
        assert cli.main(["simulate", *map(str, arguments), "--rate", rate]) == 0
    for name in ("trace.csv", "shots.csv"):
        assert (tmp_path / "30" / name).read_text() == (tmp_path / "240" / name).read_text()

    rows = list(csv.DictReader((tmp_path / "30" / "trace.csv").read_text().splitlines()))
    assert len(rows) == 91 and {row["turning"] for row in rows} == {"0", "1"}
    assert (rows[-1]["aim_yaw"], rows[-1]["aim_pitch"]) == ("200.000000", "30.000000")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "30" / "hero.blend"))
    assert bpy.data.objects["Mannequin"].animation_data.action.name == "turn"
    for frame, row in enumerate(rows[:66], 1):
        bpy.context.scene.frame_set(frame)
        yaw, pitch = np.radians([float(row["aim_yaw"]), float(row["aim_pitch"])])
        aim = -np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch)
        assert np.degrees(bpy.data.objects["Muzzle"].matrix_world.col[1].xyz.angle(aim)) < 0.1


def test_a_target_dragged_into_the_body_slides_clear_along_the_line_of_sight(walker):
    session = start(walker)
    controller, sight = session.controller, np.array([1.0, 0, 0])
    controller.drag_target(np.array([0.1, -0.2, 1.3]), sight)
    assert controller.target[0] > 1 and controller.target[1:] == pytest.approx([-0.2, 1.3])
    controller.drag_target(np.array([-0.5, -4.0, 1.3]), sight)
    assert controller.target == pytest.approx([-0.5, -4.0, 1.3])
    session.stop()


def test_the_slide_of_the_latest_steps_is_told_in_centimetres():
    rig = rigs.base_rig()
    body = open_rig(rig, read_recipe(rig).rig).body
    footprints, model = Footprints(body), to_model(body.skeleton, body.standing)

    def skid(metres):
        # Both feet lift, land, slide and leave. The moves of landing and leaving are no slide.
        for shift in ((0, 0, 0.5), (-0.1, 0, 0), (0, 0, 0), (metres, 0, 0), (0.2, 0, 0)):
            footprints.follow(replace(model, positions=model.positions + np.reshape(shift, (3, 1, 1))))
        return slide_labels(footprints.recent_slides())

    assert skid(0.05) == ("Slide 5.0 cm", "Worst of 2: 5.0 cm")
    assert [skid(0.004) for _ in range(4)][2:] == [
        ("Slide 0.4 cm", "Worst of 8: 5.0 cm"),
        ("Slide 0.4 cm", "Worst of 8: 0.4 cm"),
    ]
