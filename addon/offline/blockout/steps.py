"""Plans the footsteps of a start, a stop and a pivot along the game's own path."""

from dataclasses import replace

import numpy as np

from ....runtime.maths.angles import FORWARD
from ....runtime.model.body import SIDES, Side, other
from .anatomy import GRAVITY, Anatomy
from .course import FOREVER, PIVOT, START, STOP, Course, Prints, StepPlan
from .footwork import YAW, Footprint, StepStyle
from .gait import pace_of
from .legs import seen_from
from .stance import Stance
from .stride import Stride

# In beats and leg lengths.
SHUFFLE = StepStyle(land=7.0, leave=12.0, settle=0.35, peel=0.4, lift=0.04, stride=0.5)


def shuffle(anatomy: Anatomy) -> StepStyle:
    """A small step, on the ball of the foot."""
    beat, size, step = anatomy.beat, anatomy.size, SHUFFLE
    return replace(
        step, settle=step.settle * beat, peel=step.peel * beat, lift=step.lift * size, stride=step.stride * size
    )


def plan_start(anatomy: Anatomy, course: Course, stance: Stance, stride: Stride) -> StepPlan:
    """The rear foot steps first, or sideways the leading one, while the other pushes."""
    lead = _outer_foot(stance, stride) if _is_strafe(stride) else other(_outer_foot(stance, stride))
    prints = {side: [Footprint(0.0, 0.0, stance.feet[side], stride.prints[side].style, landing=0.0)] for side in SIDES}
    earliest, latest = (share * stride.period for share in START.landing)
    clock = _set_off(course, stride, prints, lead, max(earliest, START.soonest * anatomy.beat), latest)
    lift = min(max(START.wait * anatomy.beat, 2 / stride.rate), prints[lead][1].down / 3)
    prints[lead][0] = replace(prints[lead][0], up=lift, leaving=START.leaving)
    return StepPlan(prints, 0.0, _carry_on(anatomy, course, stride, prints, clock), clock_out=clock)


def plan_stop(anatomy: Anatomy, course: Course, stride: Stride, stance: Stance, first: float) -> StepPlan:
    """One foot braces ahead and the other comes up into the stance. After a hard stop, the first steps back into it."""
    brace, beat, profile = _bracing_foot(anatomy, stance, stride), anatomy.beat, course.profile
    hard = np.interp(pace_of(anatomy, stride.speed), STOP.paces, (0, 1))
    reach = (
        STOP.reach
        * max(float(hard), STOP.sideways * _is_strafe(stride))
        * min(1.0, stride.speed / profile.rest_time / GRAVITY)
    )
    beyond = 0.0  # where the trailing foot lands first, it is the leading one that goes on to reach, if it crosses
    if brace != _outer_foot(stance, stride):
        crosses = abs(stride.prints[brace].flat[YAW]) >= PIVOT.same_yaw
        reach, beyond = 0.0, STOP.beyond * reach * crosses
    flat, usual = stance.feet[brace].copy(), stride.prints[brace]
    stays = reach < STOP.least_reach and abs(usual.flat[YAW] - flat[YAW]) < PIVOT.same_yaw
    if not stays:
        flat[:2] += stride.way * reach * anatomy.size
        flat[2:] = usual.flat[2:]
        flat[YAW] += STOP.brace_turn * (stance.feet[brace][YAW] - flat[YAW])
    ahead = float(flat[:2] @ stride.way)
    down = max(
        min(course.time_at(ahead - stride.lead(brace)), profile.rest_time),
        _swing_left(anatomy, stride, brace, profile.rest_distance + ahead),
    )
    # The distance is the game's, so it is the step's timing that gives way to a frame where the cycle's feet are clean.
    wanted = round((usual.down - down + first) * stride.rate)
    shifts = np.array(sorted(range(-(stride.frames // 3), int(down * stride.rate / 2) + 1), key=abs))
    down += (wanted - stride.join_frame(wanted + shifts)) / stride.rate
    prints, clock = _come_in(course, stride, brace, down, first)

    style, closing = shuffle(anatomy), prints[other(brace)][-1]
    braced = replace(prints[brace][-1], up=FOREVER, flat=flat, landing=STOP.brace_roll, leaving=1.0)
    # A runner's shortened step comes down sooner.
    flight = min(max(-stride.overlap(other(brace)), 0.0), braced.down - first)
    braced = replace(braced, down=braced.down - STOP.hurry * flight, style=_leaving_as(braced.style, style))
    done = max(braced.down + STOP.pause * beat, closing.up + STOP.close * beat)
    swing = replace(
        style, lift=STOP.close_lift * closing.style.lift, kick=closing.style.kick, stride=closing.style.stride / 2
    )
    closed = stance.feet[other(brace)].copy()
    closed[:2] += stride.way * beyond * anatomy.size
    prints[other(brace)].append(Footprint(done, FOREVER, closed, swing))
    prints[brace][-1] = braced
    for side in ([] if stays else [brace]) + ([other(brace)] if beyond else []):
        prints[side][-1] = replace(prints[side][-1], up=done + STOP.pause * beat)
        done += (STOP.pause + (STOP.quick_back if beyond else STOP.back)) * beat
        prints[side].append(Footprint(done, FOREVER, stance.feet[side], style))
    last = max(done + STOP.settle * beat, profile.duration + STOP.still * beat)
    return StepPlan(prints, first, _whole(stride, last), clock_in=clock, lag=STOP.uncross * beat * (beyond > 0))


def _swing_left(anatomy: Anatomy, stride: Stride, side: Side, place: float) -> float:
    """Seconds from a stop's first frame to this foot's landing, `place` metres ahead of where the root then is.

    That frame is the stride's last on which the other foot stays down and this one still has some way to go.
    """
    feet, usual = seen_from(*stride.steady(anatomy)), stride.prints[side]
    left = (usual.down - np.arange(stride.frames + 1) / stride.rate) % stride.period
    bearing = feet[other(side)].planted
    swinging = (
        bearing & np.append(bearing[1:], bearing[1]) & ~feet[side].planted & (left >= STOP.soonest * anatomy.beat)
    )
    fits = swinging & (stride.way @ feet[side].channels[:2] < place - STOP.swing_left * anatomy.size)
    return float(left[fits].min(initial=left[swinging].max(initial=STOP.soonest * anatomy.beat)))


def plan_pivot(anatomy: Anatomy, course: Course, stance: Stance, before: Stride, after: Stride) -> StepPlan:
    """The outer foot braces beyond the turning point. The inner one, under the body, pushes as the outer steps off."""
    outer, beat, rest = _outer_foot(stance, before), anatomy.beat, course.profile.rest_time
    inner, down = other(outer), rest - PIVOT.early * beat
    first = -_whole(before, max(0.0, -down) + PIVOT.lead_in * before.period)
    prints, clock_in = _come_in(course, before, outer, down, first)
    first = _lead_in(before, first, clock_in)

    braced, behind, usual = prints[outer][-1], prints[inner][-1], after.prints[inner]
    flat = braced.flat.copy()
    crosses = abs(usual.flat[YAW] - behind.flat[YAW]) >= PIVOT.same_yaw
    if behind.up > braced.down and not crosses:
        rocks = (rest, PIVOT.rock * behind.style.leave * behind.leaving)
        prints[inner][-1] = replace(behind, style=_leaving_as(behind.style, usual.style), rocks=rocks)
        reach, lifts = PIVOT.lead * before.lead(outer), braced.down + PIVOT.held * beat
    else:
        lands = max(
            braced.down + PIVOT.early * beat, behind.up + (PIVOT.turn_round if crosses else PIVOT.gather) * beat
        )
        step = after.footprint(inner, lands, course.ground(lands))
        step.flat[:2] += after.way * min(PIVOT.under * anatomy.size - after.lead(inner), 0.0)
        step.flat[YAW] += (1 - PIVOT.under_turn) * (behind.flat[YAW] - step.flat[YAW])
        small = shuffle(anatomy)
        style = replace(_leaving_as(small, usual.style), lift=PIVOT.gather_lift * anatomy.size)
        prints[inner].append(replace(step, style=style))
        reach = min(PIVOT.lead * before.lead(outer), PIVOT.reach * anatomy.size)
        lifts = max(braced.down + PIVOT.held * beat, lands)
        # A strafe exchanges the lanes. The brace lands between them, after passing the other leg in its old one.
        change = (after.footprint(outer, braced.down, course.ground(braced.down)).flat - flat)[:2]
        change = (change - before.way * (change @ before.way)) / 2
        flat[:2] += change
        braced = replace(braced, detour=(-change[0], -change[1]))
    flat[:2] += before.way * (reach - flat[:2] @ before.way)
    flat[YAW] += PIVOT.brace_turn * (after.prints[outer].flat[YAW] - flat[YAW])

    leaving = after.prints[outer]
    hips_ahead = float(after.way @ anatomy.hip_centre(anatomy.model_of(after.pose))[:2].mean(axis=1))
    out_of_reach = course.time_at(max(PIVOT.longest * anatomy.size - reach - max(hips_ahead, 0.0), 0.0))
    lifts = max(min(lifts, out_of_reach), braced.down + 1 / after.rate)
    swing = min(PIVOT.swing * (after.period - (leaving.up - leaving.down)), PIVOT.longest_swing * beat)
    clock_out = _set_off(course, after, prints, outer, lifts + swing, rest + PIVOT.latest * after.period)
    spent = course.time_at(max(after.trail(outer) - reach, 0.0))
    up = max(lifts, min(prints[outer][-1].down - swing, spent, out_of_reach))
    style = _leaving_as(braced.style, leaving.style)
    braced = replace(braced, up=up, flat=flat, style=style, landing=PIVOT.brace_roll, leaving=PIVOT.brace_roll)
    step = prints[outer][-1]
    ramps = PIVOT.first_ramps if crosses else step.style.ramps
    step = replace(step, style=replace(step.style, lift=PIVOT.first_lift * step.style.lift, ramps=ramps))
    prints[outer][-2:] = braced, _into_lane(braced, step, after)
    return StepPlan(prints, first, _carry_on(anatomy, course, after, prints, clock_out), clock_in, clock_out)


def _leaving_as(style: StepStyle, later: StepStyle) -> StepStyle:
    return replace(style, leave=later.leave, peel=later.peel, stance_accent=None)


def _is_strafe(stride: Stride) -> bool:
    return 45 < abs(stride.heading) < 135


def _outer_foot(stance: Stance, stride: Stride) -> Side:
    """The one that stands further along the way of travel."""
    return max(SIDES, key=lambda side: float(stance.feet[side][:2] @ stride.way))


def _bracing_foot(anatomy: Anatomy, stance: Stance, stride: Stride) -> Side:
    """Sideways it is the left one either way, so that each side's mirror image gives the other side's on the right."""
    crosses = abs(stride.prints["left"].flat[YAW]) >= PIVOT.same_yaw
    # A left foot that crosses in front can only land in a stance that has it well ahead.
    ahead = FORWARD[:2] @ (stance.feet["left"] - stance.feet["right"])[:2] > STOP.stagger * anatomy.size
    skips = min(map(stride.overlap, SIDES)) < 0  # the stop would begin with both feet in the air
    return "left" if _is_strafe(stride) and (ahead if crosses else not skips) else _outer_foot(stance, stride)


def _whole(stride: Stride, seconds: float) -> float:
    """Rounded up to a frame."""
    return float(np.ceil(seconds * stride.rate - 1e-6)) / stride.rate


def _come_in(course: Course, stride: Stride, last: Side, down: float, first: float) -> tuple[Prints, float]:
    """The stride's steps from before `first` until the foot `last` lands at about `down`, and the stride's clock."""
    clock = round((stride.prints[last].down - down) * stride.rate) / stride.rate
    down = stride.prints[last].down - clock
    prints = {}
    for side in SIDES:
        latest = down - (stride.prints[last].down - stride.prints[side].down) % stride.period
        count = max(0, int((latest - first) / stride.period)) + 3
        prints[side] = [course.footprint(stride, side, latest - back * stride.period) for back in range(count, -1, -1)]
    return prints, clock


def _set_off(course: Course, stride: Stride, prints: Prints, lead: Side, earliest: float, latest: float) -> float:
    """Add `lead`'s first step, between two times, and time the other foot's push. Returns the stride's clock."""
    push = other(lead)
    pushing, trail, overlap = prints[push][-1], stride.trail(push), stride.overlap(push)
    least, most = (share * trail for share in START.spent)
    # A foot that is square to its push cannot roll along it, so the leg runs out sooner.
    most *= START.square_push if abs(pushing.flat[YAW] - stride.prints[push].flat[YAW]) > PIVOT.same_yaw else 1.0
    spent = course.time_at(max(float(pushing.flat[:2] @ stride.way) + most, least))
    down = max(earliest, min(spent - overlap, latest))
    clock = round((stride.prints[lead].down - down) * stride.rate) / stride.rate
    down = stride.prints[lead].down - clock
    prints[lead].append(course.footprint(stride, lead, down))
    up = max(min(spent, down + max(overlap, 0.0)), pushing.down + 1 / stride.rate)
    behind = float((course.ground(up) - pushing.flat[:2]) @ stride.way)
    prints[push][-1] = replace(pushing, up=up, leaving=float(np.clip(behind / max(trail, 1e-3), START.push_roll, 1)))
    return clock


def _into_lane(before: Footprint, step: Footprint, stride: Stride) -> Footprint:
    """Change lanes early in the swing, so as to be clear of the other leg when passing it."""
    change = (step.flat - before.flat)[:2]
    x, y = START.lane * (change - stride.way * (change @ stride.way))
    return replace(step, detour=(x, y), turns_early=True)


def _lead_in(stride: Stride, first: float, clock: float) -> float:
    """`first`, or a little earlier if the cycle's feet are not clean on that frame."""
    frame = stride.join_frame(round((first + clock) * stride.rate) - np.arange(stride.frames // 2 + 1))
    return frame / stride.rate - clock


def _carry_on(anatomy: Anatomy, course: Course, stride: Stride, prints: Prints, clock: float) -> float:
    """Add steps until the stride is steady and at the frame where it is joined, and return that time."""
    set_off = max(row[-1].down for row in prints.values())
    steady = max(course.profile.duration + max(stride.period, START.steady * anatomy.beat), set_off + stride.period)
    joined = stride.join_frame(np.arange(stride.frames)) / stride.rate - clock
    last = joined + float(np.ceil((steady - joined) / stride.period)) * stride.period
    for side, row in prints.items():
        down = set_off + 1e-6 + (stride.prints[side].down - clock - set_off - 1e-6) % stride.period
        while row[-1].down <= last:
            step = _into_lane(row[-1], course.footprint(stride, side, down), stride)
            # A swing that is longer than the stride's ends as that one does, or it would catch the other foot up.
            usual = min((stride.period - step.up + down) / (down - row[-1].up), 1.0)
            gaining, losing = np.multiply(step.style.ramps, usual)
            row.append(replace(step, style=replace(step.style, ramps=(gaining + 1 - usual, losing))))
            down += stride.period
    return last
