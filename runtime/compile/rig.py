"""The tables that depend on the rig: foot roll, knee hinges, the torso's joints, and the joints that travel."""

from functools import lru_cache

import numpy as np

from ..maths import quaternions
from ..maths.angles import RIGHT, UP
from ..maths.arrays import Floats
from ..maths.vectors import cross, length, unit
from ..model.body import SIDES, Body, Side
from ..model.pose import ModelPose, Pose
from ..model.skeleton import OBJECT
from ..play.arm_swing import ArmSwing
from ..play.posture import Posture
from ..posing.foot_roll import FootRoll
from ..posing.kinematics import point_on, to_model
from ..posing.travel import TravelWriter
from .aim import chain_shares
from .joints import aim_joints, leg_joints

BENT = 0.25  # the sine of a bend that shows which way a knee folds


def chest_of(body: Body) -> int:
    return body.humanoid.spine[-1] if body.humanoid.spine else body.humanoid.joints.get("hips", OBJECT)


def upper_joints(body: Body) -> list[int]:
    """The spine and all that it carries, or for a body with none, all but the hips and legs."""
    skeleton, humanoid = body.skeleton, body.humanoid
    if humanoid.spine:
        tops = humanoid.spine[0], *humanoid.either("hand")
        return sorted({int(joint) for top in tops for joint in skeleton.subtree(top)})
    lower = {
        OBJECT,
        *(joint for leg in leg_joints(body) for joint in (*skeleton.subtree(leg), *skeleton.ancestors(leg))),
    }
    return [joint for joint in range(len(skeleton)) if joint not in lower]


@lru_cache(maxsize=8)
def foot_roll(body: Body) -> FootRoll | None:
    """None for a body that leg IK cannot serve."""
    if not all(body.humanoid.leg(side) and side in body.soles for side in SIDES):
        return None
    joints, standing = body.humanoid.joints, to_model(body.skeleton, body.standing)

    def heel_and_ball(side: Side) -> Floats:
        """A foot with a toe bone rolls about that joint."""
        sole, toe = body.soles[side], joints.get(f"{side}_toe")
        heel, ball = (point_on(standing, joints[f"{side}_foot"], point) for point in (sole.heel, sole.ball))
        return np.stack([heel, ball if toe is None else standing.positions[:, toe]], axis=1)

    feet, pivots = np.array(body.humanoid.either("foot")), np.stack([heel_and_ball(side) for side in SIDES], axis=2)
    arms = (pivots - standing.positions[:, feet][:, None]).astype(np.float32)
    along = arms[:, 1] - arms[:, 0]
    along[1] -= 1e-6  # a foot of no length still points forward
    flat, heights = standing.rotations[:, feet].astype(np.float32), pivots[2].astype(np.float32)
    across, toes = unit(cross(UP[:, None, None], along)), np.array(body.humanoid.either("toe"), int)
    toes = toes if len(toes) == len(SIDES) else toes[:0]
    hinges = quaternions.rotate(quaternions.inverse(standing.rotations[:, toes if len(toes) else feet]), across)
    return FootRoll(feet, flat, arms, heights, across, toes, hinges.astype(np.float32))


def knee_hinges(body: Body, samples: ModelPose) -> Floats:
    """Each knee's axis in its thigh's frame, `(3, 2, 1)`, from the way that it folds in `samples`."""
    thighs, shins, feet = (body.humanoid.either(part) for part in ("thigh", "shin", "foot"))
    standing, at = to_model(body.skeleton, body.standing), samples.positions
    usual = quaternions.rotate(quaternions.inverse(standing.rotations[:, thighs]), -RIGHT[:, None, None])
    normal = cross(unit(at[:, shins] - at[:, thighs]), unit(at[:, feet] - at[:, shins]))
    seen = quaternions.rotate(quaternions.inverse(samples.rotations[:, thighs]), normal)
    return unit((seen * (length(normal) > BENT)).sum(axis=-1, keepdims=True) + 1e-3 * usual).astype(np.float32)


def posture(body: Body, samples: Pose) -> Posture:
    """`samples` show how the knees fold."""
    hips, spine, roll = body.humanoid.joints.get("hips", OBJECT), body.humanoid.spine, foot_roll(body)
    joints = aim_joints(body, [hips, *spine, *leg_joints(body)])
    on_chest = np.array(body.skeleton.children(spine[-1]) if spine else [], int)
    head = body.humanoid.joints.get("head", OBJECT)
    return Posture(
        joints,
        hips=joints.index[hips],
        chest=joints.index[chest_of(body)],
        shares=chain_shares(joints, spine),
        on_chest=on_chest,
        bears_head=np.isin(on_chest, [head, *body.skeleton.ancestors(head)]),
        roll=roll,
        hinges=knee_hinges(joints.body, joints.read(samples)) if roll else None,
    )


def arm_swing(body: Body, hanging: Pose) -> ArmSwing:
    """For a body with both arms, which hang in `hanging`."""
    joints = np.array([*body.humanoid.either("upper_arm"), *body.humanoid.either("forearm")])
    above = to_model(body.skeleton, hanging).rotations[:, body.skeleton.parents[joints]]
    return ArmSwing(joints, quaternions.rotate(quaternions.inverse(above), RIGHT), body.leg_length)


def travel_writer(rig: Body) -> TravelWriter:
    skeleton, joints = rig.skeleton, rig.humanoid.joints
    still = skeleton.ancestors(joints.get("root", joints.get("hips", OBJECT)))
    travels = ~np.isin(np.arange(len(skeleton)), still)
    if not still:
        return TravelWriter(
            rig, travels, np.array([OBJECT]), quaternions.identity(1, 1), np.zeros((3, 1, 1), np.float32)
        )
    tops = np.array([child for joint in still for child in skeleton.children(joint) if child not in still])
    rest, parents = to_model(skeleton, skeleton.rest), skeleton.parents[tops]
    return TravelWriter(rig, travels, tops, rest.rotations[:, parents], rest.positions[:, parents])
