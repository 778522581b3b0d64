"""Bakes one clip."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.angles import turned, wrap, yaw_of
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import length
from ....runtime.model.body import Body
from ....runtime.model.clip import Bake, Clip, Kind
from ..maths.signals import changes, median
from .air import in_the_air
from .curves import bake_curves
from .doubts import doubts_about
from .footing import TREADMILL_LENGTH, Footing, find_footing
from .in_place import pivot_in_place, stops_in_place, strides, treadmill_to_expect, walks_in_place
from .kind import Evidence, find_kind, plainly_a_gait
from .lead_in import STRAY_FRAME, opens_with_a_stray_frame, without_stray_frame
from .loops import closed_by_a_frame, closes, runs_on
from .markers import place_markers
from .motion import Motion, measure_motion
from .names import named_kind, named_loop, named_repeat
from .path import extent
from .repeats import goes_on
from .root_track import find_carrier, find_root
from .settings import BakeSettings, ClipSettings

GRAVITY = 9.81  # metres a second squared
SHORT_SECONDS = 2.05  # a longer take that nearly closes does so by chance
SKID_SHARE = 0.2  # of the travel
TREADMILL_OVER_WANDER = 3  # times as far as the hips wander, that the feet must tread for a clip to be in place
MOST_BRAKING = 0.3  # of its speed, that a stop is taken to lose in one frame
DEFAULTS, UNCORRECTED = BakeSettings(), ClipSettings()


def bake_clip(
    body: Body,
    clip: Clip,
    settings: BakeSettings = DEFAULTS,
    own: ClipSettings = UNCORRECTED,
    taken_out: Floats | None = None,
) -> Clip:
    """The same clip, with what was measured on it as its `bake`.

    `taken_out` is the `(2, F)` travel that an in-place clip is known to have had.
    """
    motion = measure_motion(body, clip)
    if not all(np.isfinite(values).all() for values in (motion.feet, motion.hips.positions, motion.limbs)):
        raise AimstrideError(f'clip "{clip.name}" has a key that is not a number. Find it in the Graph Editor.')
    if stray := opens_with_a_stray_frame(motion):
        motion = measure_motion(body, without_stray_frame(clip))
    hint = named_kind(clip.name) if own.kind == "auto" else own.kind
    meant_to_loop = clip.duration < SHORT_SECONDS or named_loop(clip.name)
    closed = motion.frames > 2 and (closes(motion, meant_to_loop) if own.loop == "auto" else own.loop == "yes")
    nearly = meant_to_loop and not closed and own.loop == "auto"
    footing_of = cache(find_footing)  # a second look mostly asks the same of the feet
    found = _gather(motion, hint, own, closed, nearly, footing_of)
    kind = find_kind(found) if own.kind == "auto" else own.kind
    if own.kind == "auto" and _may_be_misled(found, kind):
        unnamed = _gather(motion, None, own, closed, nearly, footing_of)
        if plainly_a_gait(unnamed):
            found, kind = replace(unnamed, hint=hint), "cycle"
    if taken_out is not None and _fits(found, taken_out):
        found = replace(found, treadmill=taken_out)
        kind = find_kind(found) if own.kind == "auto" else own.kind
    if kind in ("jump", "fall", "land"):
        found = in_the_air(found, kind)
    loop = own.loop == "yes" or (found.closed and _may_loop(found, kind, named_repeat(clip.name)))
    contacts = () if kind in ("idle", "pose") else found.footing.contacts(clip.rate, loop)
    curves = bake_curves(found, kind, settings, own)
    under_way = found.travels and kind not in ("idle", "pose", "turn")
    speed = _speed(found, kind) if under_way else 0.0
    bake = Bake(
        kind=kind,
        root=found.root,
        source=found.carrier.source,
        speed=speed,
        pace=0.0 if found.on_ladder else speed / (GRAVITY * body.leg_length) ** 0.5,
        direction=own.direction if own.direction is not None else _direction(found, kind) if under_way else 0.0,
        loop=loop,
        curves=curves,
        contacts=contacts,
        markers=place_markers(found, contacts, settings.markers, loop),
        treadmill=found.treadmill,
        turn=float(found.root.yaws[-1] - found.root.yaws[0]),
        height=float(1 + median(motion.hips.positions[2] - found.root.positions[2]) / motion.hips_height),
    )
    warnings = (STRAY_FRAME,) * stray + doubts_about(found, bake, own, from_feet=found.treadmill is not taken_out)
    return replace(clip, bake=replace(bake, warnings=warnings))


def _gather(
    motion: Motion, hint: Kind | None, own: ClipSettings, closed: bool, nearly: bool, footing_of: Callable[..., Footing]
) -> Evidence:
    """A clip that is `nearly` closed was meant to loop, and may only lack its last frame."""
    carrier = find_carrier(motion, closed, hint)
    if hint is None and not (closed or carrier.travels) and stops_in_place(motion):
        hint = "stop"
    # A start or a pivot may end in the pose that it began in, but its speed does not carry over.
    once = hint in ("start", "stop", "pivot", "turn", "land") or (hint is None and not runs_on(motion))
    repeats = closed and (own.loop == "yes" or not once)
    treadmill_speed = "even" if carrier.travels else treadmill_to_expect(motion, hint, closed)
    whole = closed_by_a_frame(motion) if nearly and hint in (None, "cycle") else None
    footing = footing_of(whole or motion, repeats or whole is not None, treadmill_speed).cut(motion.frames)
    if (
        footing.treadmill is not None
        and carrier.bodily
        and extent(footing.treadmill) > TREADMILL_OVER_WANDER * extent(carrier.track.positions[:2])
    ):
        carrier = replace(carrier, source="none", travels=False)  # someone wandering a little on a treadmill
    in_place = not carrier.travels and walks_in_place(motion, footing, hint)
    if not in_place and treadmill_speed == "unknown" and hint is None and (pivot := pivot_in_place(motion)):
        footing, in_place, repeats = pivot, True, False
    if footing.treadmill is not None and not in_place and not carrier.travels:
        footing = footing_of(motion, repeats, "none")
    root = find_root(motion, carrier, footing, repeats)
    return Evidence(motion, carrier, footing, root, repeats, hint, footing.treadmill if in_place else None)


def _may_be_misled(found: Evidence, kind: Kind) -> bool:
    """A name steers what is looked for, so a clip whose feet stride gets a second look without it."""
    if found.hint in (None, "cycle") or not strides(found.motion):
        return False
    return closes(found.motion, meant=True) if found.hint in ("start", "stop", "pivot") else kind != "cycle"


def _fits(found: Evidence, taken_out: Floats) -> bool:
    """Real feet skid, so they only roughly bear out a known travel. Far off it, the clip has been changed since."""
    if found.carrier.travels or taken_out.shape != (2, found.motion.frames):
        return False
    missed = extent(taken_out if found.treadmill is None else taken_out - found.treadmill)
    return missed < SKID_SHARE * extent(taken_out) + TREADMILL_LENGTH * found.motion.size


def _may_loop(found: Evidence, kind: Kind, named: bool | None) -> bool:
    """A jump, a dodge or a punch ends as it began, too. Only a jump that stays in the air is meant to go round."""
    if kind == "jump":
        return not found.footing.stances
    if kind == "other":
        return not found.travels and goes_on(found.motion) if named is None else named
    if kind == "cycle" and found.hint == "other" and named is False:
        return plainly_a_gait(found)
    return kind in ("idle", "cycle", "fall")


def _speed(found: Evidence, kind: Kind) -> float:
    speeds = found.speeds
    if kind == "stop" and speeds.size > 1 and not found.carrier.bodily:  # it may be braking from its very first frame
        return max(found.top_speed, float(speeds[0] + min(speeds[0] - speeds[1], MOST_BRAKING * speeds[0]) / 2))
    return float(speeds.mean()) if kind == "cycle" and speeds.size else found.top_speed


def _direction(found: Evidence, kind: Kind) -> float:
    if found.on_ladder:
        return 0.0
    steps = turned(changes(found.path[:2]), -(found.root.yaws[1:] + found.root.yaws[:-1]) / 2)
    if kind == "pivot" and found.pivot is not None:
        steps = steps[:, : found.pivot]
    steps = steps * length(steps)  # the fast frames say most, and a body that turns round does so slowly
    return float(wrap(round(float(yaw_of(steps.sum(axis=1))), 3))) + 0.0
