"""The pose in a level, measured with the level's own rays."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from aimstride.addon.offline.course import Block, demo_course
from aimstride.addon.offline.posing.feet import foot_points
from aimstride.runtime import AimstrideError, Inputs, Simulation, save_pack
from tests.oracles.levels import FLOOR, block_level, ramp, stairs, triangles_of, walk_figures, wall
from tests.runtime.packs import mannequin_pack

LANES = {"flat": [FLOOR], "ramp": ramp(20), "up": stairs(), "down": stairs(down=True), "wall": wall()}
WALKERS = [(lane, walk, start) for lane in LANES for walk in (True, False) for start in (0.0, 0.13)]


def side_by_side():
    blocks = [(block.corners(), 20 * number) for number, lane in enumerate(LANES.values()) for block in lane]
    return block_level([corners.clip([-9, -999, -99], [9, 999, 99]) + np.array([x, 0, 0]) for corners, x in blocks])


def feet_and_hips(simulation):
    body, model = simulation.pack.body, simulation.model_pose()
    feet = np.array([foot_points(body, model, side).swapaxes(0, 1) for side in ("left", "right")])
    return feet, model.positions[:, body.humanoid.joints["hips"]]


@cache
def walked(walkers=tuple(WALKERS)):
    """Feet `(2, 3 points, 3, N, ticks)`, hips `(3, N, ticks)`, and statuses."""
    simulation = Simulation(mannequin_pack(), len(walkers), level=side_by_side())
    simulation.place(position=np.array([(20 * list(LANES).index(lane), start, 0) for lane, _, start in walkers]).T)
    ticks = []
    for _ in range(170):
        ticks.append((*feet_and_hips(simulation), simulation.status()))
        simulation.step(Inputs(move=(0, 1), walk=[walk for _, walk, _ in walkers]))
    feet, hips, statuses = zip(*ticks, strict=True)
    return np.stack(feet, axis=-1), np.stack(hips, axis=-1), statuses


@pytest.mark.parametrize("who", range(4, len(WALKERS)), ids=lambda who: "{} walk={} {}".format(*WALKERS[who]))
def test_feet_keep_to_the_ground_and_the_hips_are_smooth(who):
    feet, hips, statuses = walked()
    found = walk_figures(side_by_side(), feet[..., who, :], feet[:, :, 2, 0, 0], hips[2, who], 60)
    assert {str(now.state[who]) for now in statuses} <= {"idle", "start", "cycle", "stop"}
    assert found["sunk"] <= 0.02 and found["hips"] <= 45 and found["slide"] <= 0.01
    lane, walks, _ = WALKERS[who]
    if lane == "wall":
        landed = np.array([now.feet[1, :, who][now.planted[:, who]].min(initial=0) for now in statuses])
        assert landed.min() > -3
    elif walks:
        assert found["lower hovers"] <= 0.025


def test_going_down_stairs_no_foot_perches_on_an_edge_and_drops_off_it():
    level, count = block_level(stairs(down=True)), 12
    simulation, floors = Simulation(mannequin_pack(), count, level=level), []
    simulation.place(position=np.outer((0, 0.06, 0), np.arange(count)))
    for _ in range(170):
        simulation.step(Inputs(move=(0, 1), walk=True))
        floors.append(np.where(simulation.status().planted, simulation._state.ground.feet.floor, np.nan))
    assert np.nanmin(np.diff(floors, axis=0)) > -0.02


def test_a_character_alone_walks_as_it_does_in_the_crowd():
    who = WALKERS.index(("up", False, 0.13))
    assert walked((WALKERS[who],))[0][..., 0, 60:] == pytest.approx(walked()[0][..., who, 60:], abs=2e-3)


def test_steps_shorten_on_stairs_and_the_camera_takes_them_smoothly():
    statuses = walked()[2][70:]
    flat, up = (WALKERS.index((lane, True, 0.0)) for lane in ("flat", "up"))
    apart = np.max([abs(now.feet[1, 0] - now.feet[1, 1]) for now in statuses[20:]], axis=0)
    assert apart[up] < 0.9 * apart[flat]
    capsule, offset = np.array([(now.position[2, up], now.step_offset[up]) for now in statuses]).T
    assert np.diff(capsule).max() == pytest.approx(0.16) and abs(np.diff(capsule + offset)).max() < 0.025


def test_a_run_at_a_wall_ends_in_a_stop_that_is_predicted_short_of_it():
    statuses, who = walked()[2], WALKERS.index(("wall", False, 0.0))
    predicted = [now.predicted[1, who] for now in statuses if now.predicting[who]]
    assert predicted == pytest.approx([statuses[-1].position[1, who]] * len(predicted), abs=0.01)
    assert len(predicted) > 4 and statuses[-1].state[who] == "idle"


def test_a_foot_over_a_ledge_does_not_drag_the_body_down_but_one_on_a_step_does():
    level = block_level([FLOOR, Block("", (-9, -9, 0), (0, 9, 1)), Block("", (0, 3, 0), (9, 9, 0.8))])
    simulation = Simulation(mannequin_pack(), 3, level=level)
    simulation.place(position=[(-5, -0.01, -0.01), (0, 0, 6), (1, 1, 1)])
    simulation.advance(1.0)
    inland, ledge, step = feet_and_hips(simulation)[1][2]
    assert ledge == pytest.approx(inland, abs=0.02) and step == pytest.approx(inland - 0.2, abs=0.03)


def test_a_landing_begins_near_the_ground_that_is_really_below():
    simulation = Simulation(mannequin_pack(), level=block_level([Block("", (-9, -9, -7), (9, 9, -6))]))
    statuses = [simulation.step() and simulation.status() for _ in range(80)]
    heights = [now.position[2, 0] + 6 for now in statuses if now.state[0] == "fall_land"]
    assert heights and max(heights) < 2 and statuses[-1].state[0] == "idle"


def test_the_muzzle_stays_out_of_a_wall_and_on_the_aim_away_from_it():
    simulation, places = Simulation(mannequin_pack(), 6, level=block_level(wall(0.0))), [0.3, 0.3, 0.45, 0.6, 0.7, 1.2]
    inputs = Inputs(yaw=[0, 35, -35, 0, 0, 0], ads=[0, 1, 0, 1, 0, 1])
    simulation.place(inputs, position=np.array([np.zeros(6), places, np.zeros(6)]))
    simulation.advance(0.3, inputs)
    muzzle, barrel = simulation.muzzle()
    assert muzzle[1].min() > 0 and barrel[:, -1] == pytest.approx([0, -1, 0], abs=1e-3)


def test_a_pistol_keeps_its_aim_nearer_to_a_wall_than_a_rifle_does():
    simulation = Simulation(mannequin_pack(), 2, level=block_level(wall(0.0)))
    inputs = Inputs(weapon=["rifle", "pistol"])
    simulation.place(inputs, position=(0, 5, 0))
    rifle, pistol = 5 - simulation.muzzle()[0][1]
    assert rifle > pistol + 0.05
    simulation.place(inputs, position=(0, pistol + 0.1, 0))
    simulation.advance(0.3, inputs)
    muzzle, barrel = simulation.muzzle()
    assert muzzle[1].min() > 0 and barrel[:, 1] == pytest.approx([0, -1, 0], abs=1e-3)
    assert muzzle[1, 1] == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("by_level", [True, False])
def test_a_game_that_moves_its_own_capsule_gives_the_level_or_the_ground_for_the_feet(by_level):
    grade, level = np.tan(np.radians(20)), block_level(ramp(20, start=0.0))
    simulation, ticks = Simulation(mannequin_pack(), level=level if by_level else None), []
    standing = feet_and_hips(Simulation(mannequin_pack()))[0][:, :, 2, 0]
    for tick in range(70):
        ground = grade * (along := 1 + 1.5 * tick / 60)
        told = {} if by_level else {"ground": ground, "normal": (0, grade, 1)}
        inputs = Inputs(walk=True, position=(0, -along, ground + 0.02), velocity=(0, -1.5, 1.5 * grade), **told)
        simulation.step(inputs) if tick else simulation.place(inputs)
        ticks.append(feet_and_hips(simulation))
        assert simulation.status().state[0] in ("idle", "start", "cycle")
    feet, hips = (np.concatenate(each[20:], axis=-1) for each in zip(*ticks, strict=True))
    found = walk_figures(level, feet, standing, hips[2], 60)
    assert found["sunk"] <= 0.02 and found["lower hovers"] <= 0.025


def test_a_teleport_to_the_floor_above_takes_the_body_along():
    simulation, heights = Simulation(mannequin_pack()), []
    for floor in (0, 0, 5, 5):
        simulation.step(Inputs(position=(0, 0, floor), velocity=(0, 0, 0), ground=floor))
        heights.append(feet_and_hips(simulation)[1][2, 0] - floor)
    assert np.ptp(heights) < 0.01


def test_ground_that_makes_no_sense_is_refused():
    simulation, own = Simulation(mannequin_pack()), {"position": (0, 0, 0), "velocity": (0, 0, 0)}
    for told, message in (({"ground": 1}, "needs Inputs.position"), ({**own, "ground": 0, "normal": (1, 0, 0)}, "up")):
        with pytest.raises(AimstrideError, match=message):
            simulation.step(Inputs(**told))


def test_the_example_server_runs_the_demo_course(tmp_path, capsys):
    trimesh = pytest.importorskip("trimesh")
    pytest.importorskip("embreex")
    vertices, triangles = triangles_of(demo_course())
    x, y, z = (vertices - [10, 0, 0]).T
    trimesh.Trimesh(np.array([x, z, -y]).T, triangles).export(tmp_path / "course.glb")
    save_pack(tmp_path / "a.aimpack", mannequin_pack())
    example = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "level.py"))
    example["main"](tmp_path / "a.aimpack", tmp_path / "course.glb")
    places = np.array([line.split()[3:] for line in capsys.readouterr().out.splitlines()], float)
    assert places[:, 2].max() == pytest.approx(1.28) and places[-1] == pytest.approx([0, -14.7, 0], abs=0.03)
