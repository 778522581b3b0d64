"""Playing aim grids."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aimstride.addon.offline.aiming.error_map import error_map
from aimstride.addon.offline.mannequin.holds import hold_pose
from aimstride.runtime.compile.aim import aim_tables
from aimstride.runtime.maths import packing, quaternions
from aimstride.runtime.maths.vectors import unit
from aimstride.runtime.model.pose import AdditivePose
from aimstride.runtime.posing.aim.offset import Aimer
from aimstride.runtime.posing.aim.weights import axis_weights
from aimstride.runtime.posing.fabrik import fabrik
from aimstride.runtime.posing.kinematics import apply_additive
from aimstride.runtime.posing.sample import blend
from aimstride.runtime.posing.two_bone import reach
from tests.oracles import aim_blending as oracle
from tests.runtime import aimed
from tests.runtime.aimed import BODY, JOINTS, SKELETON, bent

COUNT = 24
EVERYONE = np.ones((1, COUNT), np.float32)


def angles(widest=90):
    return np.random.default_rng(3).uniform([[-widest], [-90]], [[widest], [90]], (2, COUNT))


def swaying(base):
    """Hips, chest and support arm all move, as in a run."""
    pose, random = base.repeated(COUNT), np.random.default_rng(4)
    for joint, axis in ((BODY.humanoid.spine[0], (0, 0, 1)), (BODY.humanoid.spine[-1], (1, 0, 0))):
        pose = bent(pose, joint, axis, random.uniform(-12, 12, COUNT))
    return bent(pose, JOINTS["left_upper_arm"], (0, 1, 0), random.uniform(-10, 10, COUNT))


def played(aimer, pose, mix, yaw, pitch, correction=1.0, hold=True):
    pose = pose.copy()
    model = aimer.apply(pose, mix, yaw, pitch, correction)
    if hold:
        aimer.hold(model, mix)
    aimer.joints.write(model, pose)
    return pose


@given(st.floats(-200, 200), st.floats(-100, 100), st.booleans())
def test_weights_are_those_of_the_cell(yaw, pitch, triangulated):
    grid = aimed.grid(ads=True, grid="5x3")
    got = axis_weights(
        grid.yaws, grid.pitches, *np.array([[yaw], [pitch]]), "triangulated" if triangulated else "bilinear"
    )[:, 0]
    diagonal = ("rising" if (yaw > 0) == (pitch > 0) else "falling") if triangulated else None
    wanted = oracle.cell_weights(grid.yaws, grid.pitches, yaw, pitch, diagonal)
    assert got == pytest.approx([wanted.get(pose, 0) for pose in range(len(grid))], abs=1e-5)


@pytest.mark.parametrize("blending", ["bilinear", "triangulated"])
@pytest.mark.parametrize(("size", "widest"), [("3x3", 120), ("5x3", 180), ("1x3", 60)])
def test_the_barrel_and_the_grip_are_exact_between_poses_over_a_moving_body(blending, size, widest):
    grid, (yaw, pitch) = aimed.grid(grid=size), angles(widest)
    under = swaying(grid.base)
    pose = played(Aimer(aim_tables(BODY, [grid]), blending), under, EVERYONE, yaw, pitch)
    for column in range(COUNT):
        assert aimed.miss(grid, pose, column, yaw[column], pitch[column]) < 0.01
        assert aimed.grip_gap(grid, pose, column) < 0.001
        feet = [oracle.world(SKELETON, each, column)[JOINTS["left_foot"]] for each in (pose, under)]
        assert abs(feet[0] - feet[1]).max() < 0.003


def test_report_20_without_correction_it_is_the_plain_mesh_space_additive():
    grid, (yaw, pitch) = aimed.grid(), angles()
    yaw[:2], pitch[:2] = (0, 45), (0, 45)
    under, aimer = swaying(grid.base), Aimer(aim_tables(BODY, [grid]), "triangulated")
    weights = axis_weights(grid.yaws, grid.pitches, yaw, pitch, "triangulated")
    additive = AdditivePose(unit(grid.additive.rotations @ weights), grid.additive.positions @ weights)
    pose = played(aimer, under, EVERYONE, yaw, pitch, 0.0, hold=False)
    assert quaternions.angle_between(pose.rotations, apply_additive(SKELETON, under, additive).rotations).max() < 0.02
    assert quaternions.angle_between(pose.rotations, under.rotations)[:, 0].max() < 0.02
    still = played(aimer, grid.base.repeated(COUNT), EVERYONE, yaw, pitch, 0.0)
    assert aimed.miss(grid, still, 1, 45, 45) == pytest.approx(14, abs=0.3)


def test_report_20_a_local_space_additive_over_a_lean_misses_as_the_error_map_says():
    grid = aimed.grid()
    under = bent(grid.base, BODY.humanoid.spine[0], (1, 0, 0), 20)
    under = bent(under, JOINTS["right_hand"], (1, 0, 0), -20)
    aimer, mapped = (
        Aimer(aim_tables(BODY, [grid]), space="local"),
        error_map(SKELETON, grid, "bilinear", "local", under),
    )
    yaw, pitch = mapped.worst_at
    shown, corrected = (played(aimer, under, EVERYONE[:, :1], *np.array([[yaw], [pitch]]), each) for each in (0, 1))
    assert aimed.miss(grid, shown, 0, yaw, pitch) == pytest.approx(mapped.worst, abs=0.01) and mapped.worst > 8
    assert aimed.miss(grid, corrected, 0, yaw, pitch) < 0.01


def test_the_eye_stays_on_the_sight_line_between_poses():
    grid, (yaw, pitch) = aimed.grid(ads=True), angles()
    aimer, pose = Aimer(aim_tables(BODY, [grid])), grid.base.repeated(COUNT)
    model = aimer.apply(pose, EVERYONE, yaw, pitch)
    aimer.sight(model, EVERYONE)
    aimer.hold(model, EVERYONE)
    aimer.joints.write(model, pose)
    for column in range(COUNT):
        assert np.linalg.norm(aimed.eye_gap(grid, pose, column) - aimed.eye_gap(grid, grid.base, 0)) < 0.001
        assert aimed.miss(grid, pose, column, yaw[column], pitch[column]) < 0.01


def test_a_point_is_hit_with_parallax():
    grid, random = aimed.grid(), np.random.default_rng(5)
    aims = angles(80).T * [1, 0.7]
    points = np.transpose([oracle.direction(*each) for each in aims]) * random.uniform(1.5, 30, COUNT)
    points[2] += 1.3
    aimer, pose = Aimer(aim_tables(BODY, [grid])), swaying(grid.base)
    model = aimer.apply(pose, EVERYONE, *aims.T)
    aimer.point_at(model, EVERYONE, points)
    aimer.hold(model, EVERYONE)
    aimer.joints.write(model, pose)
    for column in range(COUNT):
        muzzle, barrel = oracle.ray(oracle.world(SKELETON, pose, column), grid.muzzle)
        assert oracle.degrees_between(barrel, points[:, column] - muzzle) < 0.01
        assert aimed.grip_gap(grid, pose, column) < 0.001


def test_hip_and_sights_cross_fade_with_no_pop_and_no_miss():
    hip, ads, share = aimed.grid(), aimed.grid(ads=True), np.linspace(0, 1, COUNT, dtype=np.float32)
    under = blend(hip.base.repeated(COUNT), ads.base.repeated(COUNT), share)
    yaw, pitch = np.full(COUNT, 50.0), np.full(COUNT, -35.0)
    pose = played(Aimer(aim_tables(BODY, [hip, ads])), under, np.array([1 - share, share]), yaw, pitch)
    assert max(aimed.miss(hip, pose, column, 50, -35) for column in range(COUNT)) < 0.01
    assert max(aimed.grip_gap(hip, pose, column) for column in range(COUNT)) < 0.005
    assert quaternions.angle_between(pose.rotations[:, :, 1:], pose.rotations[:, :, :-1]).max() < 6


def test_a_character_is_the_same_alone_and_in_a_crowd_and_untouched_with_no_share():
    grids, (yaw, pitch) = [aimed.grid(), aimed.grid("pistol", hands="one")], angles()
    mix = np.array([np.arange(COUNT) % 3 == 0, np.arange(COUNT) % 3 == 1], np.float32)
    aimer, under = Aimer(aim_tables(BODY, grids)), swaying(hold_pose("rifle"))
    crowd = played(aimer, under, mix, yaw, pitch)
    for one in range(3):
        alone = played(aimer, under.take(one), mix[:, one : one + 1], yaw[one : one + 1], pitch[one : one + 1])
        assert quaternions.angle_between(alone.rotations, crowd.take(one).rotations).max() < 0.02
    assert quaternions.angle_between(crowd.rotations, under.rotations)[:, 2].max() < 0.02


@pytest.mark.parametrize("kick", [0.05, -0.05, -0.2])
def test_report_19_the_support_hand_follows_a_kick_and_no_elbow_flips(kick):
    """A negative kick thrusts the weapon out of the support arm's reach."""
    grid, pitch = aimed.grid(ads=True), np.linspace(-80, 80, COUNT)
    aimer, pose = Aimer(aim_tables(BODY, [grid])), grid.base.repeated(COUNT)
    model, arm = aimer.apply(pose, EVERYONE, np.zeros(COUNT), pitch), aimer.body.humanoid.arm("right")
    reach(aimer.body.skeleton, model, arm, model.positions[:, arm.end] - aimer.ray(model, EVERYONE)[1] * kick)
    aimer.hold(model, EVERYONE)
    aimer.joints.write(model, pose)
    for column in range(COUNT):
        assert aimed.grip_gap(grid, pose, column) < 0.001
        assert aimed.miss(grid, pose, column, 0, pitch[column]) < 0.01
    hinges = [aimed.offset(pose, column, "left_hand", "left_upper_arm") for column in range(COUNT)]
    bends = np.cross(aimed.offset(pose, 0, "left_forearm", "left_upper_arm"), hinges)
    assert (bends @ aimed.elbow_hinge(grid.base, 0, "left")).min() > -1e-4


def test_fabrik_keeps_lengths_and_reaches_what_it_can():
    points = np.random.default_rng(6).normal(size=(3, 5, 8)).cumsum(axis=1)
    target = points[:, -1] * 0.8 + points[:, 0] * 0.2 + 0.1
    target[:, 0] = points[:, 0, 0] + [100, 0, 0]
    solved = fabrik(points, target, passes=50)
    links = np.linalg.norm(np.diff(points, axis=1), axis=0)
    assert np.linalg.norm(np.diff(solved, axis=1), axis=0) == pytest.approx(links)
    assert solved[:, 0] == pytest.approx(points[:, 0])
    assert solved[:, -1, 1:] == pytest.approx(target[:, 1:], abs=1e-3)
    assert solved[:, -1, 0] - points[:, 0, 0] == pytest.approx([links[:, 0].sum(), 0, 0], abs=1e-3)


@given(st.floats(-1000, 1000))
def test_packed_angles_come_back_within_half_a_step(degrees):
    for bits in (8, 16):
        back = float(packing.unpack(packing.pack(degrees, bits), bits))
        assert -180 < back <= 180
        assert abs((back - degrees + 180) % 360 - 180) <= 180 / 2**bits + 1e-9


def test_packing_is_unreals():
    assert packing.pack(np.array([0, 90, -90, 359.9, 350]), 8).tolist() == [0, 64, 192, 0, 249]
    assert packing.pack(np.array([90, -90]), 16).tolist() == [16384, 49152]
    assert packing.unpack(192, 8) == -90
