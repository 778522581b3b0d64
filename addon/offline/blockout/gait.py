"""Makes a stride from a body, a speed and a direction."""

from dataclasses import dataclass, replace

import numpy as np

from ....runtime.maths.angles import FORWARD, RIGHT, UP, direction
from ....runtime.maths.arrays import Floats, Number
from ....runtime.model.body import SIDES, Side
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import to_local
from . import styles
from .anatomy import OUTWARD, Anatomy
from .arms import ArmMove, swing_arm
from .footwork import PITCH, YAW, FootChannels, Footprint, StepStyle
from .legs import KNEE_SPEED, seen_from, shortfall, solve_legs
from .stance import CROUCHED, UpperBodyPose
from .stride import Stride
from .styles import CROUCH, RIDE, SIDE_SWAY, GaitStyle, GaitTiming, Strafe
from .torso import PELVIS_SHARE, carry, move_pelvis, ride, steadied, tilt, turn_head

FASTEST, FASTEST_CROUCHED = 3.6, 1.5  # paces; the first is a sprinter's
JOG_PACE = 1.6  # above it, knees may bend faster than KNEE_SPEED
AMPLITUDES = ((0.0, 0.48), (0.22, 1.0))  # paces, and the share of a style's angles that is used at them
FEWEST_FRAMES = 4
MOST_LIFT, NARROWEST_LANE = 0.4, 0.06  # leg lengths
MOST_LEAN = 22.0  # degrees
USUAL_FOOT = 0.26  # leg lengths from heel to ball. A longer foot rolls less, by this power of the ratio:
LONG_FOOT_POWER = 0.7
TOELESS_ROLL = 0.6  # the share of the roll left to a foot that cannot bend
MID_STANCE = 0.46  # the share of a stance at which the pelvis is over the foot
SWAY_DELAY, LIST_DELAY, ROCK_DELAY = 0.25, -0.45, 0.5  # radians after mid-stance
CHEST_LIST = -0.7  # of the pelvis's
ARMED_CHEST_TURN = 0.55  # of the style's, with a weapon at the ready


@dataclass(frozen=True)
class StridePlan:
    """A gait's figures for one body. Lengths are metres and times seconds."""

    style: GaitStyle
    speed: float
    pace: float
    heading: float
    drop: float  # of a crouch, in leg lengths
    period: float
    timing: GaitTiming

    @property
    def sideways(self) -> int:
        """1 to the right, -1 to the left, and otherwise 0."""
        return round(float(np.sin(np.radians(self.heading))))

    @property
    def side_steps(self) -> bool:
        return self.style is styles.SIDE_STEP

    @property
    def strafe(self) -> Strafe:
        return styles.SQUARE if self.side_steps else styles.TURNED

    @property
    def amplitude(self) -> float:
        return float(np.interp(self.pace, *AMPLITUDES))

    def landing(self, side: Side) -> float:
        """When a foot lands. The left one does at time 0."""
        lag = self.timing.lag if self.sideways > 0 else 1 - self.timing.lag
        return self.period * lag * (side == "right")


def pace_of(anatomy: Anatomy, speed: float) -> float:
    return speed * anatomy.beat / anatomy.size


def _style(pace: float, heading: float) -> GaitStyle:
    running = pace > styles.WALKS[-1].pace
    if heading == 0:
        return styles.RUN if running else styles.WALK
    if abs(heading) == 180:
        return styles.BACK_RUN if running else styles.BACK_WALK
    return styles.CROSS_RUN if pace > styles.SIDE_STEPS[-1].pace else styles.SIDE_STEP


def _plan(anatomy: Anatomy, speed: float, heading: float, drop: float, rate: float) -> StridePlan:
    pace = pace_of(anatomy, speed)
    style = _style(pace, heading)
    table = np.array(style.timings).T
    timing = GaitTiming(*(float(np.interp(pace, table[0], column)) for column in table))
    cadence = timing.cadence * style.haste * max(1.0, pace / style.timings[-1].pace)
    cadence *= CROUCH.haste if drop and style is not styles.SIDE_STEP else 1.0
    timing = timing._replace(bounce=timing.bounce * style.bounce * anatomy.evenness * (CROUCH.bounce if drop else 1.0))
    frames = max(FEWEST_FRAMES, round(2 * anatomy.beat / cadence * rate))
    return StridePlan(style, speed, pace, heading, drop, frames / rate, timing)


def make_stride(
    anatomy: Anatomy, upper_body: UpperBodyPose, speed: float, heading: float, drop: float, rate: float
) -> Stride:
    """`heading` is a cardinal's yaw, and `drop` a crouch's depth in leg lengths. The left foot lands on frame 0."""
    plan = _plan(anatomy, speed, heading, drop, rate)
    frames = round(plan.period * rate)
    prints = {side: _footprint(anatomy, plan, side) for side in SIDES}
    stride = Stride(speed, heading, frames, rate, prints, upper_body.holding, anatomy.body.standing)
    if plan.side_steps:
        gap = max(styles.SIDE_STEP_GAP * anatomy.size, styles.WIDE_HIPS_GAP * anatomy.half_width)
        stride = _spread(anatomy, stride, gap)

    # The legs are solved over three periods, so that a swing across the loop's seam is whole in the middle one.
    laps = np.arange(3 * frames) % frames
    tracks = seen_from(*stride.steady(anatomy))
    feet = {side: FootChannels(track.channels[:, laps], track.planted[laps]) for side, track in tracks.items()}
    model = _trunk(anatomy, upper_body, plan, laps / frames)
    sink = max(min(drop * CROUCH.depth, CROUCH.deepest), plan.style.trunk.sink) * anatomy.size
    move_pelvis(anatomy, model, -UP[:, None] * max(sink, shortfall(anatomy, model, feet).max()))
    knee_step = KNEE_SPEED * max(1.0, plan.pace / JOG_PACE) / (anatomy.beat * rate)
    solve_legs(anatomy, model, feet, knee_step=knee_step)
    return replace(stride, pose=to_local(anatomy.body.skeleton, model).take(slice(frames, 2 * frames)))


def _spread(anatomy: Anatomy, stride: Stride, gap: float) -> Stride:
    """With the feet moved apart, so that at their nearest they are `gap` metres from each other across the body."""
    _, feet = stride.steady(anatomy)
    lacking = gap - float((RIGHT[:2] @ (feet["right"].channels - feet["left"].channels)[:2]).min())
    prints = {side: replace(step, flat=step.flat.copy()) for side, step in stride.prints.items()}
    for side, step in prints.items():
        step.flat[:2] += RIGHT[:2] * OUTWARD[side] * lacking / 2
    return replace(stride, prints=prints)


def _footprint(anatomy: Anatomy, plan: StridePlan, side: Side) -> Footprint:
    style, size, out = plan.style.feet, anatomy.size, OUTWARD[side]
    down, stance = plan.landing(side), plan.period * plan.timing.duty
    way, widening = direction(plan.heading)[:2], CROUCH.widening * plan.drop * size
    flat = np.zeros(6)
    flat[:2] = anatomy.hip_centre(anatomy.standing)[:2, 0] + way * plan.speed * (down + stance * style.lead)
    flat[:2] += FORWARD[:2] * CROUCHED.sit * plan.drop * size * (not anatomy.has_root)
    if plan.side_steps:
        flat[:2] -= FORWARD[:2] * out * styles.SIDE_STEP_STAGGER * size
    else:
        # Each foot keeps to its own lane. With the hips turned, one lane is in front of the other.
        lane = max(anatomy.half_width - style.inset * size, NARROWEST_LANE * size) + widening
        flat[:2] += direction(90.0 + 90.0 * plan.sideways)[:2] * out * lane
    flat[YAW] = plan.strafe.feet * plan.sideways + style.toe_out * out - anatomy.legs[side].splay
    flat[PITCH] = style.flat
    return Footprint(down, down + stance, flat, _step_style(anatomy, plan, side))


def _step_style(anatomy: Anatomy, plan: StridePlan, side: Side) -> StepStyle:
    leg, style, stance = anatomy.legs[side], plan.style.feet, plan.period * plan.timing.duty
    roll = plan.amplitude * min(1.0, (USUAL_FOOT * leg.length / leg.foot_length) ** LONG_FOOT_POWER)
    roll *= TOELESS_ROLL if leg.toe is None else 1.0
    if plan.drop and style.land < 0:
        style = style._replace(land=style.land * CROUCH.land, peel=style.peel * CROUCH.peel, kick=0.0, lift=0.0)
    return StepStyle(
        land=style.land * roll,
        leave=style.leave * roll,
        settle=style.settle * stance,
        peel=style.peel * stance,
        lift=min(style.lift * plan.pace, MOST_LIFT) * anatomy.size * leg.evenness**2,
        kick=style.kick * roll,
        stride=plan.speed * plan.period,
        ramps=style.ramps,
    )


def _trunk(anatomy: Anatomy, upper_body: UpperBodyPose, plan: StridePlan, shares: Floats) -> ModelPose:
    """The pelvis and everything above it, at these shares of the period."""
    style, strafe, timing, sideways = plan.style.trunk, plan.strafe, plan.timing, plan.sideways
    phase = 2 * np.pi * (shares - timing.duty * MID_STANCE)  # 0 over the left foot
    left_back = np.sin(phase) * plan.amplitude * (-1 if abs(plan.heading) == 180 else 1)
    lists = style.pelvis_list * plan.amplitude * np.cos(phase - LIST_DELAY)
    chest_list, spread = CHEST_LIST * lists, 0 * lists
    at_the_ready = upper_body.holding and not upper_body.lowered
    # `beat` is 0 where the pelvis is lowest: over a running foot, or between two feet that are spread.
    if plan.side_steps:
        trailing = plan.landing("left" if sideways > 0 else "right") / plan.period
        beat = 2 * np.pi * (shares - trailing - (timing.lag + timing.duty) / 2)
        lists = style.pelvis_list * plan.amplitude * sideways * np.sin(beat)
        sway = SIDE_SWAY.chest * plan.amplitude * (SIDE_SWAY.armed if at_the_ready else 1.0)
        chest_list = sway * sideways * np.sin(beat - SIDE_SWAY.delay)
        spread = SIDE_SWAY.arms * plan.amplitude * np.cos(beat - SIDE_SWAY.delay)
    else:
        beat = 2 * phase + np.pi * (plan.style.timings is styles.WALKS)

    facing = strafe.pelvis * sideways
    offset = direction(90.0 + facing)[:, None] * -np.cos(phase - SWAY_DELAY) * style.sway * anatomy.size
    offset[1] += CROUCHED.sit * plan.drop * anatomy.size * anatomy.has_root
    offset[2] = -timing.bounce * anatomy.size / 2 * np.cos(beat)
    lean = CROUCH.lean if plan.drop else min(style.lean * plan.pace, MOST_LEAN)
    lean *= anatomy.stoop * np.cos(np.radians(facing))
    forward = lean + upper_body.lean + style.rock * plan.amplitude * np.cos(beat - ROCK_DELAY)
    right = min(strafe.lean * plan.pace, MOST_LEAN) * sideways
    pelvis = tilt(facing - style.pelvis_turn * left_back, PELVIS_SHARE * forward, PELVIS_SHARE * right + lists)

    # The head and the hands are steadied against all of the chest's swing but the share that they ride.
    share = np.sqrt(min(plan.pace / RIDE.pace, 1.0))
    ridden = (style.chest_turn if upper_body.lowered else RIDE.turn * share) * left_back
    twist = style.chest_turn * (ARMED_CHEST_TURN if at_the_ready else 1.0) * left_back - ridden
    chest_yaw = (strafe.armed_chest if upper_body.holding else strafe.chest) * sideways
    model = upper_body.model.repeated(len(shares))
    _swing_arms(anatomy, model, upper_body, plan.style.arms, left_back, spread)
    with steadied(anatomy, model, upper_body.holding if at_the_ready else ()):
        carry(anatomy, model, offset, pelvis, tilt(chest_yaw + twist, forward, right + chest_list))
    dip = share * np.cos(beat - RIDE.delay)
    ride(anatomy, model, tilt(ridden, RIDE.pitch * dip, -RIDE.roll * share * np.cos(phase - RIDE.delay)))
    turn_head(anatomy, model, tilt(RIDE.turn * share * left_back - ridden, RIDE.nod * dip))
    return model


def _swing_arms(
    anatomy: Anatomy,
    model: ModelPose,
    upper_body: UpperBodyPose,
    style: styles.ArmStyle,
    left_back: Floats,
    spread: Number,
) -> None:
    for side in SIDES:
        if side not in upper_body.holding:
            swing = -OUTWARD[side] * left_back  # forward as its own side's leg goes back
            forward, elbow, across, out = (mean + gain * swing for mean, gain in style)
            low = ArmMove(*np.array([upper_body.crouched_arm(each) for each in SIDES]).mean(axis=0))
            elbow = np.maximum(elbow, low.elbow + elbow / 2)
            move = ArmMove(forward + low.forward, elbow, across + low.across, out + spread + low.out)
            swing_arm(anatomy, model, side, move)
