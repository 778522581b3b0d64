"""The capsules that bullets hit."""

from dataclasses import dataclass

from ..maths.arrays import Floats, Ints
from .body import LIMB_PARTS, SIDES

LIMBS = tuple(f"{side}_{part}" for side in SIDES for part in LIMB_PARTS if part not in ("shoulder", "toe"))
PARTS = ("head", "trunk", *LIMBS)


@dataclass(frozen=True, slots=True, eq=False)
class Hitboxes:
    parts: tuple[str, ...]  # each capsule's: `head`, `trunk`, or a limb's role such as `left_shin`.
    joints: Ints  # (capsules,): the one that carries each
    ends: Floats  # (3, 2, capsules): the centres of the two caps, in that joint's frame
    radii: Floats  # (capsules,)

    def __post_init__(self) -> None:
        count = len(self.parts)
        shaped = self.joints.shape == self.radii.shape == (count,) and self.ends.shape == (3, 2, count)
        if not (count and shaped and set(self.parts) <= set(PARTS)):
            raise ValueError("the hitboxes are malformed")
