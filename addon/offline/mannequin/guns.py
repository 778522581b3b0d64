"""The mannequin's rifle and pistol, in the weapon bone's frame. Both sights are open on the sight line."""

import numpy as np

from ..guns.gun import Gun, contact_points
from .skeleton import MUZZLES, SIGHT_HEIGHTS, GunName
from .surfaces import Surface, rod, slab

_GRIP = [(-0.012, 0.045), (0.03, 0.045), (0.02, 0.01), (0.006, -0.058), (-0.038, -0.052), (-0.02, 0.015)]


def gun_surfaces(gun: GunName) -> list[Surface]:
    guard = [_box(0.004, 0.015, 0.07, 0.004, 0.009), _box(0.004, 0.065, 0.07, 0.004, 0.045)]
    return [slab("suit", 0.015, _GRIP), *guard, *(_rifle() if gun == "rifle" else _pistol())]


def mannequin_gun(name: GunName) -> Gun:
    """One of the mannequin's guns, with the points that it was modelled round."""
    corners = [
        surface.points[:, [face[0], face[at], face[at + 1]]]
        for surface in gun_surfaces(name)
        for face in surface.faces
        for at in range(1, len(face) - 1)
    ]
    long = name == "rifle"
    return Gun(
        kind="long" if long else "pistol",
        muzzle=np.array(MUZZLES[name]),
        grip=np.zeros(3),
        grip_axis=np.array([0, 0.28, 0.96]),
        trigger=np.array([0, 0.045, 0.025]),
        support=np.array([0, 0.196, 0.085]) * long,
        stock=np.array([0, -0.278, 0.052]) if long else None,
        sight=np.array([0, 0.06 if long else -0.028, SIGHT_HEIGHTS[name]]),
        magazine=np.array([0, 0.115, -0.04] if long else [0, -0.016, -0.055]),
        surface=contact_points(np.stack(corners, axis=2)),
    )


def _box(half_width: float, back: float, front: float, low: float, high: float, x: float = 0.0) -> Surface:
    box = slab("metal", half_width, [(back, low), (front, low), (front, high), (back, high)])
    return box.placed(np.array([x, 0.0, 0.0]))


def _rifle() -> list[Surface]:
    (_, muzzle, bore), sight = MUZZLES["rifle"], SIGHT_HEIGHTS["rifle"]
    stock = [(-0.265, 0.108), (-0.11, 0.106), (-0.1, 0.068), (-0.17, 0.055), (-0.24, 0.0), (-0.265, -0.002)]
    receiver = [
        (-0.06, 0.1),
        (-0.04, 0.116),
        (0.16, 0.116),
        (0.16, 0.05),
        (0.14, 0.022),
        (0.072, 0.022),
        (0.065, 0.042),
        (-0.045, 0.042),
    ]
    magazine = [(0.078, 0.03), (0.134, 0.03), (0.14, -0.03), (0.16, -0.095), (0.106, -0.112), (0.085, -0.04)]
    return [
        slab("suit", 0.019, stock),
        slab("accent", 0.021, [(-0.278, 0.11), (-0.264, 0.11), (-0.264, -0.005), (-0.278, -0.005)]),
        rod("metal", -0.12, -0.04, 0.016, bore),
        slab("metal", 0.021, receiver),
        slab("suit", 0.013, magazine),
        slab("suit", 0.024, [(0.16, 0.114), (0.41, 0.114), (0.425, 0.1), (0.405, 0.06), (0.16, 0.054)]),
        slab("accent", 0.0255, [(0.27, 0.098), (0.395, 0.098), (0.385, 0.082), (0.26, 0.082)]),
        _box(0.01, -0.03, 0.4, 0.114, 0.123),
        rod("metal", 0.41, muzzle - 0.05, 0.009, bore),
        rod("suit", muzzle - 0.055, muzzle, 0.015, bore),
        _box(0.017, 0.03, 0.1, 0.122, sight - 0.018),
        *(_box(0.0025, 0.06, 0.095, sight - 0.02, sight + 0.018, x) for x in (-0.018, 0.018)),
        _box(0.02, 0.06, 0.095, sight + 0.016, sight + 0.021),
        _box(0.002, 0.385, 0.395, 0.12, sight),
    ]


def _pistol() -> list[Surface]:
    (_, muzzle, bore), sight = MUZZLES["pistol"], SIGHT_HEIGHTS["pistol"]
    return [
        slab("suit", 0.014, [(-0.042, 0.052), (0.15, 0.052), (0.145, 0.034), (-0.025, 0.034)]),
        slab("metal", 0.015, [(-0.035, 0.052), (0.158, 0.052), (0.158, 0.078), (0.152, 0.084), (-0.03, 0.084)]),
        slab("accent", 0.016, [(0.07, 0.074), (0.14, 0.074), (0.135, 0.062), (0.065, 0.062)]),
        rod("suit", 0.15, muzzle, 0.007, bore),
        *(_box(0.003, -0.028, -0.018, 0.083, sight, x) for x in (-0.007, 0.007)),
        _box(0.002, 0.14, 0.15, 0.083, sight),
    ]
