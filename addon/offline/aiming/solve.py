"""One base pose in, an aim grid out."""

import numpy as np

from ....runtime.compile.joints import aim_joints, upper_body
from ....runtime.maths.arrays import Floats
from ....runtime.model.aim_grid import AimGrid, pose_angles
from ....runtime.model.body import Attachment, Body
from ....runtime.model.pose import Pose
from ....runtime.posing.aim.correction import hold_grip
from ....runtime.posing.kinematics import make_additive, ray_of
from .base_pose import BaseAim, find_base_aim
from .chain import chain_poses, floating_poses
from .cost import PostureCost
from .layout import grid_axes
from .posture import AimPosture
from .settings import AimSettings
from .shares import find_trunk

HALVINGS = 6  # of the way to a pose that is out of reach


def solve_grid(body: Body, base: Pose, settings: AimSettings, muzzle: Attachment | None = None) -> AimGrid:
    """A grid over this base pose, taken to aim ahead if there is no muzzle."""
    base_aim = find_base_aim(body, base, settings, muzzle)
    axes = grid_axes(settings)
    poses = solve_poses(body, base, settings, base_aim, pose_angles(*axes))
    return make_grid(body, base, settings, base_aim, axes, poses)


def solve_poses(
    body: Body,
    base: Pose,
    settings: AimSettings,
    base_aim: BaseAim,
    angles: Floats,
    aimed: Floats | None = None,
    rough: bool = False,
) -> Pose:
    """A pose for each column of `angles`. One that is out of reach goes as far as the limits and the grip allow.

    `aimed` is the yaw and pitch that `base` stands for, if not straight ahead. `rough` skips the search for comfort.
    """
    if base_aim.side is None:
        return chain_poses(body, base, settings, base_aim, angles, aimed)
    base = on_grip(body, base_aim, base) if settings.grip else base
    trunk = find_trunk(body, settings, widest_yaw=max(map(abs, settings.yaw_range)) if settings.size[0] > 1 else 0.0)
    if not trunk.joints and not body.soles:
        return floating_poses(body, base, base_aim, angles, aimed)
    posture = AimPosture(body, base, settings, base_aim, trunk, aimed)
    cost = PostureCost(posture)
    model, fine = cost.eased(angles, rough)
    if not rough and not fine.all():
        nearest, found = cost.eased(_nearest_in_reach(cost, angles[:, ~fine]))
        model.rotations[:, :, ~fine] = np.where(found, nearest.rotations, posture.base.rotations)
        model.positions[:, :, ~fine] = np.where(found, nearest.positions, posture.base.positions)
    poses = base.repeated(angles.shape[1])
    posture.joints.write(model, poses)
    return poses


def on_grip(body: Body, base_aim: BaseAim, pose: Pose) -> Pose:
    """The pose with its support hand where the stance says that it belongs."""
    if base_aim.grip is None or base_aim.side is None:
        return pose
    joints = aim_joints(body, [*upper_body(body), base_aim.muzzle.joint], [(base_aim.muzzle.joint, base_aim.side)])
    model, held = joints.read(pose), pose.copy()
    barrel = ray_of(model, joints.attachment(base_aim.muzzle))[1]
    hold_grip(joints.body, model, base_aim.side, (base_aim.grip.rotation, base_aim.grip.position), barrel)
    joints.write(model, held)
    return held


def make_grid(
    body: Body, base: Pose, settings: AimSettings, base_aim: BaseAim, axes: tuple[Floats, Floats], poses: Pose
) -> AimGrid:
    """The grid of these poses, however they were made."""
    additive = make_additive(body.skeleton, poses, base)
    chain = _correcting_joints(body, settings, base_aim)
    muzzle, side, grip = base_aim.muzzle, base_aim.side, base_aim.grip
    return AimGrid(*axes, base, additive, muzzle, chain, side, grip, ads=base_aim.ads, has_muzzle=base_aim.has_muzzle)


def _nearest_in_reach(cost: PostureCost, angles: Floats) -> Floats:
    start = cost.posture.start[:, None]
    reached, refused = np.zeros(angles.shape[1]), np.ones(angles.shape[1])
    for _ in range(HALVINGS):
        middle = (reached + refused) / 2
        fine = cost.eased(start + (angles - start) * middle)[1]
        reached, refused = np.where(fine, middle, reached), np.where(fine, refused, middle)
    return start + (angles - start) * reached


def _correcting_joints(body: Body, settings: AimSettings, base_aim: BaseAim) -> tuple[int, ...]:
    if base_aim.side is None:
        return base_aim.chain[-1:] if settings.chain else base_aim.chain
    trunk = find_trunk(body, settings, 0.0)
    arm = body.humanoid.joints[f"{base_aim.side}_upper_arm"]
    above = body.skeleton.ancestors(arm)
    return tuple(joint for joint in trunk.joints if joint != trunk.pelvis and joint in above) or (arm,)
