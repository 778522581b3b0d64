import numpy as np
import pytest

from aimstride.addon.offline.maths.rotations import (
    from_matrix,
    from_rotation_vector,
    heading_of,
    tilt_of,
    to_matrix,
    to_rotation_vector,
)
from aimstride.runtime.maths import angles, quaternions, vectors
from aimstride.runtime.model.body import Limb
from aimstride.runtime.model.pose import Pose
from aimstride.runtime.model.skeleton import Skeleton
from aimstride.runtime.posing.kinematics import to_local, to_model
from aimstride.runtime.posing.two_bone import reach

COUNT = 200


def random_rotations(seed, *shape):
    return vectors.unit(np.random.default_rng(seed).normal(size=(4, *shape)))


def rodrigues(rotation):
    """A matrix from the axis and angle, sharing no code with the product."""
    x, y, z = rotation[1:] / np.linalg.norm(rotation[1:])
    angle, skew = 2 * np.arccos(rotation[0]), np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew


def random_skeleton(seed, parents):
    rng = np.random.default_rng(seed)
    rest = Pose(random_rotations(seed, len(parents), 1), rng.normal(size=(3, len(parents), 1)))
    return Skeleton(tuple(map(str, range(len(parents)))), np.array(parents), rest, np.zeros((3, len(parents))))


def test_products_and_rotated_vectors_match_matrices():
    a, b = random_rotations(1, COUNT), random_rotations(2, COUNT)
    points = np.random.default_rng(3).normal(size=(3, COUNT))
    expected = [rodrigues(p) @ rodrigues(q) @ v for p, q, v in zip(a.T, b.T, points.T, strict=True)]
    assert pytest.approx(np.array(expected), abs=1e-9) == quaternions.rotate(quaternions.multiply(a, b), points).T


def test_matrices_and_rotation_vectors_round_trip_half_turns_too():
    rotations = np.concatenate([random_rotations(4, COUNT), np.eye(4)], axis=1)
    for back in (
        from_matrix(to_matrix(rotations)),
        from_rotation_vector(to_rotation_vector(rotations)),
    ):
        assert quaternions.angle_between(back, rotations).max() < 1e-6


def test_between_handles_opposite_and_equal_directions():
    start = vectors.unit(np.random.default_rng(5).normal(size=(3, COUNT)))
    for end in (start, -start, np.roll(start, 1, axis=1)):
        assert quaternions.rotate(quaternions.between(start, end), start) == pytest.approx(end, abs=1e-7)


def test_yaw_is_to_the_right_of_a_character_facing_minus_y_and_pitch_is_up():
    assert angles.direction(90.0) == pytest.approx([-1, 0, 0], abs=1e-9)
    aimed = quaternions.rotate(angles.aim_rotation(30.0, 50.0), angles.FORWARD)
    assert (angles.yaw_of(aimed), angles.pitch_of(aimed)) == pytest.approx((30, 50), abs=1e-4)
    assert quaternions.rotate(angles.aim_rotation(30.0, 50.0), angles.RIGHT)[2] == pytest.approx(0, abs=1e-6)


def test_wrap_keeps_plus_180():
    assert angles.wrap(np.array([180.0, -180.0, 181.0, -358.0, 720.0])).tolist() == [180, 180, -179, 2, 0]


def test_heading_and_tilt_give_back_the_yaw_and_the_lean_that_made_a_rotation():
    yaws, ways, leans = np.random.default_rng(7).uniform([-180, -180, 0], [180, 180, 179], (COUNT, 3)).T
    rotations = quaternions.multiply(angles.yaw_rotation(yaws), quaternions.about(angles.direction(ways), leans))
    for sign in (1, -1):
        assert heading_of(sign * rotations) == pytest.approx(yaws, abs=1e-9)
        assert tilt_of(sign * rotations) == pytest.approx(leans, abs=1e-9)


@pytest.mark.parametrize("count", [1, 2000])  # a crowd takes another way through
def test_kinematics_matches_chained_matrices_and_inverts(count):
    skeleton = random_skeleton(6, [-1, 0, 0, 1, 2, 2, 3, 6])
    model, world = to_model(skeleton, skeleton.rest.repeated(count)).take(count - 1), []
    for joint, parent in enumerate(skeleton.parents):
        local = np.eye(4)
        local[:3, :3] = rodrigues(skeleton.rest.rotations[:, joint, 0])
        local[:3, 3] = skeleton.rest.positions[:, joint, 0]
        world.append(local if parent < 0 else world[parent] @ local)
    assert pytest.approx(np.array(world)[:, :3, 3], abs=1e-5) == model.positions[..., 0].T
    assert to_local(skeleton, model).positions == pytest.approx(skeleton.rest.positions, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_two_bone_reaches_what_it_can_and_never_stretches(seed):
    skeleton = random_skeleton(seed, [-1, 0, 1, 2, 3])
    model = to_model(skeleton, skeleton.rest.repeated(COUNT))
    root = model.positions[:, 1].copy()
    upper, lower = vectors.length(skeleton.rest.positions[:, 2:4, 0])
    target = root + np.random.default_rng(seed).normal(size=(3, COUNT)) * 2
    reach(skeleton, model, Limb(1, 2, 3), target)
    span = np.clip(vectors.length(target - root), abs(upper - lower), upper + lower)
    assert model.positions[:, 3] == pytest.approx(root + vectors.unit(target - root) * span, abs=1e-4)
    assert abs(to_local(skeleton, model).positions - skeleton.rest.positions).max() < 1e-4
