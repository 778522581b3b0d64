"""The mannequin's skin: rigid plates over a suit that bends."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....runtime.maths.angles import FORWARD, UP
from ....runtime.maths.arrays import Floats
from ....runtime.posing.kinematics import to_model
from ..holds.hands import frame_rotation
from ..maths.signals import ramp
from .skeleton import FINGERS, mannequin_body
from .surfaces import Surface, ball, loft

# fmt: off
# The trunk's sections are height, half width, back and front.
_SUIT = [
    (0.85, 0.04, -0.04, 0.03), (0.89, 0.125, -0.095, 0.07), (0.97, 0.15, -0.11, 0.085),
    (1.06, 0.128, -0.088, 0.085), (1.13, 0.12, -0.078, 0.088), (1.22, 0.134, -0.088, 0.098),
    (1.34, 0.15, -0.105, 0.1), (1.45, 0.14, -0.1, 0.06), (1.5, 0.075, -0.08, 0.03),
    (1.54, 0.05, -0.07, 0.03), (1.63, 0.047, -0.06, 0.04),
]
_CHEST = [
    (1.205, 0.1, -0.075, 0.085), (1.225, 0.14, -0.098, 0.108), (1.29, 0.158, -0.115, 0.128),
    (1.37, 0.17, -0.127, 0.132), (1.44, 0.168, -0.12, 0.098), (1.49, 0.12, -0.1, 0.052),
    (1.515, 0.066, -0.082, 0.028),
]
_STRIPE = [
    (1.235, 0.008, -0.105, 0.1135), (1.29, 0.014, -0.118, 0.131), (1.37, 0.022, -0.13, 0.135),
    (1.44, 0.028, -0.123, 0.101), (1.475, 0.03, -0.11, 0.071),
]
_BELT = [
    (0.985, 0.14, -0.1, 0.08), (0.995, 0.157, -0.116, 0.094), (1.035, 0.147, -0.104, 0.094),
    (1.045, 0.125, -0.085, 0.08),
]
_GROIN = [
    (0.845, 0.018, -0.04, 0.035), (0.875, 0.04, -0.092, 0.072), (0.93, 0.075, -0.115, 0.09),
    (0.99, 0.115, -0.112, 0.091),
]
_HELMET = [
    (1.565, 0.015, 0.04, 0.075), (1.578, 0.042, -0.005, 0.09), (1.62, 0.066, -0.065, 0.098),
    (1.68, 0.079, -0.1, 0.1), (1.735, 0.078, -0.102, 0.093), (1.777, 0.056, -0.078, 0.064),
    (1.797, 0.024, -0.038, 0.022), (1.8, 0.004, -0.012, -0.004),
]
_VISOR = [
    (1.64, 0.03, 0.02, 0.098), (1.652, 0.062, -0.01, 0.105), (1.685, 0.076, -0.025, 0.109),
    (1.715, 0.076, -0.025, 0.104), (1.724, 0.06, -0.01, 0.092),
]
_CREST = [
    (1.66, 0.01, -0.093, 0.0), (1.735, 0.014, -0.106, 0.096), (1.779, 0.014, -0.081, 0.067),
    (1.8, 0.014, -0.04, 0.024), (1.803, 0.012, -0.014, -0.002),
]
# A limb's run along its bone.
_THIGH = [
    (0.0, 0.05, -0.055, 0.055), (0.035, 0.078, -0.085, 0.084), (0.13, 0.081, -0.086, 0.091),
    (0.26, 0.068, -0.068, 0.077), (0.365, 0.055, -0.048, 0.06), (0.39, 0.04, -0.03, 0.046),
]
_CALF = [
    (0.035, 0.036, -0.03, 0.04), (0.06, 0.052, -0.054, 0.052), (0.14, 0.057, -0.076, 0.05),
    (0.26, 0.044, -0.052, 0.04), (0.365, 0.036, -0.038, 0.037), (0.385, 0.026, -0.026, 0.028),
]
_KNEE = [
    (-0.045, 0.012, 0.04, 0.055), (-0.025, 0.034, 0.02, 0.066), (0.02, 0.038, 0.015, 0.068),
    (0.075, 0.018, 0.035, 0.058),
]
_SHOULDER = [
    (-0.058, 0.012, 0.0, 0.025), (-0.04, 0.045, -0.03, 0.054), (0.01, 0.065, -0.052, 0.07),
    (0.08, 0.059, -0.04, 0.064), (0.115, 0.04, -0.01, 0.052),
]
_UPPER_ARM = [
    (0.05, 0.04, -0.04, 0.04), (0.11, 0.05, -0.046, 0.047), (0.18, 0.05, -0.045, 0.044),
    (0.25, 0.041, -0.038, 0.038), (0.266, 0.03, -0.028, 0.028),
]
_FOREARM = [
    (0.025, 0.028, -0.028, 0.028), (0.045, 0.043, -0.04, 0.042), (0.1, 0.046, -0.041, 0.044),
    (0.19, 0.035, -0.03, 0.031), (0.245, 0.031, -0.025, 0.025), (0.254, 0.022, -0.018, 0.018),
]
_PALM = [
    (0.0, 0.02, -0.015, 0.015), (0.025, 0.036, -0.021, 0.016), (0.07, 0.043, -0.017, 0.014),
    (0.098, 0.04, -0.01, 0.01),
]
_KNUCKLES = [
    (0.018, 0.02, 0.005, 0.016), (0.035, 0.033, 0.002, 0.021), (0.075, 0.039, 0.002, 0.019),
    (0.09, 0.034, 0.004, 0.014),
]
# A foot's run forward from under the ankle.
_BOOT = [
    (-0.062, 0.018, 0.014, 0.05), (-0.048, 0.036, 0.01, 0.08), (0.0, 0.041, 0.01, 0.098),
    (0.06, 0.045, 0.01, 0.083), (0.12, 0.05, 0.01, 0.055), (0.14, 0.045, 0.012, 0.044),
]
_SOLE = [
    (-0.064, 0.022, 0.002, 0.02), (-0.05, 0.04, 0.0, 0.022), (0.04, 0.045, 0.0, 0.02),
    (0.125, 0.053, 0.0, 0.018), (0.15, 0.05, 0.002, 0.034),
]
_TOES = [
    (0.135, 0.044, 0.002, 0.04), (0.15, 0.051, 0.0, 0.046), (0.19, 0.045, 0.0, 0.038),
    (0.213, 0.024, 0.005, 0.025),
]
# fmt: on
_TRUNK_BONES = ("pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head")
_HANDOVERS = ((1.02, 1.11), (1.1, 1.2), (1.17, 1.26), (1.49, 1.55), (1.57, 1.63))  # heights between those bones


@dataclass(frozen=True, eq=False)
class SkinPart:
    surface: Surface  # in character space, in the rest pose
    weights: dict[str, Floats]  # by bone, for each point


def mannequin_parts() -> list[SkinPart]:
    return [*_trunk(), *(part for side in "lr" for part in (*_leg(side), *_arm(side)))]


def _rigid(bone: str, surface: Surface) -> SkinPart:
    return SkinPart(surface, {bone: np.ones(surface.points.shape[1])})


def _along(bone: str, *surfaces: Surface) -> Iterator[SkinPart]:
    """Surfaces that are modelled in a bone's frame."""
    skeleton = mannequin_body().skeleton
    rest, joint = to_model(skeleton, skeleton.rest), skeleton.index(bone)
    for surface in surfaces:
        yield _rigid(bone, surface.placed(rest.positions[:, joint, 0], rest.rotations[:, joint, 0]))


def _trunk() -> Iterator[SkinPart]:
    def upright(surface: Surface) -> Surface:
        return surface.placed(np.zeros(3), frame_rotation(UP, FORWARD))

    suit = upright(loft("suit", _SUIT, 2.4, 24))
    above = [ramp(suit.points[2], bounds) for bounds in _HANDOVERS]
    reached = np.cumprod([np.ones_like(above[0]), *above, np.zeros_like(above[0])], axis=0)
    yield SkinPart(suit, dict(zip(_TRUNK_BONES, -np.diff(reached, axis=0), strict=True)))
    yield _rigid("spine_03", upright(loft("shell", _CHEST, 2.7, 32)))
    yield _rigid("spine_03", upright(loft("accent", _STRIPE, 8.0, 16)))
    yield _rigid("pelvis", upright(loft("shell", _BELT, 2.5, 24, 2)))
    yield _rigid("pelvis", upright(loft("shell", _GROIN, 3.0)))
    yield _rigid("head", upright(loft("shell", _HELMET, 2.25, 28)))
    yield _rigid("head", upright(loft("visor", _VISOR, 2.5, 28)))
    yield _rigid("head", upright(loft("accent", _CREST, 8.0, 16)))
    ears = [
        (-0.085, 0.016, -0.016, 0.016),
        (-0.079, 0.027, -0.027, 0.027),
        (0.079, 0.027, -0.027, 0.027),
        (0.085, 0.016, -0.016, 0.016),
    ]
    across = frame_rotation(np.array([1.0, 0.0, 0.0]), UP)
    yield _rigid("head", loft("suit", ears, detail=1).placed(np.array([0, 0.012, 1.675]), across))


def _leg(side: str) -> Iterator[SkinPart]:
    yield from _along(f"thigh_{side}", ball("suit", 0.074), loft("shell", _THIGH, 2.2))
    yield from _along(f"calf_{side}", ball("suit", 0.05), loft("shell", _CALF, 2.2), loft("accent", _KNEE, 2.4, 12))
    ankle = next(_along(f"foot_{side}", ball("suit", 0.038)))
    yield ankle
    under = ankle.surface.points.mean(axis=1) * np.array([1, 1, 0])
    for bone, surface in (
        ("foot", loft("shell", _BOOT, 3.0)),
        ("foot", loft("suit", _SOLE, 5.0)),
        ("ball", loft("suit", _TOES, 3.5)),
    ):
        yield _rigid(f"{bone}_{side}", surface.placed(under, frame_rotation(FORWARD, UP)))


def _arm(side: str) -> Iterator[SkinPart]:
    skeleton = mannequin_body().skeleton
    yield from _along(
        f"clavicle_{side}", loft("suit", [(0.06, 0.04, -0.05, 0.03), (0.17, 0.045, -0.045, 0.04)], detail=1)
    )
    yield from _along(
        f"upperarm_{side}", loft("accent", _SHOULDER, 2.2), loft("shell", _UPPER_ARM), ball("suit", 0.052)
    )
    yield from _along(f"lowerarm_{side}", ball("suit", 0.039), loft("shell", _FOREARM, 2.2))
    yield from _along(
        f"hand_{side}", ball("suit", 0.025, 12), loft("suit", _PALM, 3.0, 16), loft("shell", _KNUCKLES, 3.0, 12, 2)
    )
    for finger in (*FINGERS, "thumb"):
        for number in (1, 2, 3):
            bone = f"{finger}_0{number}_{side}"
            reach = float(skeleton.tails[1, skeleton.index(bone)])
            radius = (0.0155 - 0.002 * number) if finger == "thumb" else (0.0112 - 0.0008 * number)
            outline = ((-0.8 * radius, 0.5), (0.0, 1.0), (reach - 0.5 * radius, 0.92), (reach + 0.2 * radius, 0.45))
            sections = [(along, radius * girth, -radius * girth, radius * girth) for along, girth in outline]
            yield from _along(bone, loft("suit", sections, sides=8, detail=1))
