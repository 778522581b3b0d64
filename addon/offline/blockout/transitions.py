"""Cycles, and the starts, stops and pivots that lead into and out of them."""

from dataclasses import replace

import numpy as np

from ....runtime.maths.arrays import Floats, smoothstep, spans
from ....runtime.model.body import SIDES
from ....runtime.model.clip import Contact
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.posing.sample import blend
from ....runtime.sim.movement.settings import Movement
from ..movement_profiles import pivot_profile, start_profile, stop_profile
from .anatomy import Anatomy, Leg
from .balance import balance_steps, lean_into
from .course import FOREVER, Course, StepPlan
from .footwork import YAW, FootChannels, Footprint, X, Y, Z, clearance, walk_through
from .legs import Feet, feet_of, seen_from
from .limits import limits_of
from .stance import Stance
from .steps import plan_pivot, plan_start, plan_stop
from .stride import Stride, ground_track
from .take import FOOT_NAMES, GeneratedClip, perform, planned_steps

_ON_GROUND = [X, Y, YAW]
# Beats:
SPEEDING, SETTLING = 0.9, 1.5  # over which the root's speed is averaged, since a body changes more slowly than it
TURNING = (-0.3, 0.9)  # from a pivot's turning point: when the trunk begins and ends its change of stride
NEAR_END = 0.2  # from a clip's end, within which a footprint is moved to suit that end
JOIN_ANGLES, JOIN_PLANTED, JOIN_ALOFT = 0.6, 0.4, 1.5  # over which a foot's difference from an end's pose fades
LANDED_BY = 0.9  # the share of the time to the ground in which it must have faded
BRUSHING = (0.38, 0.2)  # clearances: the height under which a foot must not travel, and the band over which it starts


def cycle(anatomy: Anatomy, stride: Stride) -> GeneratedClip:
    root, _ = stride.steady(anatomy)
    steps = tuple(Contact(FOOT_NAMES[side], step.down, step.up % stride.period) for side, step in stride.prints.items())
    return GeneratedClip(stride.pose_at(np.arange(stride.frames + 1) / stride.rate), root, steps)


def start(anatomy: Anatomy, movement: Movement, stance: Stance, stride: Stride) -> GeneratedClip:
    """From the stance into the cycle."""
    course = Course(start_profile(movement, stride.speed), None, stride)
    return _take(anatomy, course, plan_start(anatomy, course, stance, stride), stance, stride.rate)


def stop(
    anatomy: Anatomy, movement: Movement, stance: Stance, stride: Stride, game_speed: float, lead_in: bool
) -> GeneratedClip:
    """From a frame of the cycle to the stance, over the game's braking distance, and a step more with `lead_in`."""
    # A cycle of another speed than the game's brakes along the same curve, played faster or slower.
    game, haste = stop_profile(movement, game_speed), stride.speed / game_speed
    profile = replace(
        game, speed_in=stride.speed, friction=game.friction * haste, deceleration=game.deceleration * haste**2
    )
    course, first = Course(profile, stride, None), -(stride.frames // 2) * lead_in / stride.rate
    return _take(anatomy, course, plan_stop(anatomy, course, stride, stance, first), stance, stride.rate)


def pivot(anatomy: Anatomy, movement: Movement, stance: Stance, before: Stride, after: Stride) -> GeneratedClip:
    """From a frame of one cycle into the opposite one."""
    course = Course(replace(pivot_profile(movement, before.speed), speed_out=after.speed), before, after)
    return _take(anatomy, course, plan_pivot(anatomy, course, stance, before, after), stance, before.rate)


def _take(anatomy: Anatomy, course: Course, plan: StepPlan, stance: Stance, rate: float) -> GeneratedClip:
    times = plan.first + np.arange(round((plan.last - plan.first) * rate) + 1) / rate
    root = ground_track(course.ground(times))
    first = course.before.pose_at(times[:1] + plan.clock_in) if course.before else stance.pose
    last = course.after.pose_at(times[-1:] + plan.clock_out) if course.after else stance.pose
    ends = feet_of(anatomy, anatomy.model_of(Pose.joined([first, last])))
    feet = {}
    for side in SIDES:
        ends[side][:2] += root.positions[:2, [0, -1]]
        feet[side] = _joined_track(anatomy, anatomy.legs[side], plan.prints[side], times, ends[side])
    in_place = seen_from(root, feet)
    model = _body(anatomy, course, plan, stance, in_place, times, rate)
    limits = limits_of(anatomy, [each for each in (course.before, course.after) if each], rate)
    pose = perform(anatomy, model, in_place, rate, first, last, limits)
    root.positions[:] -= root.positions[:, :1].copy()
    prints = {side: [replace(row[0], down=min(row[0].down, plan.first)), *row[1:]] for side, row in plan.prints.items()}
    return GeneratedClip(pose, root, planned_steps(prints, plan.first, plan.last))


def _joined_track(anatomy: Anatomy, leg: Leg, prints: list[Footprint], times: Floats, ends: Floats) -> FootChannels:
    """A foot's track, bent so that it begins and ends at `ends` `(6, 2)` with no slide."""
    prints = list(prints)
    gaps = ends - walk_through(leg, prints, times[[0, -1]]).channels
    for at, step in enumerate(prints):
        for end in (0, -1):
            # A print that is about to be made, or was just left, moves too. The stance's own prints never do.
            margin = NEAR_END * anatomy.beat if at > 0 and step.up < FOREVER else 1e-6
            if step.down - margin <= times[end] <= step.up + margin:
                flat = step.flat.copy()
                flat[_ON_GROUND] += gaps[_ON_GROUND, end]
                prints[at] = replace(step, flat=flat)
    track = walk_through(leg, prints, times)
    for end in (0, -1):
        gap, away = ends[:, end] - track.channels[:, end], abs(times - times[end])
        # A swinging foot must be back on its plan by the time that it is on the ground.
        aloft = min(away[track.planted].min(initial=np.inf), JOIN_ALOFT * anatomy.beat)
        fades = np.full((6, 1), JOIN_ANGLES * anatomy.beat)
        fades[[*_ON_GROUND, Z]] = max(LANDED_BY * aloft, 1e-6) if aloft else JOIN_PLANTED * anatomy.beat
        track.channels[:] += gap[:, None] * smoothstep(1 - away / fades)
    track.channels[Z, 1:-1] = np.maximum(track.channels[Z, 1:-1], 0)
    _travel_aloft(leg, track)
    return track


def _travel_aloft(leg: Leg, track: FootChannels) -> None:
    """Move whatever ground travel a swing has while it brushes the floor to where the foot is high, in place."""
    for first, last in spans(~track.planted):
        swing = track.channels[:, max(first - 1, 0) : last + 2]
        freedom = smoothstep((np.maximum(swing[Z, 1:], swing[Z, :-1]) / clearance(leg) - BRUSHING[0]) / BRUSHING[1])
        if freedom.sum() >= 1:
            moves = np.diff(swing[:2])
            held = moves * (1 - freedom)
            swing[:2, 1:] += np.cumsum(held.sum(axis=1, keepdims=True) * freedom / freedom.sum() - held, axis=1)


def _body(
    anatomy: Anatomy, course: Course, plan: StepPlan, stance: Stance, feet: Feet, times: Floats, rate: float
) -> ModelPose:
    """The stance and the strides, mixed by speed and leaning into each change of it."""
    before, after, beat = course.before, course.after, anatomy.beat
    strides = [(stride, clock) for stride, clock in ((before, plan.clock_in), (after, plan.clock_out)) if stride]
    poses = [stride.pose_at(times + clock) for stride, clock in strides]
    turned = smoothstep(((times - course.profile.rest_time) / beat - TURNING[0]) / (TURNING[1] - TURNING[0]))
    speed = strides[0][0].speed + (strides[-1][0].speed - strides[0][0].speed) * turned
    memory = (SPEEDING if after else SETTLING) * beat
    late = times - plan.lag
    under_way = smoothstep((course.distance(late) - course.distance(late - memory)) / (memory * speed))
    pose = blend(stance.pose.repeated(len(times)), blend(poses[0], poses[-1], turned), under_way)

    model = anatomy.model_of(pose)
    holding = tuple(side for side in stance.holding if all(side in stride.holding for stride, _ in strides))
    balance_steps(anatomy, model, stance, feet, rate, holding, 1 - under_way)
    lean_into(anatomy, model, course, times, holding)
    return model
