"""Plants the target's feet where the source's are planted, and fits the pelvis and the knees to them."""

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, UP
from ....runtime.maths.arrays import Floats, clamp, smoothstep, spans
from ....runtime.maths.vectors import TINY, cross, dot, flattened, length, pelvis_drop, unit
from ....runtime.model.body import REFERENCE_LEG, Body, Limb
from ....runtime.model.pose import ModelPose
from ....runtime.posing.kinematics import turn_joints
from ....runtime.posing.proportions import standing_model
from ....runtime.posing.two_bone import reach
from ..maths.rotations import from_rotation_vector, tilt_of
from ..maths.signals import changes, ramp, resampled, smoothed, summed, windows
from ..posing.measures import from_standing, waist_up
from .footsteps import Footsteps, lowest_points, sole_ends
from .rotations import jointed
from .settings import RetargetSettings

NEARLY_FLAT = (5.0, 18.0)  # degrees: a planted foot is laid flat below the first, and keeps its tilt above the second
MEANT_SLIP = (0.05, 0.12)  # metres in one step of a person: less is noise and goes, more is a skid and stays
UNDER_BODY = (0.3, 0.7)  # the cosine of a leg's angle from the vertical, over which it comes to bear weight
UPSIDE_DOWN = (150.0, 70.0)  # degrees of a foot's tilt
ALOFT = (0.01, 0.12)  # of the leg, under a swinging foot
LEAST_LIFT = 0.015  # metres, of a swinging foot on a body of any size
LEVEL_SOLE = 0.004  # metres between the heights of heel and ball, within which either may be the pivot
BEND_KEPT = 0.6  # of the source's knee bend, at the least: a knee that locks straight is seen as a pop
PELVIS_SECONDS = 0.2  # over which the pelvis gives way
UNLIKE_HIPS = (1.1, 2.0)  # the ratio of two bodies' hip widths, in leg lengths
MOST_TIP = 12.0  # degrees
MOST_SINK = 0.15  # of the leg
KNEE_FORWARD = 0.06  # of the thigh: a knee that is less far ahead of the leg's line folds straight ahead


def plant_feet(
    source: Body, body: Body, model: ModelPose, steps: Footsteps, rate: float, lap: int, settings: RetargetSettings
) -> None:
    """In place. `lap` is the number of frames after which a loop repeats, or 0."""
    legs, skeleton, scale = body.humanoid.legs(), jointed(body), body.leg_length / source.leg_length
    feet, thighs = [leg.end for leg in legs], [leg.upper for leg in legs]
    _flatten_soles(body, model, steps, rate, min(_foot_size(source) / _foot_size(body), 1.0))
    free = model.positions[:, feet]
    arms, above_sole = sole_ends(body, model) - free[:, None], free[2] - lowest_points(body, model)
    outward = quaternions.rotate(from_standing(body, model, body.humanoid.joints["hips"]), -RIGHT)
    ankles = free + outward[:, None] * np.array([0.5, -0.5])[:, None] * settings.stance_width
    treadmill = steps.treadmill[:, None] * scale
    ankles[:2] = _locked(ankles[:2] + treadmill, arms, steps, scale, source.leg_length, lap) - treadmill
    touching, lifts = steps.grounds * scale + above_sole, _least_lifts(steps, ankles[:2] + treadmill)
    ankles[2] = touching + np.maximum(steps.clearances * scale, lifts)

    longest = np.array([_longest(model, leg) for leg in legs])
    aloft = ramp(steps.clearances / source.leg_length, ALOFT) * ~steps.planted
    hanging = free - model.positions[:, thighs]
    rises = -pelvis_drop(ankles - model.positions[:, thighs], length(hanging))
    _tip_pelvis(source, body, model, rises, (ramp(-unit(hanging)[2], UNDER_BODY) * (1 - aloft)).min(axis=0), rate)
    rise = _pelvis_rise(ankles - model.positions[:, thighs], hanging, longest, steps, rate, body, settings.hips_height)
    model.positions[2, skeleton.subtree(body.humanoid.joints["hips"])] += rise
    # Well clear of the ground, a foot goes where the leg's angles put it.
    ankles[2] += aloft * (
        np.maximum(model.positions[2, feet], touching + np.maximum(steps.clearances * scale / 2, lifts)) - ankles[2]
    )
    lines = ankles - model.positions[:, thighs]
    # A swinging foot that is out of reach comes nearer, but never lower.
    lines *= np.minimum(longest / np.maximum(length(lines), TINY), 1.0)
    lines[2] = np.maximum(lines[2], ankles[2] - model.positions[2, thighs])
    for side, leg in enumerate(legs):
        _bend_knee(body, model, leg, model.positions[:, leg.upper] + lines[:, side])


def _foot_size(body: Body) -> float:
    """The distance from the ankle to the ball, in leg lengths."""
    return float(np.mean([length(sole.ball) for sole in body.soles.values()])) / body.leg_length + TINY


def _flatten_soles(body: Body, model: ModelPose, steps: Footsteps, rate: float, roll: float) -> None:
    """Still a captured foot's rocking, and keep toes out of the floor.

    A walking foot keeps the share `roll` of its tilt, since a large one on a short leg would lift the knee.
    """
    skeleton = jointed(body)
    weights = smoothed(windows(steps.planted.astype(float), round(rate / 20)).max(axis=-1), rate / 10)
    toes = [body.humanoid.joints.get(f"{side}_toe") for side in ("left", "right")]
    for leg, toe, weight, clearance in zip(body.humanoid.legs(), toes, weights, steps.clearances, strict=True):
        turn = from_standing(body, model, leg.end)
        down = unit(model.positions[:, leg.upper] - model.positions[:, leg.end])[2]
        walking = ramp(down, UNDER_BODY) * ramp(tilt_of(turn), UPSIDE_DOWN)
        kept = (1 - weight * (1 - ramp(tilt_of(turn), NEARLY_FLAT))) * (1 - walking * (1 - roll))
        level = quaternions.partial(quaternions.between(quaternions.rotate(turn, UP), UP[:, None]), 1 - kept)
        turn_joints(model, skeleton.subtree(leg.end), level, model.positions[:, leg.end].copy())
        if toe is not None:
            at = standing_model(body).positions[:, :, 0]
            ahead = unit(flattened(at[:, toe] - at[:, leg.end], UP))
            turn = from_standing(body, model, toe)
            points, across = quaternions.rotate(turn, ahead), quaternions.rotate(turn, cross(ahead, UP))
            room = np.arcsin(clamp(clearance / (0.08 * body.leg_length), 0.0, 1.0))
            dip = np.degrees(np.maximum(-np.arcsin(clamp(points[2], -1.0, 1.0)) - room, 0.0))
            dip *= clamp(4 * cross(across, points)[2] + 1, 0.0, 1.0)  # not while the foot lies on its back
            turn_joints(model, skeleton.subtree(toe), quaternions.about(across, dip), model.positions[:, toe].copy())


def _locked(free: Floats, arms: Floats, steps: Footsteps, scale: float, source_leg: float, lap: int) -> Floats:
    """The ankles' paths on the ground `(2, 2 feet, F)`, on which the lower end of a planted sole stays put."""
    heel_below = arms[2, 1] - arms[2, 0]
    heel_below = (heel_below[:, 1:] + heel_below[:, :-1]) / 2
    on_heel = np.where(abs(heel_below) < LEVEL_SOLE, steps.heel_stiller, heel_below > 0)
    rolls = -np.where(on_heel, changes(arms[:2, 0]), changes(arms[:2, 1]))
    frames, result = np.arange(free.shape[-1]), free.copy()
    for side in range(2):
        shifts = np.zeros_like(free[:, side])
        for first, last in spans(steps.planted[side]):
            slip = steps.slips[:, side, first:last]
            meant = ramp(length(summed(slip)).max() * REFERENCE_LEG / source_leg, MEANT_SLIP)
            roll = rolls[:, side, first:last]
            if lap and last - first == 3 * lap:  # never lifted, so its pivoting must bring it back to where it began
                roll = roll - roll[:, lap : 2 * lap].mean(axis=1, keepdims=True)
            shift = summed(roll + slip * meant * min(scale, 1.0)) - free[:, side, first : last + 1]
            shifts[:, first : last + 1] = shift - shift.mean(axis=1, keepdims=True)
        if (known := frames[steps.planted[side]]).size:
            result[:, side] += resampled(shifts[:, known], known.astype(float), frames.astype(float))
    return result


def _least_lifts(steps: Footsteps, paths: Floats) -> Floats:
    """A foot is lifted clear as it moves, where the source's skims the floor or a small body's would. `(2, F)`."""
    lifts, travelled = np.zeros(steps.planted.shape), summed(length(changes(paths)))
    for side, planted in enumerate(steps.planted):
        since = travelled[side] - np.maximum.accumulate(np.where(planted, travelled[side], -np.inf))
        until = np.minimum.accumulate(np.where(planted, travelled[side], np.inf)[::-1])[::-1] - travelled[side]
        swinging = smoothstep(np.minimum(since, until) / (LEAST_LIFT / 4))
        swinging = (swinging + windows(swinging, 1).min(axis=-1)) / 2  # half way on the frames of leaving and landing
        # With both feet dragged along the floor, nothing would hold the body up.
        height = steps.clearances[side] + np.maximum(steps.drifts[side], 0.0)
        lifts[side] = LEAST_LIFT * swinging * np.maximum(steps.planted[1 - side], smoothstep(3 * height / LEAST_LIFT))
    return lifts


def _longest(model: ModelPose, leg: Limb) -> Floats:
    """From hip to ankle, with the knee as straight as it may become."""
    hip, knee, ankle = (model.positions[:, joint] for joint in (leg.upper, leg.lower, leg.end))
    thigh, shin = length(knee - hip), length(ankle - knee)
    bend = np.arccos(clamp(dot(unit(knee - hip), unit(ankle - knee)), -1.0, 1.0))
    return np.sqrt(thigh**2 + shin**2 + 2 * thigh * shin * np.cos(BEND_KEPT * bend))


def _tip_pelvis(source: Body, body: Body, model: ModelPose, rises: Floats, weights: Floats, rate: float) -> None:
    """Tip it sideways toward the `rises` `(2, F)` that suit the two legs. They and the spine keep their angles.

    The same list drops a wide pelvis's free side much further than a narrow one's, so this counts by how they differ.
    """
    widths = [
        float(length(np.diff(standing_model(each).positions[:, each.humanoid.either("thigh"), 0]))[0]) / each.leg_length
        for each in (source, body)
    ]
    skeleton, thighs = jointed(body), body.humanoid.either("thigh")
    left, right = model.positions[:, thighs[0]], model.positions[:, thighs[1]]
    unlike = ramp(np.array(max(widths) / (min(widths) + TINY)), UNLIKE_HIPS)
    degrees = clamp(np.degrees((rises[0] - rises[1]) / (length(left - right) + TINY)), -MOST_TIP, MOST_TIP)
    degrees = smoothed(degrees * weights * unlike, PELVIS_SECONDS * rate / 2)
    turn = from_rotation_vector(cross(unit(left - right), UP) * degrees)
    turn_joints(model, skeleton.subtree(body.humanoid.joints["hips"]), turn, (left + right) / 2)
    for joint in (*thighs, *waist_up(body)[:1]):
        turn_joints(model, skeleton.subtree(joint), quaternions.inverse(turn), model.positions[:, joint].copy())


def _pelvis_rise(
    lines: Floats, free: Floats, longest: Floats, steps: Footsteps, rate: float, body: Body, asked: float
) -> Floats:
    """`(F,)`: so that the planted legs bend about as the source's do, and none has to stretch past `longest`."""
    frames, window = np.arange(lines.shape[-1]), PELVIS_SECONDS * rate
    most = MOST_SINK * body.leg_length
    bearing = steps.planted * ramp(-unit(free)[2], UNDER_BODY)
    rise: Floats = np.zeros(frames.size)
    if (borne := bearing.sum(axis=0) > 0.5).any():
        wanted = (clamp(-pelvis_drop(lines, length(free)), -most, most) * bearing).sum(axis=0)
        rise = np.interp(frames, frames[borne], wanted[borne] / bearing.sum(axis=0)[borne])
    rise = smoothed(rise, window) + asked
    excess = (clamp(rise + pelvis_drop(lines, longest), 0.0, most + abs(asked)) * bearing).max(axis=0)
    reach_frames = max(round(window / 3), 1)
    return rise - windows(windows(excess, reach_frames).max(axis=-1), reach_frames).mean(axis=-1)


def _bend_knee(body: Body, model: ModelPose, leg: Limb, ankle: Floats) -> None:
    """The leg is straightened first, so that a knee that is nearly straight folds forward and never back."""
    hip, knee, end = (model.positions[:, joint].copy() for joint in (leg.upper, leg.lower, leg.end))
    line = unit(end - hip)
    ahead = unit(flattened(quaternions.rotate(from_standing(body, model, leg.upper), FORWARD), line))
    out = flattened(knee - hip, line) / np.maximum(length(knee - hip), TINY)
    lacking = np.maximum(KNEE_FORWARD - dot(out, ahead), 0.0) * (1 - smoothstep(length(out) / KNEE_FORWARD / 3 - 1))
    reach(jointed(body), model, leg, hip + line * 2 * body.leg_length)
    reach(jointed(body), model, leg, ankle, bend=out + ahead * lacking)
