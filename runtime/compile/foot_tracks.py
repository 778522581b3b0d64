"""A clip's feet as tracks, cleaned so that height alone tells a planted foot from a swinging one."""

from dataclasses import dataclass

import numpy as np

from ..maths import quaternions
from ..maths.arrays import Bools, Floats, Ints, spans
from ..model.body import Body
from ..model.clip import Clip, Kind
from ..model.pose import ModelPose, Pose
from ..model.skeleton import OBJECT
from ..posing.kinematics import to_local, to_model
from ..sim.clip_table import GRIP_HEIGHT
from .rig import foot_roll

DOWN = 0.02  # metres above its lowest within which a foot in contact is put on the floor
SWING_HEIGHT, SWING_RAMP = 0.032, 0.06  # a swinging foot is raised to at least this, in this many seconds
FLOOR_ERRORS = (0.01, 0.15)  # metres: less is left as it was made, and more is taken to be meant
ON_TIPTOE = 1.04  # times the hips' standing height


@dataclass(frozen=True, eq=False)
class FootTracks:
    """Both feet on the second-last axis, and frames on the last. See `FootRoll`."""

    place: Floats
    yaw: Floats
    lift: Floats
    tilt: Floats
    base: Floats  # clearance that a standing foot keeps, as it was posed

    def reversed(self) -> "FootTracks":
        return FootTracks(*(track[..., ::-1] for track in vars(self).values()))


def track_feet(body: Body, pose: Pose, kind: Kind, clear_for: Floats) -> tuple[FootTracks, Pose]:
    """The tracks of an in-place pose, and that pose with any error in its floor taken out. See `seconds_clear`."""
    roll, zero = foot_roll(body), np.zeros((2, pose.count))
    if roll is None:
        return FootTracks(np.array([zero, zero]), zero, zero, quaternions.identity(2, pose.count), zero), pose
    model = to_model(body.skeleton, pose)
    place, yaw, clearance, tilt = roll.measure(model)

    if kind == "idle":
        usual = np.median(clearance, axis=1, keepdims=True)
        floor = np.full(pose.count, usual.min() * (FLOOR_ERRORS[0] < abs(usual.min()) < FLOOR_ERRORS[1]))
        lift = np.maximum(clearance - usual - DOWN, 0)
        base = clearance - floor - lift
    else:
        floors = np.array([_floor_under(*each) for each in zip(clearance, clear_for, strict=True)])
        lift = np.maximum(clearance - floors, 0)
        ramp = SWING_HEIGHT * np.minimum(clear_for / SWING_RAMP, 1) * (clear_for.min(axis=1, keepdims=True) == 0)
        lift, base = np.where((clear_for == 0) & (lift < DOWN), 0.0, np.maximum(lift, ramp)), zero
        floor = _level(floors.mean(axis=0), kind)
        if kind in ("jump", "fall", "land"):
            floor = _floor_in_air(body, model, clearance, floor)
            lift = np.where(lift > 0, np.maximum(clearance - floor, ramp), 0.0)

    if floor.any():
        above = body.skeleton.ancestors(body.humanoid.joints.get("hips", OBJECT))
        model.positions[2, np.setdiff1d(np.arange(len(body.skeleton)), above)] -= floor
        pose = to_local(body.skeleton, model)
    return FootTracks(place, yaw, lift, tilt, base), pose


def _floor_in_air(body: Body, model: ModelPose, clearance: Floats, floor: Floats) -> Floats:
    """The movement supplies the height, so any arc left on the hips goes. Pointed toes must still clear the ground."""
    hips = body.humanoid.joints.get("hips", OBJECT)
    tallest = ON_TIPTOE * to_model(body.skeleton, body.standing).positions[2, hips, 0]
    return np.minimum(np.maximum(floor, model.positions[2, hips] - tallest), clearance.min(axis=0))


def seconds_clear(clip: Clip) -> Floats:
    """`(2 feet, frames)`: how long before or after that foot's nearest contact each frame is."""
    clear = np.full((2, clip.frames), np.inf)
    for contact in clip.baked.contacts:
        (down, up), foot = contact.ends(clip.duration), "LR".index(contact.foot)
        for lap in (-1, 0, 1) if clip.baked.loop else (0,):
            times = clip.times + lap * clip.duration
            clear[foot] = np.minimum(clear[foot], np.maximum(down - times, times - up - clip.duration * (up < down)))
    return np.maximum(clear - 1e-6, 0)


def _floor_under(clearance: Floats, clear_for: Floats) -> Floats:
    """The height at which this foot is planted, carried from each contact to the next."""
    stances = spans(clear_for == 0)
    if not stances:
        return np.zeros_like(clearance)
    lows = [np.percentile(clearance[first : last + 1], 30) for first, last in stances]
    return np.interp(np.arange(len(clearance)), np.ravel(stances), np.repeat(lows, 2))


def _level(floor: Floats, kind: Kind) -> Floats:
    """What to take off the whole body: a straight line through a floor that drifts, or one height for a loop."""
    if kind == "cycle" or len(floor) < 3:
        return np.full(len(floor), floor.mean())
    frames = np.arange(len(floor))
    return np.polyval(np.polyfit(frames, floor, 1), frames)


def touchdowns(feet: Floats, firsts: Ints, looping: Bools) -> Floats:
    """`(3, 2 feet, frames)`: the frames until that foot is next down, and its x and y in the clip then."""
    table = np.zeros((3, 2, feet.shape[1]), np.float32)
    ends = [*firsts[1:], table.shape[2]]
    for first, end, loops in zip(firsts, ends, looping, strict=True):
        for foot in range(2):
            x, y, _, lift = feet[foot:8:2, first:end]  # the rows of `ClipFeet`, left and right in turn
            rows, period = np.arange(end - first), max(end - first - 1, 1)
            lands = np.flatnonzero((lift[:-1] > GRIP_HEIGHT) & (lift[1:] <= GRIP_HEIGHT))
            times = lands + (lift[lands] - GRIP_HEIGHT) / (lift[lands] - lift[lands + 1])
            times = np.append(times, times[0] + period if loops and len(times) else period)
            swings = (lift > GRIP_HEIGHT) | (np.append(lift[1:], 0.0) > GRIP_HEIGHT)
            at = np.where(swings, times[np.searchsorted(times, rows).clip(0, len(times) - 1)], rows)
            within = np.where(at > period, at - period, at)
            table[:, foot, first:end] = at - rows, np.interp(within, rows, x), np.interp(within, rows, y)
    return table
