"""The rules that find what no body can do: a joint that pops, legs that cross, a limb in the trunk, a stretched bone.

They need no bake, so they judge recordings too. Distances are shares of the body's own size.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats, Ints, spans
from ....runtime.maths.vectors import TINY, dot, flattened, length, unit
from ....runtime.model.body import ROLES, SIDES, Body
from ....runtime.model.clip import Clip
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import to_model
from ..maths.rotations import to_rotation_vector
from ..maths.segments import segment_distance
from ..maths.signals import windows
from .findings import Finding
from .settings import CheckSettings

POP_OVER_USUAL = 3.0  # times the joint's changes of speed nearby, and its turn the same way on the frames beside
SURGE_REACH = 4  # frames on either side over which those are taken
POP_ROLES = frozenset(ROLES) - {"root", "left_toe", "right_toe"}
POP_REACH = 2  # frames on either side: the median of five passes over a bad key's way out and way back
ANKLE_FLICK = 2.0  # times the limit of other joints: a sprinter's push-off is over within one frame
LEGS_TOUCH = 0.03  # leg lengths between the lines of two legs' bones, within which one is inside the other
CROSSED = 0.12  # leg lengths by which the ankles have changed sides
SIDE_BY_SIDE = 0.2  # leg lengths, fore and aft and in height: ankles further apart are in a stride
TRUNK_CORE = 0.2  # of the width between the shoulders: nearer the spine than this is well inside the trunk
SHORTEST_BONE = 0.1  # leg lengths: a shorter one's change of length does not show
POINTS_A_BONE = 9


def body_findings(body: Body, clip: Clip, settings: CheckSettings, first_frame: float = 0.0) -> list[Finding]:
    """Each rule's worst place in the clip."""
    model = to_model(body.skeleton, clip.pose)
    findings = []
    for rule, excess, values, problem, fix in (
        *_joint_pop(body, model, settings),
        *_bone_stretch(body, model, settings),
        *(_legs_cross(body, model) if body.humanoid.upright else ()),
        *(_limb_through_body(body, model) if body.humanoid.upright else ()),
    ):
        if runs := spans(excess > 0):
            worst = int(excess.argmax())
            first, last = next(run for run in runs if run[0] <= worst <= run[1])
            again = f" That happens {len(runs)} times." if len(runs) > 1 else ""
            frames = round(first_frame + first), round(first_frame + last)
            findings.append(Finding(rule, problem + again, fix, clip.name, frames, float(values[worst])))
    return findings


# A rule, how far each frame is past its limit, each frame's figure, what is wrong at the worst one, and the fix.
Measure = tuple[str, Floats, Floats, str, str]


def pop_angles(body: Body, model: ModelPose) -> tuple[list[int], Floats]:
    """The main joints, and the degrees `(joints, frames)` by which each jumps into a frame, beyond its own motion."""
    skeleton, humanoid = body.leader_hierarchy, body.humanoid
    joints = sorted({*humanoid.spine, *(joint for role, joint in humanoid.joints.items() if role in POP_ROLES)})
    # The hips are judged in the world, since a root can turn under them.
    above = model.rotations[:, skeleton.parents[joints]]
    local = quaternions.multiply(quaternions.inverse(above), model.rotations[:, joints])
    if "hips" in humanoid.joints:
        local[:, joints.index(humanoid.joints["hips"])] = model.rotations[:, humanoid.joints["hips"]]
    steps = to_rotation_vector(quaternions.multiply(local[..., 1:], quaternions.inverse(local[..., :-1])))
    # A limb's roll hardly shows, and a capture's solver flips it where the limb is straight.
    for joint, child in _limb_bones(body).tolist():
        row = joints.index(joint)
        bone = model.positions[:, child] - model.positions[:, joint]
        steps[:, row] = flattened(
            steps[:, row], unit(quaternions.rotate(quaternions.inverse(above[:, row]), bone))[:, 1:]
        )
    jumps = steps - np.median(windows(steps, POP_REACH), axis=-1)
    pops, beside = length(jumps), np.pad(steps, ((0, 0), (0, 0), (1, 1)))
    stroke = np.maximum(dot(beside[..., :-2], unit(jumps)), dot(beside[..., 2:], unit(jumps)))
    # A bad key or two changes the speed on four frames at most. A fast stroke, such as a punch, changes it on more.
    surges = np.pad(length(np.diff(steps)), ((0, 0), (SURGE_REACH, SURGE_REACH)), "reflect")
    roughness = np.sort(sliding_window_view(surges, 2 * SURGE_REACH, axis=-1))[..., -5]
    pops *= pops > POP_OVER_USUAL * np.maximum(roughness, stroke)
    # The clip's ends show too little of the motion around them, and a take often opens or closes with a stray frame.
    return joints, np.pad(pops[:, POP_REACH:-POP_REACH], ((0, 0), (POP_REACH + 1, POP_REACH)))


def _joint_pop(body: Body, model: ModelPose, settings: CheckSettings) -> Iterator[Measure]:
    if model.count > 2 * POP_REACH + 1 and body.humanoid.joints.keys() & POP_ROLES:
        joints, pops = pop_angles(body, model)
        limits = settings.pop_angle * np.where(np.isin(joints, body.humanoid.either("foot")), ANKLE_FLICK, 1)
        pops *= pops > limits[:, None]
        name, worst = body.skeleton.names[joints[pops.max(axis=1).argmax()]], pops.max(axis=0)
        problem = f'"{name}" jumps {worst.max():.0f}° in one frame.'
        yield "joint-pop", worst, worst, problem, "Delete the stray key, or ease the change."


def _bone_stretch(body: Body, model: ModelPose, settings: CheckSettings) -> Iterator[Measure]:
    """Against the rig's own proportions, so that a clip at another size is left to `mixed-scales`."""
    bones, standing = _limb_bones(body), to_model(body.skeleton, body.standing).positions
    usual = length(standing[:, bones[:, 1]] - standing[:, bones[:, 0]])
    real = usual[:, 0] > SHORTEST_BONE * body.leg_length
    if real.any():
        sizes = (length(model.positions[:, bones[:, 1]] - model.positions[:, bones[:, 0]]) / (usual + TINY))[real]
        shares = sizes / max(float(np.median(sizes)), TINY) - 1
        bone, frame = np.unravel_index(abs(shares).argmax(), shares.shape)
        name, share, worst = body.skeleton.names[bones[real][bone, 0]], shares[bone, frame], abs(shares).max(axis=0)
        problem = f'"{name}" is {abs(share):.0%} {"longer" if share > 0 else "shorter"} than on the rig.'
        fix = "Clear its scale and the next joint's location, or bring the IK target within reach."
        yield "bone-stretch", worst - settings.stretch_share, worst, problem, fix


def _leg_gaps(body: Body, model: ModelPose) -> tuple[Floats, Floats]:
    """Metres between the legs' bones below mid-thigh, and by which ankles that are side by side have changed sides."""
    left, right = (model.positions[:, [leg.upper, leg.lower, leg.end]] for leg in body.humanoid.legs())
    lower = [np.stack([leg[:, :2].mean(axis=1), leg[:, 1], leg[:, 2]], axis=1) for leg in (left, right)]
    across, apart = unit(left[:2, 0] - right[:2, 0]), left[:, 2] - right[:, 2]
    sideways, ahead = (apart[:2] * across).sum(axis=0), apart[0] * across[1] - apart[1] * across[0]
    beside = np.maximum(abs(ahead), abs(apart[2])) < SIDE_BY_SIDE * body.leg_length
    return _gap(*lower), np.maximum(-sideways, 0.0) * beside


def _legs_cross(body: Body, model: ModelPose) -> Iterator[Measure]:
    if len(body.humanoid.legs()) == 2:
        gap, crossed = _leg_gaps(body, model)
        excess = np.maximum(LEGS_TOUCH - gap / body.leg_length, crossed / body.leg_length - CROSSED)
        by = crossed[excess.argmax()]
        problem = f"The legs cross, the ankles by {by * 100:.0f} cm." if by > 0 else "One leg passes through the other."
        yield "legs-cross", excess, crossed, problem, "Step wider, or turn the hips with the step."


def _arm_depths(body: Body, model: ModelPose) -> Floats:
    """Metres `(2 arms, frames)` by which each forearm is inside the core of the trunk and the head."""
    joints, positions = body.humanoid.joints, model.positions
    left, right = body.humanoid.either("upper_arm")
    back = [joints["hips"], *body.humanoid.spine, *(joints[role] for role in ("neck", "head") if role in joints)]
    core = TRUNK_CORE * float(np.median(length(positions[:, left] - positions[:, right])))
    forearms = [positions[:, [arm.lower, arm.end]] for side in SIDES if (arm := body.humanoid.arm(side))]
    return core - np.array([_gap(forearm, positions[:, back]) for forearm in forearms])


def _limb_through_body(body: Body, model: ModelPose) -> Iterator[Measure]:
    if all(body.humanoid.arm(side) for side in SIDES) and body.humanoid.spine and "hips" in body.humanoid.joints:
        for side, depth in zip(SIDES, _arm_depths(body, model), strict=True):
            problem = f"The {side} forearm passes through the body."
            yield "limb-through-body", depth, depth, problem, "Move the elbow or the hand outward there."


def _limb_bones(body: Body) -> Ints:
    """The joints at both ends of each upper and lower limb, `(bones, 2)`."""
    limbs = [limb for side in SIDES for limb in (body.humanoid.arm(side), body.humanoid.leg(side)) if limb]
    return np.array([pair for limb in limbs for pair in pairwise((limb.upper, limb.lower, limb.end))], int).reshape(
        -1, 2
    )


def _gap(chain: Floats, other: Floats) -> Floats:
    """The least distance on each frame between two chains of bones, each `(3, joints, frames)`."""
    start, axis = other[:, :-1], np.diff(other, axis=1)
    least = np.full(chain.shape[-1], np.inf)
    for first, last in pairwise(chain.swapaxes(0, 1)):
        for share in np.linspace(0, 1, POINTS_A_BONE):
            offset = (first + (last - first) * share)[:, None] - start
            least = np.minimum(least, segment_distance(offset, axis).min(axis=0))
    return least
