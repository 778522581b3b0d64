"""The character node in the real Godot, measured on its Skeleton3D."""

import numpy as np
import pytest

from aimstride.addon.offline.maths.rotations import from_matrix
from aimstride.addon.offline.posing.feet import foot_points
from aimstride.runtime import Inputs, Simulation
from aimstride.runtime.maths import angles
from aimstride.runtime.model.pose import ModelPose
from tests.blender.levels import FOOT_OF_RAMP, LIMITS, TOP_OF_RAMP, TRACK, WALL
from tests.godot.game.game import TRACK_SCENE
from tests.oracles.levels import block_level, walk_figures

pytestmark = pytest.mark.slow
AHEAD = {"move": [0, 1]}
LOPSIDED = {
    0: {"move": [0.4, 0.9], "yaw": 35, "pitch": -20},
    40: {"fire": True, "yaw": 60},
    60: {"fire": False, "jump": True, "move": [-1, 0.2]},
    130: {"move": [0, 0], "crouch": True, "weapon": "pistol", "pitch": 30},
}
MAIN_LOOP = """extends SceneTree
func _init():
	var hero = preload("res://hero.tscn").instantiate()
	root.add_child(hero)
	hero.move = Vector2(0, 1)
	await create_timer(2.0).timeout
	print(hero.state)
	quit()
"""


def bone_names(game):
    return [name.replace(":", "_").replace("/", "_") for name in game.pack.body.skeleton.names[1:]]


def assert_as_in_python(game, play, at):
    simulation, now, ticks, shots = Simulation(game.pack), {}, {}, []
    for tick in range(play["tick"][-1]):
        now |= at.get(tick, {})
        fired = simulation.step(Inputs(**now)).shots
        shots += zip(fired.origins.T, fired.directions.T, strict=True)
        ticks[tick + 1] = str(simulation.status().state[0]), simulation.model_pose().positions[:, 1:, 0].T
    states, joints = zip(*(ticks[tick] for tick in play["tick"]), strict=True)
    travels = game.pack.compiled.travel.travels[1:]
    assert play["state"] == list(states)
    assert np.percentile(np.linalg.norm(play["bones"][:, :, 3] - joints, axis=-1)[:, travels], 99) < 0.005
    assert len(shots) > 2 and play["shots"] == pytest.approx(np.array(shots), abs=1e-3)


def test_with_no_floor_it_plays_as_in_python(game):
    (play,) = game.play({"frames": 220, "at": LOPSIDED, "bones": bone_names(game), "nodes": ["Rifle", "Pistol"]})
    assert_as_in_python(game, play, LOPSIDED)
    assert play["shown"][0] == ["Rifle"] and play["shown"][-1] == ["Pistol"]
    assert ["linked", "pistol"] in play["signals"] and ["notice", "equip"] in play["signals"]
    assert ["footstep", True] in play["signals"] and ["footstep", False] in play["signals"]
    assert ["ammo", game.pack.weapons["rifle"].ammo.magazine - len(play["shots"])] in play["signals"]


def test_an_exported_game_has_its_pack_with_no_filter_and_no_plug_in(game):
    if not game.release:
        pytest.skip("needs Godot's Linux release template: set GODOT_TEMPLATE")
    (play,) = game.play({"frames": 100, "at": LOPSIDED, "bones": bone_names(game)}, program=game.release)
    assert_as_in_python(game, play, LOPSIDED)


def test_the_barrel_is_on_the_aim_on_the_run(game):
    aims = [(0, 0, [0, 1]), (130, 40, [1, 0]), (-70, -35, [-0.6, -0.8])]
    starts = [{"yaw": yaw, "pitch": pitch, "move": move} for yaw, pitch, move in aims]
    plays = game.play(*({"frames": 90, "start": start, "nodes": ["Muzzle"]} for start in starts))
    for (yaw, pitch, _), play in zip(aims, plays, strict=True):
        assert play["state"][-1] == "cycle"
        assert np.degrees(np.linalg.norm(play["nodes"][:, 0, 1] - angles.direction(yaw, pitch), axis=1)).max() < 0.1


def track_figures(game):
    """As `tests.blender.levels.track_figures`, on Godot's collision shapes."""
    body, movement = game.pack.body, game.pack.compiled.movement(game.pack.movement)
    there, bones = 6 + round(60 * 2.2 / movement.jog_speed), bone_names(game)
    scripts = [
        {"frames": 48 - 60 * WALL // movement.walk_speed, "at": {6: AHEAD | {"walk": True}}},
        {"frames": 60 - 60 * WALL // movement.jog_speed, "at": {6: AHEAD}},
        {"frames": there + 180, "at": {6: AHEAD, there: {"move": [0, 0]}, there + 30: {"yaw": 90}}},
    ]
    plays = game.play(*(script | {"level": TRACK_SCENE, "bones": bones} for script in scripts))

    def figures(play, last=0):
        frames = np.concatenate([play["bones"][:, :1], play["bones"]], axis=1)  # joint 0 is no bone, and is not read
        model = ModelPose(from_matrix(frames[:, :, :3].T), frames[:, :, 3].T)
        feet = np.array([foot_points(body, model, side).swapaxes(0, 1) for side in ("left", "right")])
        hips = model.positions[2, body.humanoid.joints["hips"], -last:]
        found = walk_figures(block_level(TRACK), feet[..., -last:], feet[:, :, 2, 0], hips, 60)
        return found | {"air": sum(state.startswith(("jump", "fall")) for state in play["state"])}

    walk, jog, standing = figures(plays[0]), figures(plays[1]), figures(plays[2], 10)
    ends = [play["position"][-1, 1] for play in plays]
    assert WALL < min(ends[:2]) <= max(ends[:2]) < WALL + 0.8 and TOP_OF_RAMP < ends[2] < FOOT_OF_RAMP
    worst = {key: max(walk[key], jog[key], standing[key]) for key in ("air", "sunk", "hips", "slide")}
    return worst | {"hover": walk["lower hovers"], "standing hover": standing["either hovers"]}


def test_a_ramp_stairs_and_a_wall_of_godots_own_shapes(game):
    found = track_figures(game)
    assert all(found[key] <= most for key, most in LIMITS.items()), found


@pytest.mark.parametrize("fps", [144, 50])
def test_motion_is_even_at_any_display_rate(game, fps):
    (play,) = game.play({"frames": 3 * fps, "start": AHEAD, "bones": ["root", "calf_l"]}, fps=fps)
    root, knee = play["bones"][-fps:, :, 3].swapaxes(0, 1)
    speed = game.pack.compiled.movement(game.pack.movement).jog_speed
    assert -np.diff(root[:, 1]) * fps == pytest.approx(speed, rel=0.01)
    assert np.linalg.norm(np.diff(knee - root, axis=0), axis=1).min() > 1e-4


def test_the_game_may_move_the_body(game):
    on_track = {"frames": 100, "level": TRACK_SCENE, "bones": ["root"]}
    carried, told, teleported, unsupported = game.play(
        on_track | {"carry": [3, -1, 0]},
        on_track | {"carry": [3, -1, 0], "start": {"moved_by_game": True}},
        on_track | {"at": {20: {"global_position": [9, 2, 5]}}},
        {"frames": 30, "start": {"position": [1, 40, 2]}, "bones": ["root"]},
    )
    for play in (carried, told):
        assert play["state"][-1] == "cycle" and play["position"][-1, 0] == pytest.approx(-5, abs=0.15)
    assert "fall_loop" in teleported["state"] or "fall_land" in teleported["state"]
    for play, place in ((teleported, [-9, 5, 0]), (unsupported, [-1, 2, 40])):
        assert play["position"][-1] == pytest.approx(place, abs=1e-3) == play["bones"][-1, 0, 3]


def test_leaving_the_tree_in_the_middle_of_a_tick_changes_nothing(game):
    script = {"frames": 50, "level": TRACK_SCENE, "start": AHEAD, "bones": ["foot_l"]}
    stays, leaves = game.play(script, script | {"leaves": 45})
    assert leaves["bones"][-1] == pytest.approx(stays["bones"][-1], abs=1e-5)


def test_a_setting_can_change_before_and_during_play(game):
    start = AHEAD | {"movement": {"jog_speed": 2.0}}  # as 0.2.0 stores it
    (play,) = game.play({"frames": 90, "start": start, "at": {45: {"movement/jog_speed": 3.0}}})
    assert -60 * np.diff(play["position"][:, 1])[[40, -1]] == pytest.approx([2, 3], abs=1e-3)


def test_characters_block_each_other_and_are_hit_by_their_hitboxes(game):
    other = {"frames": 90, "level": TRACK_SCENE, "others": [{"name": "Other", "position": [20, 0, -3]}]}
    at_head = {"position": [20, 0, 0], "target": [20, 1.65, -3]}
    blocked, hits, misses = game.play(
        other | {"start": AHEAD | {"position": [20, 0, 0]}},
        other | {"start": at_head | {"ads": True}, "at": {30: {"fire": True}, 31: {"fire": False}}},
        other
        | {
            "start": at_head | {"target": [20.27, 1.8, -3], "ads": True},
            "at": {30: {"fire": True}, 31: {"fire": False}},
        },
    )
    assert np.linalg.norm(blocked["position"] - [-20, -3, 0], axis=1).min() > 0.55
    assert ["hit", "Other", "head"] in hits["signals"]
    assert len(misses["shots"]) == 1 and not any(each[0] == "hit" for each in misses["signals"])


def test_a_modifier_works_on_top_of_the_pose_and_attachments_follow_it(game):
    script = {"frames": 30, "at": {8: {"crouch": True}}, "nodes": ["Eye"], "bones": ["head"]}
    plays = game.play(script, script | {"nods": True})
    # Godot moves attachments after a frame is noted, so the next note has them as they were drawn.
    eye, head = plays[0]["nodes"][5:, 0], plays[0]["bones"][4:-1, 0]
    assert np.ptp(np.einsum("fij,fj->fi", head[:, :3], eye[:, 3] - head[:, 3]), axis=0).max() < 1e-4
    plain, nodding = (play["nodes"][5:, 0, :3] for play in plays)
    assert np.arccos((np.einsum("fij,fij->f", plain, nodding) - 1) / 2) == pytest.approx(0.5, abs=0.01)


def test_far_and_unseen_characters_pose_less_often_and_a_server_on_demand(game):
    script = {"frames": 60, "start": {"move": [1, 0]}, "bones": ["root", "calf_l"]}
    cameras = [script | {"camera": [0, 1, z]} for z in (8, 100, -30)]
    plays = game.play(*cameras, script | {"start": {"move": [1, 0], "posing": 2, "fire": True}})
    knees = [play["bones"][:, 1, 3] - play["bones"][:, 0, 3] for play in plays]
    near, far, behind, server = ((abs(np.diff(knee, axis=0)).max(axis=1) > 1e-5).sum() for knee in knees)
    assert near >= 58 and 8 < far < 20 and 2 < behind < 6 and server == 0
    assert plays[1]["bones"][:, 0, 3] == pytest.approx(plays[1]["position"], abs=1e-4)
    assert plays[3]["shots"][-1, 0, 0] < -2


def test_a_damaged_pack_is_named_in_a_clear_error(game):
    pack = game.top / "hero.aimpack"
    whole = pack.read_bytes()
    try:
        pack.write_bytes(whole[: len(whole) // 2])
        printed = game.run(*game.editor, "hero_course.tscn", "--quit-after", "5", clean=False)
    finally:
        pack.write_bytes(whole)
    assert "res://hero.aimpack: is damaged" in printed and "SCRIPT ERROR" not in printed


def test_a_main_loop_script_can_preload_the_character(game, tmp_path):
    (tmp_path / "loop.gd").write_text(MAIN_LOOP)
    assert "cycle" in game.run(*game.editor, "--fixed-fps", "60", "--script", tmp_path / "loop.gd")
