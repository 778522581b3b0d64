"""A baked clip made ready to play: in place, closed if it must loop, and with its timing worked out."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..maths import quaternions
from ..maths.angles import wrap
from ..maths.arrays import Bools, Floats, Ints
from ..model.body import Body
from ..model.clip import DISABLE_FOOT_IK, DISTANCE, GROUND_DISTANCE, REMAINING_TURN_YAW, Clip, Kind, RootTrack
from ..model.pose import Pose
from ..posing.sample import closed_loop
from ..posing.travel import in_place
from .foot_tracks import FootTracks, seconds_clear, track_feet
from .loops import best_loop

UP_TO_SPEED = 0.9  # of the clip's own speed
PLAY_ON = 0.6  # seconds that a clip may go on after its action
FIRST_STEP_LEAD = 0.05  # seconds before a foot lifts at which a start is entered


@dataclass(frozen=True, eq=False)
class PlayClip:
    """`kind` is that of the slot which it fills. Curves have one value a frame. `ClipTable` explains the rest."""

    name: str
    kind: Kind
    pose: Pose
    rate: float
    feet: FootTracks
    progress: Floats
    disable_ik: Floats
    phase: Floats | None = None
    loops: bool = False
    crouched: bool = False
    speed: float = 0.0
    direction: float = 0.0
    entry: float = 0.0
    zero: float = 0.0
    exit: float = 0.0
    source_start: float = 0.0  # the time in the source clip of the first frame
    backward: bool = False

    @property
    def duration(self) -> float:
        return (self.pose.count - 1) / self.rate


def still_clip(body: Body, name: str, pose: Pose) -> PlayClip:
    """An idle of two frames, both `pose`."""
    pose = in_place(body, pose.repeated(2), RootTrack(np.zeros((3, 2)), np.zeros(2)))
    feet, pose = track_feet(body, pose, "idle", np.zeros((2, 2)))
    return PlayClip(name, "idle", pose, 1.0, feet, np.zeros(2), np.zeros(2), loops=True)


def prepared_clip(body: Body, clip: Clip, kind: Kind, loops: bool) -> PlayClip:
    bake, whole = clip.baked, in_place(body, clip.pose, clip.baked.root)
    frames = _loop_frames(body, clip, whole, kind) if loops else np.arange(clip.frames)
    frames = frames if len(frames) > 1 else frames.repeat(2)
    pose = closed_loop(whole.take(frames)) if loops else whole.take(frames)
    feet, pose = track_feet(body, pose, kind, seconds_clear(clip)[:, frames])

    def curve(name: str) -> Floats:
        return np.asarray(bake.curves.get(name, np.zeros(clip.frames)), float)[frames]

    played = PlayClip(
        clip.name, kind, pose, clip.rate, feet, np.zeros(len(frames)), curve(DISABLE_FOOT_IK), loops=loops
    )
    played = replace(played, exit=played.duration, source_start=frames[0] / clip.rate)
    if kind in ("start", "cycle", "stop", "pivot"):
        phase = _phase(clip, (frames[0] + np.arange(len(frames))) / clip.rate)
        return _travelling(replace(played, phase=phase, speed=bake.speed, direction=bake.direction), curve(DISTANCE))
    if kind == "turn":
        return _turning(played, curve(REMAINING_TURN_YAW))
    if kind == "land":
        played = replace(played, progress=curve(GROUND_DISTANCE))
        return replace(played, zero=_first_time(played, played.progress >= -1e-3))
    # The game leaves the ground at once, so a jump's wind-up is skipped.
    return replace(played, entry=_first_time(played, played.disable_ik > 0.5) * (kind == "jump" and not loops))


def played_backward(played: PlayClip) -> PlayClip:
    """A cycle for the opposite direction. Where a foot used to lift, it now lands."""
    stance_share = float(np.mean(played.feet.lift == 0))
    return replace(
        played,
        pose=played.pose.take(slice(None, None, -1)),
        feet=played.feet.reversed(),
        phase=None if played.phase is None else stance_share - played.phase[::-1],
        direction=float(wrap(played.direction + 180)),
        source_start=played.source_start + played.duration,
        backward=True,
    )


def _first_time(played: PlayClip, mask: Bools) -> float:
    return int(np.argmax(mask)) / played.rate


def _travelling(played: PlayClip, distance: Floats) -> PlayClip:
    distance = np.maximum.accumulate(distance)
    played = replace(played, progress=distance)
    if played.kind == "cycle":
        moving = np.diff(distance) > 0
        speed = float(np.diff(distance)[moving].mean()) * played.rate if moving.any() else played.speed
        return replace(played, speed=speed)
    times = np.arange(len(distance)) / played.rate
    if played.kind == "stop":
        zero = _first_time(played, distance >= distance[-1] - 1e-3)
        return replace(played, progress=distance - distance[-1], zero=zero, exit=min(zero + PLAY_ON, played.duration))

    zero = float(np.interp(0.0, distance + 1e-9 * times, times))
    fast = (np.gradient(distance) * played.rate >= UP_TO_SPEED * played.speed) & (times > zero)
    exit = min(_first_time(played, fast) + PLAY_ON if fast.any() else np.inf, played.duration - 1 / played.rate)
    if played.kind == "pivot":
        return replace(played, zero=zero, exit=exit, direction=float(wrap(played.direction + 180)))
    # A captured start leans for a long time before it steps, and the game will not wait for that.
    moves = _first_time(played, distance > distance[0] + 1e-3) - 1 / played.rate
    steps = _first_time(played, played.feet.lift.max(axis=0) > 0) - 1 / played.rate - FIRST_STEP_LEAD
    return replace(played, entry=min(max(moves, steps, 0.0), exit), exit=exit)


def _turning(played: PlayClip, remaining: Floats) -> PlayClip:
    done = np.maximum.accumulate(np.clip(1 - remaining / remaining[0], 0, 1))
    done[-1] = 1.0
    entry = max(_first_time(played, done > 0.02) - 0.15, 0.0)
    zero = _first_time(played, done >= 1)
    return replace(played, progress=done, entry=entry, zero=zero, exit=min(zero + PLAY_ON, played.duration))


def _phase(clip: Clip, times: Floats) -> Floats | None:
    """Strides so far, from the markers. Beyond the first and the last, the nearest step's pace goes on."""
    marks = sorted((marker.time, marker.name) for marker in clip.baked.markers if marker.name in ("L", "R"))
    if clip.baked.loop:
        marks = [(time + lap * clip.duration, name) for lap in (-1, 0, 1) for time, name in marks]
    marks = [mark for mark, before in zip(marks, [(-np.inf, ""), *marks], strict=False) if mark[0] > before[0] + 1e-3]
    if len(marks) < 2:
        return None
    at = np.array([time for time, _ in marks])
    strides = np.cumsum([0.5 * (marks[0][1] == "R"), *(1.0 if a[1] == b[1] else 0.5 for a, b in pairwise(marks))])
    paces = np.diff(strides) / np.diff(at)
    beyond = np.minimum(times - at[0], 0) * paces[0] + np.maximum(times - at[-1], 0) * paces[-1]
    return np.interp(times, at, strides) + beyond


def _loop_frames(body: Body, clip: Clip, pose: Pose, kind: Kind) -> Ints:
    """The frames to repeat. A cycle that does not loop gives its most regular stride."""
    everything = np.arange(clip.frames)
    if clip.baked.loop or kind != "cycle" or clip.frames < 3:
        return everything

    def unlike(first: int, last: int) -> float:
        return float(quaternions.angle_between(pose.rotations[..., first], pose.rotations[..., last]).sum())

    usual_change = np.median([unlike(*pair) for pair in pairwise(everything[:60])])
    if unlike(0, -1) < 1.5 * usual_change:  # a loop whose last frame was left off
        return np.append(everything, 0) if unlike(0, -1) > 0.5 * usual_change else everything
    landings = [
        [min(round(marker.time * clip.rate), clip.frames - 1) for marker in clip.baked.markers if marker.name == foot]
        for foot in "LR"
    ]
    strides = [(first, last) for frames in landings for first, last in pairwise(sorted(frames)) if last > first + 3]
    first, last = best_loop(body, clip, *np.transpose(strides)) if strides else (0, clip.frames - 1)
    return everything[first : last + 1]
