"""Turns captured takes into game clips. Each function takes a baked clip and returns baked copies."""

from dataclasses import replace

import numpy as np

from ....runtime.compile.loops import best_loop
from ....runtime.errors import AimstrideError
from ....runtime.maths.angles import direction, turned, unwrap, wrap, yaw_of
from ....runtime.maths.arrays import Floats, Ints
from ....runtime.maths.vectors import length
from ....runtime.model.body import REFERENCE_LEG, Body
from ....runtime.model.clip import Bake, Clip, Kind, RootTrack
from ....runtime.model.pose import Pose
from ....runtime.posing.sample import closed_loop
from ....runtime.posing.travel import in_place
from ..bake.climbs import rise_of
from ..bake.clip import bake_clip
from ..bake.kind import keeps_level
from ..bake.motion import measure_motion
from ..bake.path import progress
from ..bake.settings import ClipSettings
from ..maths.signals import smoothed
from .moves import Move, find_moves
from .root_motion import keyed_on

SNAP = 25.0  # degrees: travel this near to ahead, back or aside is made exactly so
SHORTEST_IDLE = 2.0  # seconds: a shorter idle loop shows its repeats
_CANDIDATES = 150  # first and last frames tried for an idle's loop


def straightened(body: Body, clip: Clip) -> Clip:
    """A copy from the origin, facing ahead, on a level floor. A start, cycle or stop also gets a straight path."""
    still, root = _straight(body, clip)
    return _rebaked(body, clip, keyed_on(body, still, root, clip.baked.source), ClipSettings(kind=clip.baked.kind))


def split_into_moves(body: Body, clip: Clip) -> list[Clip]:
    """Its idles, starts, cycles, stops and pivots, each straightened, and named as `Take_Start` or `Take_Cycle2`."""
    moves = moves_to_split(body, clip)
    pieces, kinds = [], [kind for kind, _, _ in moves]
    for index, (kind, first, last) in enumerate(moves):
        number = kinds[: index + 1].count(kind) if kinds.count(kind) > 1 else ""
        # Once along the take's track, and again along the piece's own, which fits it more closely.
        piece = straightened(body, straightened(body, _piece(clip, kind, first, last)))
        pieces.append(replace(piece, name=f"{clip.name}_{kind.capitalize()}{number}"))
    return pieces


def moves_to_split(body: Body, clip: Clip) -> list[Move]:
    _require_ground_moves(clip, "split")
    moves = find_moves(clip, body.leg_length / REFERENCE_LEG)
    if all(last - first > 0.9 * clip.frames for _, first, last in moves):
        raise AimstrideError(
            f'clip "{clip.name}" holds only one move, so there is nothing to split. Straighten or trim it instead.'
        )
    # A rest in which the body sits or crouches down is no idle.
    return [move for move in moves if move[0] != "idle" or keeps_level(measure_motion(body, _piece(clip, *move)))]


def trimmed_to_loop(body: Body, clip: Clip) -> Clip:
    """The stride, or stretch of idle, whose ends match best, with the last of the mismatch spread over it.

    A stride starts where the left foot lands, so that all cycles lead with the same foot.
    """
    _require_ground_moves(clip, "trimmed to a loop")
    bake = clip.baked
    kind: Kind = "idle" if bake.kind == "idle" else "cycle"
    first, last = _best_window(body, clip)
    still, root = _straight(body, _piece(clip, kind, first, last))
    count, ahead = last - first, np.zeros(last - first + 1)
    even = np.linspace(0, root.positions[:, -1] * [1, 1, _climbs(body, clip)], count + 1, axis=1)
    # What the track had beyond an even speed goes back into the pose, or the feet would slide by that much.
    surge = root.positions - even
    if bake.source == "hips":  # over this one stride, they need not be centred on the whole take's track
        hips = measure_motion(body, replace(clip, pose=still)).hips.positions
        surge[:2] -= (surge + hips)[:2].mean(axis=1, keepdims=True)
    loop = closed_loop(keyed_on(body, still, RootTrack(surge, ahead), "hips"))
    pose = keyed_on(body, loop.take(_from_left_landing(clip, first, last) - first), RootTrack(even, ahead), bake.source)
    return _rebaked(body, clip, pose, ClipSettings(kind=kind, loop="yes"))


def loop_frames(body: Body, clip: Clip) -> Ints:
    """For each frame of `trimmed_to_loop`'s result, the frame of the take that it came from."""
    return _from_left_landing(clip, *_best_window(body, clip))


def _from_left_landing(clip: Clip, first: int, last: int) -> Ints:
    landings = [
        int(each.down * clip.rate - 0.2) for each in clip.baked.contacts if each.foot == "L" and each.down is not None
    ]
    lead = min(landings, key=lambda frame: abs(frame - (first + last) / 2), default=first) - first
    return first + (np.arange(last - first + 1) + lead) % (last - first)


def _require_ground_moves(clip: Clip, done: str) -> None:
    if clip.baked.kind in ("jump", "fall", "land", "turn", "pose"):
        raise AimstrideError(
            f'clip "{clip.name}" is a {clip.baked.kind}, and only idles and steps along the ground can be {done}. '
            "Give the action a manual frame range round the part that you want."
        )


def _climbs(body: Body, clip: Clip) -> bool:
    return rise_of(measure_motion(body, clip)) != 0


def _rebaked(body: Body, clip: Clip, pose: Pose, own: ClipSettings) -> Clip:
    return bake_clip(body, Clip(clip.name, pose, clip.rate), own=own)


def _piece(clip: Clip, kind: Kind, first: int, last: int) -> Clip:
    """These frames as a clip. It keeps the whole take's root track, whose direction and floor are better measured."""
    bake, frames = clip.baked, slice(first, last + 1)
    root = RootTrack(bake.root.positions[:, frames], bake.root.yaws[frames])
    treadmill = None if bake.treadmill is None else bake.treadmill[:, frames] - bake.treadmill[:, first, None]
    cut = Bake(kind, root, bake.source, treadmill=treadmill)
    steps = turned(np.diff(cut.path[:2]), -root.yaws[1:])[:, : 3 if kind == "pivot" else None]
    heading = float(yaw_of(steps.sum(axis=1))) if kind != "idle" else 0.0
    return Clip(clip.name, clip.pose.take(frames), clip.rate, replace(cut, direction=heading))


def _straight(body: Body, clip: Clip) -> tuple[Pose, RootTrack]:
    """The pose in place, and the track that it should travel along."""
    bake, size = clip.baked, body.leg_length / REFERENCE_LEG
    off_line = float(wrap(bake.direction * 4)) / 4
    heading = bake.direction - off_line * (abs(off_line) <= SNAP)
    yaws, path = bake.root.yaws + bake.direction - heading, bake.root.positions
    grounded = bake.source in ("hips", "none") and bake.kind not in ("jump", "fall", "land")
    heights = (path[2] - path[2, 0]) * _climbs(body, clip) if grounded else path[2]
    steps = np.diff(path[:2])
    moving = np.flatnonzero(length(steps) > 0.3 * length(steps).max(initial=0.0))
    ground: Floats
    turns: Floats
    if bake.kind in ("start", "cycle", "stop") and bake.treadmill is None and moving.size:
        # Seen from the path itself, not from the hips, a planted foot runs straight back, and so stays planted.
        yaws = np.interp(np.arange(clip.frames), moving + 0.5, unwrap(yaw_of(steps[:, moving]))) - heading
        ground, turns = direction(heading)[:2, None] * progress(path[:2], size), np.zeros(clip.frames)
    else:
        ground, turns = turned(path[:2] - path[:2, :1], -yaws[0]), yaws - yaws[0]
    return in_place(body, clip.pose, RootTrack(path, yaws)), RootTrack(np.array([*ground, heights]), turns)


def _best_window(body: Body, clip: Clip) -> tuple[int, int]:
    firsts, lasts = _idle_windows(clip) if clip.baked.kind == "idle" else _stride_windows(clip)
    return best_loop(body, clip, firsts, lasts)


def _idle_windows(clip: Clip) -> tuple[Ints, Ints]:
    if clip.frames < 5:
        raise AimstrideError(f'clip "{clip.name}" is too short to cut a loop from. It needs at least 5 frames.')
    frames = np.arange(0, clip.frames, 1 + clip.frames // _CANDIDATES)
    firsts, lasts = (each.ravel() for each in np.meshgrid(frames, frames))
    long_enough = lasts - firsts >= min(SHORTEST_IDLE * clip.rate, clip.frames // 2)
    return firsts[long_enough], lasts[long_enough]


def _stride_windows(clip: Clip) -> tuple[Ints, Ints]:
    """Windows about one stride long, among those in which the clip is near its usual speed."""
    bake = clip.baked
    strides = np.concatenate(
        [np.diff([each.down for each in bake.contacts if each.foot == foot and each.down is not None]) for foot in "LR"]
    )
    downs = [marker.time for marker in bake.markers] if bake.kind == "cycle" else []
    if not strides.size and len(downs) == 2 and (bake.loop or abs(downs[1] - downs[0]) < 0.55 * clip.duration):
        strides = np.array([clip.duration])  # one stride and no more
    if not strides.size or not bake.speed:
        raise AimstrideError(
            f'clip "{clip.name}" holds no whole stride, so it cannot loop. Use a take in which one foot lands twice, '
            'or set its kind to "idle".'
        )
    period = min(round(float(np.median(strides)) * clip.rate), clip.frames - 1)
    along = progress(bake.path[:2], 1.0)
    speeds = smoothed(np.diff(along), period / 2)
    reach = max(1, round(0.12 * period))
    firsts, lengths = np.meshgrid(np.arange(clip.frames - period + reach), period + np.arange(-reach, reach + 1))
    fits = firsts + lengths < clip.frames
    firsts, lasts = firsts[fits], (firsts + lengths)[fits]
    slowest = np.minimum(np.minimum(speeds[firsts], speeds[lasts - 1]), speeds[(firsts + lasts) // 2])
    cruising = slowest >= 0.75 * slowest.max()
    return firsts[cruising], lasts[cruising]
