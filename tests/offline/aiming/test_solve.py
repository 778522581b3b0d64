"""The solver, the grid's shapes, and the error between its poses."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from aimstride.addon.offline.aiming.base_pose import find_base_aim
from aimstride.addon.offline.aiming.error_map import engine_errors, error_map
from aimstride.addon.offline.aiming.fit import smallest_axes
from aimstride.addon.offline.aiming.layout import grid_axes, grid_codes, pose_codes
from aimstride.addon.offline.aiming.measure import measure, shortfalls
from aimstride.addon.offline.aiming.settings import AimSettings
from aimstride.addon.offline.mannequin.holds import hold_pose
from aimstride.addon.offline.reports.aim_map import aim_map_svg
from aimstride.runtime.errors import AimstrideError
from aimstride.runtime.maths import quaternions
from aimstride.runtime.model.pose import Pose
from tests.mannequin import mannequin_muzzle
from tests.oracles import aim_blending as oracle
from tests.runtime import aimed
from tests.runtime.aimed import BODY, JOINTS, SKELETON, bent, poses_of, solved


def turns(grid):
    return quaternions.angle_between(poses_of(grid).rotations, grid.base.rotations)


def assert_sound(grid):
    poses, base = poses_of(grid), oracle.world(SKELETON, grid.base)
    for column, angles in enumerate(grid.angles.T):
        assert aimed.miss(grid, poses, column, *angles) < 0.1
        assert aimed.grip_gap(grid, poses, column) < 0.005
        world = oracle.world(SKELETON, poses, column)
        for side in ("left", "right"):
            assert abs(world[JOINTS[f"{side}_foot"]] - base[JOINTS[f"{side}_foot"]]).max() < 0.001
            assert aimed.elbow_hinge(poses, column, side) @ aimed.elbow_hinge(grid.base, 0, side) > 0.99
    assert turns(grid).max() <= 80


@pytest.mark.parametrize("seed", range(4))
def test_lopsided_stances_with_crooked_grips(seed):
    random = np.random.default_rng(seed)
    hold, ads = ("rifle", "pistol")[seed % 2], seed > 1
    base = bent(hold_pose(hold, ads), BODY.humanoid.spine[0], (0, 0, 1), random.uniform(-25, 25))
    base = bent(base, BODY.humanoid.spine[1], (1, 0, 0), random.uniform(-12, 12))
    assert_sound(
        solved(
            hold,
            ads,
            bent(base, JOINTS["right_hand"], (0.6, 0, 0.8), random.uniform(-12, 12)),
            grid=("3x3", "5x3")[seed % 3 == 0],
        )
    )


def test_report_20_the_centre_pose_of_a_straight_barrel_is_the_base_pose():
    assert turns(aimed.grid())[:, 4].max() < 0.01


def test_a_head_that_looks_away_is_kept_in_the_centre_pose_and_looks_at_the_aim_in_the_others():
    grid = solved(base=bent(hold_pose("rifle", False), JOINTS["head"], (0, 0, 1), -50))
    poses, standing = poses_of(grid), oracle.world(SKELETON, BODY.standing)[JOINTS["head"]][:3, :3]
    assert turns(grid)[:, 4].max() < 0.01
    for column in (0, 1, 2, 3, 5, 6, 7, 8):
        look = oracle.world(SKELETON, poses, column)[JOINTS["head"]][:3, :3] @ standing.T @ (0, -1, 0)
        assert oracle.degrees_between(look, oracle.direction(*grid.angles[:, column])) < 35


def test_the_turn_is_spread_over_spine_neck_and_arms():
    corner = turns(aimed.grid())[:, -1]
    assert min(corner[[*BODY.humanoid.spine, JOINTS["neck"], JOINTS["head"], JOINTS["right_upper_arm"]]]) > 5
    assert max(corner[list(BODY.humanoid.spine)]) < 40


def test_aiming_adds_no_roll():
    grid = aimed.grid()
    for column, (yaw, _) in enumerate(grid.angles.T):
        carrier = oracle.world(SKELETON, poses_of(grid), column)[grid.muzzle.joint][:3, :3]
        across = carrier @ oracle.world(SKELETON, grid.base)[grid.muzzle.joint][:3, :3].T @ oracle.direction(90, 0)
        assert oracle.degrees_between(across, oracle.direction(yaw + 90, 0)) < 0.1


def test_the_eye_stays_on_the_sight_line():
    grid = aimed.grid(ads=True, grid="5x3")
    gaps = np.array([aimed.eye_gap(grid, poses_of(grid), column) for column in range(len(grid))])
    assert np.linalg.norm(gaps - aimed.eye_gap(grid, grid.base, 0), axis=1).max() < 0.001


@pytest.mark.parametrize(
    ("name", "ads"), [("MM_Idle_ADS", True), ("RifleAds", True), ("ads", True), ("Loads", False), ("HEADSHOT", False)]
)
def test_sights_are_told_by_name(name, ads):
    assert find_base_aim(BODY, hold_pose("rifle"), AimSettings(name), mannequin_muzzle("rifle")).ads == ads


def test_sights_are_told_by_the_eye():
    assert find_base_aim(BODY, hold_pose("rifle", True), AimSettings("Take"), mannequin_muzzle("rifle")).ads


def test_a_base_pose_that_faces_away_is_pointed_out():
    turned = bent(hold_pose("rifle"), JOINTS["hips"], (0, 0, 1), 150)
    assert "away from the rig's facing" in find_base_aim(BODY, turned, AimSettings()).warnings[0]
    assert not find_base_aim(BODY, hold_pose("rifle"), AimSettings()).warnings


def test_report_19_one_hand_leaves_the_other_arm_free():
    grid = solved("pistol", hands="one")
    assert grid.grip is None
    assert turns(grid)[SKELETON.subtree(JOINTS["left_shoulder"])].max() < 0.01


def test_shares_are_each_bones_own_part():
    low, middle, *_ = (SKELETON.names[joint] for joint in BODY.humanoid.spine)
    grid = solved("pistol", grid="3x1", yaw_shares={low: 0.0, middle: 0.4, SKELETON.names[JOINTS["head"]]: 0.1})
    right = turns(grid)[:, 2]
    assert right[[*BODY.humanoid.spine[:2], JOINTS["head"]]] == pytest.approx([0, 36, 9], abs=1)
    assert_sound(grid)


def test_a_fixed_pelvis_stays_even_over_180_degrees():
    assert turns(solved(grid="5x3", pelvis="fixed"))[JOINTS["hips"]].max() < 0.01
    assert turns(solved(grid="3x1", pelvis="free"))[JOINTS["hips"]].max() > 20


def test_report_19_what_is_out_of_reach_keeps_its_limits_and_grip_and_is_reported():
    grid = solved(grid="3x1", joint_limit=15, spine_limit=5)
    poses = poses_of(grid)
    assert turns(grid).max() <= 15.01
    assert turns(grid)[list(BODY.humanoid.spine)].max() <= 5.01
    assert max(aimed.grip_gap(grid, poses, column) for column in range(3)) < 0.005
    left = aimed.miss(grid, poses, 0, -90, 0)
    assert 10 < left < 75
    (phrase,) = shortfalls(measure(BODY, grid, poses), grid_codes(grid), range(3))
    assert f"LC ({left:.1f}°)" in phrase


@pytest.mark.parametrize(
    ("settings", "yaws", "pitches", "codes"),
    [
        ({}, [-90, 0, 90], [-90, 0, 90], "LD CD RD LC CC RC LU CU RU"),
        ({"grid": "1x3", "pitch_min": -60}, [0], [-60, 0, 90], "CD CC CU"),
        ({"grid": "5 X 1", "yaw_min": -30, "yaw_max": 120}, [-30, 0, 40, 80, 120], [0], "LC CC R1C R2C R3C"),
        ({"grid": "4×1"}, [-90, -30, 30, 90], [0], "L2C L1C R1C R2C"),
        ({"grid": "5x3"}, [-180, -90, 0, 90, 180], [-90, 0, 90], "LBD LD CD RD RBD LBC LC CC RC RBC LBU LU CU RU RBU"),
    ],
)
def test_grid_shapes(settings, yaws, pitches, codes):
    axes = grid_axes(AimSettings(**settings))
    assert [axis.tolist() for axis in axes] == [yaws, pitches]
    assert " ".join(pose_codes(*axes)) == codes


@pytest.mark.parametrize(
    "settings", [{"grid": "1x1"}, {"grid": "0x3"}, {"grid": "3x34"}, {"grid": "3"}, {"yaw_min": 95}, {"pitch_max": 91}]
)
def test_impossible_grids_are_refused(settings):
    with pytest.raises(AimstrideError):
        AimSettings(**settings)


@pytest.mark.parametrize(("size", "bilinear", "triangulated"), [("3x3", 1.3, 14.0), ("5x5", 0.2, 4.2)])
def test_mesh_space_errors_are_those_of_an_ideal_rigid_gun(size, bilinear, triangulated):
    errors = engine_errors(SKELETON, aimed.grid(grid=size))
    assert (errors["unreal_grid"].worst, errors["unreal"].worst) == pytest.approx((bilinear, triangulated), abs=0.05)


@pytest.mark.parametrize(("blending", "diagonals"), [("bilinear", [None]), ("triangulated", ["rising", "falling"])])
def test_local_space_errors_are_those_of_blending_local_rotations(blending, diagonals):
    grid = aimed.grid(ads=True, grid="5x3")
    errors, poses, random = error_map(SKELETON, grid, blending, "local"), poses_of(grid), np.random.default_rng(1)
    for row, column in random.integers(0, errors.errors.shape, (12, 2)):
        angles, misses = (errors.yaws[column], errors.pitches[row]), []
        for diagonal in diagonals:
            blend = oracle.local_blend(poses.rotations, oracle.cell_weights(grid.yaws, grid.pitches, *angles, diagonal))
            misses.append(aimed.miss(grid, Pose(blend[:, :, None], grid.base.positions), 0, *angles))
        assert errors.errors[row, column] == pytest.approx(max(misses), abs=0.01)


def test_report_20_a_lean_skews_a_local_additive_and_not_a_mesh_space_one():
    grid = aimed.grid(grid="1x3", pitch_min=-60, pitch_max=60)
    leaning = bent(grid.base, JOINTS["hips"], (0, 1, 0), 20)  # sideways, so the level barrel still points ahead
    assert error_map(SKELETON, grid, "bilinear", "mesh", leaning).errors[-1, 0] < 0.01
    assert error_map(SKELETON, grid, "bilinear", "local", leaning).errors[-1, 0] == pytest.approx(17.3, abs=0.1)


@pytest.mark.parametrize(("engine", "goal"), [("unreal", 15), ("unreal", 8), ("unreal_grid", 0.5), ("unity", 4)])
def test_max_error_picks_the_smallest_grid(engine, goal):
    settings, base = AimSettings(engine=engine, hands="two"), hold_pose("pistol", True)
    base_aim = find_base_aim(BODY, base, settings, mannequin_muzzle("pistol"))
    size = tuple(map(len, smallest_axes(BODY, base, settings, base_aim, goal)))

    def worst(columns, rows):
        grid = aimed.grid("pistol", True, grid=f"{columns}x{rows}", yaw_min=-90, yaw_max=90)
        return engine_errors(SKELETON, grid)[engine].worst

    assert worst(*size) <= goal
    smaller = [(columns, rows) for columns in (3, 5, 7) for rows in (3, 5, 7) if columns * rows < size[0] * size[1]]
    assert all(worst(*each) > goal for each in smaller)


def test_the_picture_gives_each_engines_figures_and_keeps_a_name_as_text():
    name = '<script>"&\x07'
    root = ElementTree.fromstring(aim_map_svg(SKELETON, aimed.grid(), name))
    text = " ".join(root.itertext())
    assert all(each in text for each in (name[:-1], "Unreal", "Godot", "Unity", "triangulated, mesh: worst 14.0°"))
    assert not [each for each in root.iter() if each.tag.endswith("script")]


def test_a_grid_checks_itself():
    with pytest.raises(ValueError, match="must rise"):
        replace(aimed.grid(), yaws=np.array([90.0, 0, -90]))
