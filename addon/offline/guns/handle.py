"""Finds the handle in a gun's outline, by trying a hand at every place that it could close round.

Distances are in radii: half the handle's depth from front to back, which is about the same on every real gun.
"""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths.arrays import Floats
from .outline import Outline

_RAKES = np.array([0.0, 10.0, 20.0, 30.0, 45.0, 60.0, 72.0])  # degrees that the handle's top leans forward
_USUAL_RAKE = np.array([-0.5, -0.1, 0.0, 0.0, -0.2, -0.3, -0.4])
_STRAIGHT = 40.0  # past this rake, the handle is the wrist of a stock
_FINGER = (1.9, 2.1)  # where the trigger finger is from the grip: up the handle, and ahead of it
_LENGTHS = (5.0, 70.0)  # of a whole gun
_LONGEST_STOCK, _LONGEST_WITHOUT_STOCK = 17.0, 32.0
_GUARDED = 0.2  # the least fit of an opening that counts as a trigger guard


@dataclass(frozen=True, eq=False)
class Handle:
    """Points are Y and Z in the gun's frame."""

    score: float  # about 7 for a plain gun the right way round
    grip: Floats
    radius: float
    rake: float
    trigger: Floats


def find_handle(outline: Outline, near: Floats | None = None) -> Handle | None:
    """The best place for a hand if the outline faces forward and is upright. `near` is a point known to be close."""
    places, radii = _middle_line(outline)
    if not radii.size:
        return None
    rake = np.radians(_RAKES)[:, None]
    up, ahead = np.array([np.sin(rake), np.cos(rake)]), np.array([np.cos(rake), -np.sin(rake)])

    def at(along: float, forward: float) -> Floats:
        return places[:, None] + radii * (along * up + forward * ahead)

    def solid(alongs: tuple[float, ...], forwards: tuple[float, ...]) -> Floats:
        return np.mean([outline.is_solid(at(along, forward)) for along in alongs for forward in forwards], axis=0)

    finger = at(*_FINGER)
    guard, holes = _guards(outline, finger, radii)
    roof = np.mean([outline.is_solid(finger + np.array([0, rise])[:, None, None] * radii) for rise in (1, 1.5, 2)], 0)
    level = places[1] > _barrel_row(outline) - 1.2 * radii
    overlong = (places[0] < 5 * radii) & (len(outline.solid) > _LONGEST_WITHOUT_STOCK * radii)
    scores = (
        1.5 * solid((-1.5, -0.8, 0.8, 1.6, 2.4), (-0.6, 0.0, 0.6))  # it fills the fist
        + 1.5 * (1 - solid((-1.0, -0.5, 0.0, 0.5), (1.5, 2.0)))  # there is room for the fingers
        + 1.5 * (1 - solid((-0.5, 0.0, 0.5, 1.0), (-1.5, -2.0)))  # and for the palm
        + 0.5 * (1 - solid((1.3, 1.7), (1.7, 2.3)))  # and for the trigger finger
        + 1.0 * roof  # which is under the receiver
        + 2.0 * guard
        - 2.0 * (guard < _GUARDED) * ((_RAKES[:, None] > _STRAIGHT) | level | overlong)  # or any bar would pass
        + _USUAL_RAKE[:, None]
        + _placing(outline, places, radii)
    )
    if near is not None:
        scores -= np.maximum(np.hypot(*(places - outline.place(near)[:, None])) / radii - 3.5, 0)
    lean, best = np.unravel_index(np.argmax(scores), scores.shape)
    trigger = finger[:, lean, best] - 0.4 * radii[best] * np.array([1, 0])
    if guard[lean, best] > _GUARDED:
        trigger = _back_of(outline, outline.holes[:, holes[lean, best]])
    grip, radius = outline.point(places[:, best]), float(radii[best]) * outline.cell
    return Handle(float(scores[lean, best]) + _bearing(outline), grip, radius, _RAKES[lean], outline.point(trigger))


def _middle_line(outline: Outline) -> tuple[Floats, Floats]:
    """The cells that are deeper than those beside them, and their depths, where those could be a handle's radius."""
    depth = outline.depth
    ridge = np.zeros(depth.shape, bool)
    for axis in (0, 1):
        before, after = np.roll(depth, 2, axis), np.roll(depth, -2, axis)
        ridge |= (depth >= np.maximum(before, after)) & (2 * depth - before - after >= 2)
    ridge &= (depth * _LENGTHS[0] <= len(depth)) & (depth * _LENGTHS[1] >= len(depth))
    return np.argwhere(ridge).T.astype(float), depth[ridge]


def _guards(outline: Outline, finger: Floats, radii: Floats) -> tuple[Floats, Floats]:
    """How well the best opening serves as a trigger guard round each finger, from 0 to 1, and which that is."""
    if not outline.holes.size:
        return np.zeros(finger.shape[1:]), np.zeros(finger.shape[1:], int)
    along, up, long, high = outline.holes[:, :, None, None]
    miss = np.hypot(along - finger[0], up - finger[1]) / radii
    misfit = np.maximum(abs(np.log(np.sqrt(long * high) / (1.15 * radii))) - 0.45, 0)
    slit = np.maximum(abs(np.log(long / high / 1.3)) - 0.8, 0)
    fits = np.exp(-((miss / 1.1) ** 2) - (misfit / 0.5) ** 2 - (slit / 0.4) ** 2)
    return fits.max(axis=0), fits.argmax(axis=0)


def _placing(outline: Outline, places: Floats, radii: Floats) -> Floats:
    """Costs for a handle that is not under the barrel, or has too much of the gun behind it."""
    below = (_barrel_row(outline) - places[1]) / radii
    behind = places[0] / len(outline.solid)
    return -(
        1.5 * np.clip(1.0 - below, 0, 3)
        + 0.5 * np.maximum(below - 5.0, 0)
        + 1.0 * behind
        + 8.0 * np.maximum(behind - 0.5, 0)
        + 0.25 * np.maximum(places[0] / radii - _LONGEST_STOCK, 0)
    )


def _barrel_row(outline: Outline) -> float:
    """The middle of the longest rows."""
    lengths = outline.solid.sum(axis=0)
    return float(np.average(np.arange(len(lengths)), weights=(lengths / lengths.max()) ** 8))


def _bearing(outline: Outline) -> float:
    """From -2 to 2, how much the whole outline looks forward and upright: slimmer in front, and hanging below."""
    heights = np.ptp(np.where(outline.solid, np.arange(outline.solid.shape[1]), _barrel_row(outline)), axis=1)
    end = len(heights) // 8
    back, front = heights[:end].mean(), heights[-end:].mean()
    hang = 2 * _barrel_row(outline) / outline.solid.shape[1] - 1
    return float(np.clip(1.5 * (back - front) / (back + front + 1), -1, 1) + np.clip(2 * hang, -1, 1))


def _back_of(outline: Outline, hole: Floats) -> Floats:
    """Going back from a guard's opening, the first thing met is the trigger."""
    (along, up, long, high), (others_along, others_up, others_long, _) = hole, outline.holes
    ahead = others_along - along
    beside = (ahead > 0) & (ahead < 0.6 * (others_long + long)) & (abs(others_up - up) < high / 2)
    if beside.any():  # the trigger parts the opening, and the finger goes in the front half
        along, up, long, high = outline.holes[:, np.argmax(beside)]
    place = np.array([along + 0.2 * long, up])
    while not outline.is_solid(place) and place[0] > along - long / 2:
        place[0] -= 1
    return place
