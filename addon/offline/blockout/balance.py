"""How the trunk and free arms keep the balance, through a change of speed and over steps that no stride covers."""

from typing import NamedTuple

import numpy as np

from ....runtime.maths.angles import FORWARD, RIGHT
from ....runtime.maths.arrays import Floats, Number
from ....runtime.maths.vectors import length
from ....runtime.model.body import SIDES, Side
from ....runtime.model.pose import ModelPose
from .anatomy import GRAVITY, OUTWARD, Anatomy
from .arms import ArmMove, move_arm
from .course import Course
from .footwork import Z
from .gait import pace_of
from .legs import Feet
from .stance import Stance
from .torso import PELVIS_SHARE, bend_spine, carry, ride, steadied, tilt


class Response(NamedTuple):
    """The body's answer to an acceleration. The figures are the most, which a harder one comes nearer to."""

    ages: tuple[float, ...]  # beats since the acceleration
    weights: tuple[float, ...]  # how much of it is felt at each age; a negative one is a rebound
    full: float  # gravities felt that give three quarters of the most
    forward: float  # degrees
    backward: float
    sideways: float
    sink: float  # leg lengths
    sit: float = 0.0  # leg lengths that the hips go the way of the push, from the root, in a run
    arms: float = 0.0  # degrees that free arms are thrown on, and spread
    stoop: float = 0.0  # degrees forward, under a sideways push
    linger: float = 0.0  # leg lengths of sink that are given back slowly


SETTING_OFF = Response(
    (0, 0.1, 0.5, 1.2, 2.8), (0, 1, 0.75, 0.4, 0), 0.75, 36.0, 9.0, 21.0, sink=0.05, sit=0.08, arms=8.0
)
STOPPING = Response(
    (0, 0.25, 0.5, 1.0, 1.7, 2.7, 4.0),
    (0, 1, 0.8, 0.0, -0.2, -0.08, 0),
    1.6,
    24.0,
    23.0,
    19.0,
    0.11,
    0.06,
    14.0,
    9.0,
    0.06,
)
REVERSING = Response(
    (0, 0.3, 0.7, 1.2, 2.4), (0, 1, 0.8, 0.25, 0), 1.4, 40.0, 26.0, 31.0, sink=0.17, sit=0.13, arms=14.0, stoop=26.0
)
LINGERING = Response((0, 1.2, 2.2, 4.0), (0, 1, 0.8, 0), 0.6, 0.0, 0.0, 0.0, 0.0)
LINGER_STOOP = 90.0  # degrees forward for each leg length of that sink
ARM_LAGS: dict[Side, float] = {"left": 0.15, "right": 0.45}  # beats by which each free arm follows the trunk
ANTICIPATION = 0.3  # beats by which a clip that has a lead-in leans before it brakes
SPREAD = 0.7  # degrees that a free arm spreads for each that it is thrown
RIDDEN = 0.085  # the share of a lean that the head and a held weapon follow
# Leg lengths by which the hips are already below standing, and the share that is then left:
CROUCHED_LEAN = ((0.18, 0.35), (1.0, 0.35))  # of the lean, by their mean
CROUCHED_SINK = ((0.15, 0.25), (1.0, 0.3))  # of the sink, by their lowest
RUN_PACE = 1.35  # from which the hips sit back by all of a response's `sit`
SAMPLES = 57


class Balance(NamedTuple):
    """The most of each angle, in degrees."""

    split: float = 0.5  # leg lengths between the feet, fore and aft, that give three quarters of the most
    lift: float = 0.07  # and between their heights
    arm: float = 30.0  # forward, with the opposite foot
    elbow: float = 22.0
    chest_turn: float = 8.0
    chest_list: float = 4.0  # over the foot that is down
    armed: float = 0.5  # the share of the chest's angles with a weapon in hand
    ease: float = 0.22  # beats; the deviation of the bell curve that the steps are averaged under


BALANCE = Balance()


def lean_into(anatomy: Anatomy, model: ModelPose, course: Course, times: Floats, holding: tuple[Side, ...]) -> None:
    """Lean and sink a pose that has a column for each of `times`, in place."""
    response = REVERSING if course.before and course.after else STOPPING if course.before else SETTING_OFF
    early = min(-times[0], ANTICIPATION * anatomy.beat)
    felt = _felt(course, times + early, response, anatomy.beat)
    drops = (anatomy.hip_centre(anatomy.standing) - anatomy.hip_centre(model))[2] / anatomy.size
    felt_share = np.tanh(length(felt))
    effort = felt_share * np.interp(drops.mean(), *CROUCHED_LEAN)
    push = felt * effort / np.maximum(length(felt), 1e-9)
    forward, right = FORWARD[:2] @ push, response.sideways * (RIGHT[:2] @ push)
    forward = np.where(forward > 0, response.forward, response.backward) * forward
    crouched = np.interp(drops.max(), *CROUCHED_SINK)
    lingering = response.linger * crouched * np.tanh(length(_felt(course, times, LINGERING, anatomy.beat)))
    forward += response.stoop * abs(RIGHT[:2] @ push) + LINGER_STOOP * lingering
    sink = response.sink * felt_share**2 * crouched + lingering
    # A slow gait stops so soon that hips which sat back as far would move backward.
    speed = max(stride.speed for stride in (course.before, course.after) if stride)
    sit = response.sit * anatomy.has_root * min(pace_of(anatomy, speed) / RUN_PACE, 1.0) ** 2
    offset = np.array([*(sit * effort * push), -sink]) * anatomy.size
    for side in SIDES:
        if side not in holding:  # it is thrown against the push, and hangs out from a trunk that tips its way
            thrown = response.arms * np.array(
                [np.interp(times - ARM_LAGS[side] * anatomy.beat, times, x) for x in push]
            )
            out = SPREAD * length(thrown) + np.maximum(OUTWARD[side] * right, 0)
            move_arm(anatomy, model, side, ArmMove(-FORWARD[:2] @ thrown, length(thrown), out=out))
    kept = 1 - RIDDEN
    with steadied(anatomy, model, holding):
        pelvis = tilt(0.0, PELVIS_SHARE * forward, PELVIS_SHARE * right)
        carry(anatomy, model, offset, pelvis, tilt(0.0, kept * forward, kept * right))
    ride(anatomy, model, tilt(0.0, RIDDEN * forward, RIDDEN * right))


def _felt(course: Course, times: Floats, response: Response, beat: float) -> Floats:
    """`(2, F)`: the weighted mean of the root's recent acceleration, as a share of the response's `full`."""
    ages = np.linspace(0, response.ages[-1], SAMPLES)
    weights = np.interp(ages, response.ages, response.weights)[1:-1]
    accelerations = np.diff(course.ground(times[:, None] - beat * ages), 2) / (beat * ages[1]) ** 2
    return accelerations @ (weights / weights.sum()) / (GRAVITY * response.full)


def balance_steps(
    anatomy: Anatomy,
    model: ModelPose,
    stance: Stance,
    feet: Feet,
    rate: float,
    holding: tuple[Side, ...],
    weight: Number = 1.0,
) -> None:
    """Swing the chest and free arms against in-place feet, as far as those are from the stance. In place."""
    left, right = (feet[side].channels - stance.feet[side][:, None] for side in SIDES)
    apart, frames = (left - right) / anatomy.size, BALANCE.ease * anatomy.beat * rate
    left_ahead = _eased(np.tanh(FORWARD[:2] @ apart[:2] / BALANCE.split), frames) * weight
    left_up = _eased(np.tanh(apart[Z] / BALANCE.lift), frames) * weight
    for side in SIDES:
        if side not in holding:
            swing = OUTWARD[side] * left_ahead
            move_arm(anatomy, model, side, ArmMove(BALANCE.arm * swing, BALANCE.elbow * np.maximum(swing, 0)))
    share = BALANCE.armed if holding else 1.0
    with steadied(anatomy, model, holding):
        chest = tilt(-share * BALANCE.chest_turn * left_ahead, 0.0, share * BALANCE.chest_list * left_up)
        bend_spine(anatomy, model, chest)


def _eased(values: Floats, frames: float) -> Floats:
    reach = int(np.ceil(3 * frames))
    bell = np.exp(-((np.arange(-reach, reach + 1) / frames) ** 2) / 2)
    return np.convolve(np.pad(values, reach, "edge"), bell / bell.sum(), "valid")
