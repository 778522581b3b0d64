"""Reads a gun from its triangles, in any unit, on any axes and about any origin."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Bools, Floats
from ....runtime.maths.vectors import length
from . import landmarks
from .axes import frame_through, likely_frames, rolled_through
from .gun import Gun, GunKind, contact_points
from .handle import Handle, find_handle
from .outline import outline_of
from .triangles import area_normals, main_body, scatter

_SAMPLES = 120_000
_LEAST_SCORE = 4.6
_MOST_SYMMETRY = 0.9  # of an outline with its mirror image, end for end or upside down
_WIDEST = 0.8  # of its length
_HANDLE_RADIUS = 0.023  # metres, on a real gun
_USUAL_RAKE, _USUAL_TRIGGER = 15.0, np.array([0.048, 0.03])  # degrees; metres ahead of the grip and above it
_HANDLE_WIDTHS = (0.4, 6.0)  # in its radii: past these it is a blade or a board
_PULL = 0.33  # metres from a real butt to its trigger
_LONGEST_PISTOL = 0.38
_REAL_LENGTHS: dict[GunKind, tuple[float, float]] = {"pistol": (0.16, 0.32), "long": (_LONGEST_PISTOL, 1.25)}
_HUMAN: dict[GunKind, float] = {"long": 1.0, "pistol": 1.0}
_PLAUSIBLE = 1.4  # times too large or small: within this, a model keeps its size
_ON_GUN = 0.12  # of its length: a named point further than this from the surface is something else


class NoGunError(AimstrideError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"does not look like a gun: {cause}. If it is one, add two empties to it, named Grip and Muzzle, "
            "inside its handle and at the end of its barrel."
        )


@dataclass(frozen=True, eq=False)
class Reading:
    gun: Gun
    matrix: Floats  # (4, 4), from the model's space to the gun's frame
    scale: float  # the part of that which resizes it; 1 if its size was plausible
    kept: Bools  # for each triangle, whether it is of the gun and not a stray
    named: tuple[str, ...]  # the named points that were used
    parts: tuple[str, ...] = ()  # what the model calls its objects


def read_gun(
    triangles: Floats, named: Mapping[str, Floats] | None = None, sizes: Mapping[GunKind, float] = _HUMAN
) -> Reading:
    """`triangles` are `(3, 3, T)`, and like the `named` points, in metres. `sizes` are the body's, by kind of gun."""
    _require_faces(triangles)
    kept = main_body(triangles)
    triangles = triangles[:, :, kept]
    points = scatter(triangles, _SAMPLES)
    frames = likely_frames(triangles, points[:, ::4])
    named = _sensible(named or {}, points[:, ::4], frames)
    frame, handle = _orient(triangles, points[:, ::4], frames, named)

    points = frame @ points
    sides = _across(points, handle)
    origin = frame @ named["grip"] if "grip" in named else np.array([(sides.min() + sides.max()) / 2, *handle.grip])
    points -= origin[:, None]
    trigger = np.array([0.0, *(handle.trigger - origin[1:])])
    kind, real = _real_scale(points, handle, trigger)
    body_size = sizes[kind]
    scale = 1.0 if abs(np.log(real * body_size)) < np.log(_PLAUSIBLE) else real * body_size

    axis = _raked(handle.rake)
    given = {name: (frame @ point - origin) * real for name, point in named.items()}
    found = _landmarks(points * real, kind, trigger * real, axis, given)
    sized = {name: point * (scale / real) for name, point in found.items()}
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = frame * scale, -origin * scale
    surface = contact_points(np.tensordot(matrix[:3, :3], triangles, 1) + matrix[:3, 3, None, None])
    gun = Gun(kind=kind, grip_axis=axis, surface=surface, stock=sized.pop("stock", None), **sized)
    return Reading(gun, matrix, scale, kept, tuple(named))


def placed_gun(triangles: Floats, given: Mapping[str, Floats], grip_axis: Floats | None, kind: GunKind) -> Gun:
    """From a model that is already in the gun's frame, and its points. Those that are missing are found again."""
    _require_faces(triangles)
    triangles = triangles[:, :, main_body(triangles)]
    axis = _raked(_USUAL_RAKE) if grip_axis is None else grip_axis
    found = _landmarks(scatter(triangles, _SAMPLES), kind, np.array([0.0, *_USUAL_TRIGGER]), axis, given)
    found["support"] = found["grip" if kind == "pistol" else "support"]
    return Gun(kind=kind, grip_axis=axis, surface=contact_points(triangles), stock=found.pop("stock", None), **found)


def _require_faces(triangles: Floats) -> None:
    if not np.isfinite(triangles).all():
        raise AimstrideError("has vertices that are not numbers. Mend the mesh, or export it again.")
    if not length(area_normals(triangles)).sum() > 0:
        raise AimstrideError("has no faces. Use a model with a mesh.")


def _raked(degrees: float) -> Floats:
    return np.array([0.0, np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])


def _sensible(named: Mapping[str, Floats], points: Floats, frames: list[Floats]) -> dict[str, Floats]:
    """The named points that are on the model. A muzzle or a stock must also be towards an end of it."""
    size = max(np.ptp(frame[1] @ points) for frame in frames)

    def makes_sense(name: str, point: Floats) -> bool:
        ends = [(frame[1] @ points).max() - frame[1] @ point for frame in frames]
        inside = all(
            along.min() <= at <= along.max() for along, at in zip(frames[0] @ points, frames[0] @ point, strict=True)
        )
        on_it = inside or length(points - point[:, None]).min() < _ON_GUN * size
        past_grip = name == "muzzle" and length(point - named.get("grip", point)) > 0.35 * size
        return bool(on_it and (name not in ("muzzle", "stock") or min(ends) < 0.2 * size or past_grip))

    found = {name: point for name, point in named.items() if makes_sense(name, point)}
    # Points that were all left at one place, such as the origin, were never placed.
    return {
        name: point
        for name, point in found.items()
        if sum(length(point - each) < 1e-3 * size for each in named.values()) == 1 or name in ("grip", "support")
    }


def _orient(
    triangles: Floats, points: Floats, frames: list[Floats], named: Mapping[str, Floats]
) -> tuple[Floats, Handle]:
    """The frame in which the outline has the best handle."""
    by_hand = "grip" in named and "muzzle" in named
    if by_hand:
        frames = frame_through(frames, named["grip"], named["muzzle"])
    near = named.get("grip", named.get("trigger"))
    tried, first, drawn = [], frames[0], None
    for frame in frames:
        if drawn is None or abs(frame[1] @ first[1]) < 0.5:
            first, drawn = frame, outline_of(np.tensordot(frame, triangles, 1), frame @ points)
        outline = drawn
        for axis in np.flatnonzero((frame * first).sum(axis=1)[1:] < 0):
            outline = outline.flipped(int(axis))
        if handle := find_handle(outline, None if near is None else (frame @ near)[1:]):
            ahead = "muzzle" in named and frame[1] @ named["muzzle"] > np.median(frame[1] @ points)
            tried.append((handle.score + ahead, frame, handle, outline))
    best = max(tried, key=lambda each: each[0], default=None)
    if by_hand:
        frame, handle = best[1:3] if best else (frames[0], None)
        if (
            handle
            and handle.score >= _LEAST_SCORE
            and length(handle.grip - (frame @ named["grip"])[1:]) < 3 * handle.radius
        ):
            return frame, handle
        frame = rolled_through(frame, named["grip"], named["muzzle"])
        return frame, _handle_at(frame @ named["grip"], frame @ points)
    if best is None:
        raise NoGunError("it has no handle")
    _, frame, handle, outline = best
    if np.ptp(frame[0] @ points) > _WIDEST * np.ptp(frame[1] @ points):
        raise NoGunError("it is about as wide as it is long")
    graspable = _HANDLE_WIDTHS[0] < np.ptp(_across(frame @ points, handle)) / handle.radius < _HANDLE_WIDTHS[1]
    if max(outline.symmetry(0), outline.symmetry(1)) > _MOST_SYMMETRY or handle.score < _LEAST_SCORE or not graspable:
        raise NoGunError("no handle was found under a barrel")
    return frame, handle


def _across(points: Floats, handle: Handle) -> Floats:
    """The X of the points that are on the handle, or of all if none is."""
    on_it = np.hypot(*(points[1:] - handle.grip[:, None])) < 1.1 * handle.radius
    return points[0, on_it] if on_it.any() else points[0]


def _handle_at(grip: Floats, points: Floats) -> Handle:
    """For a model whose shape shows no handle. Its size is taken as meant, if any gun could be that long."""
    long = float(np.ptp(points[1]))
    radius = _HANDLE_RADIUS * (1.0 if 0.12 < long < 1.6 else long / 0.8)
    return Handle(0.0, grip[1:], radius, _USUAL_RAKE, grip[1:] + _USUAL_TRIGGER * radius / _HANDLE_RADIUS)


def _real_scale(points: Floats, handle: Handle, trigger: Floats) -> tuple[GunKind, float]:
    """What brings the model to a real gun's size: its handle fits a hand, and its stock an arm."""
    scale, long = _HANDLE_RADIUS / handle.radius, float(np.ptp(points[1]))
    has_stock = landmarks.find_stock(points * scale) is not None
    if has_stock:
        scale = float(np.sqrt(scale * _PULL / (trigger[1] - points[1].min())))
    kind: GunKind = "long" if has_stock or long * scale > _LONGEST_PISTOL else "pistol"
    return kind, float(np.clip(long * scale, *_REAL_LENGTHS[kind])) / long


def _landmarks(
    points: Floats, kind: GunKind, trigger: Floats, grip_axis: Floats, given: Mapping[str, Floats]
) -> dict[str, Floats]:
    found = {"grip": np.zeros(3), "trigger": trigger, "muzzle": landmarks.find_muzzle(points, trigger), **given}
    found.setdefault("sight", landmarks.find_sight(points, found["muzzle"]))
    if kind == "pistol":
        return {"support": np.zeros(3), "magazine": landmarks.find_heel(points, grip_axis)} | found
    found.setdefault("support", landmarks.find_support(points, found["trigger"], found["muzzle"]))
    found.setdefault("magazine", landmarks.find_magazine(points, found["trigger"], found["support"], grip_axis))
    stock = landmarks.find_stock(points)
    return found if stock is None else {"stock": stock} | found
