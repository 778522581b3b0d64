"""Angles as bytes and shorts, as Unreal replicates them. `bits` is 8 or 16: steps of 1.41° or 0.0055°."""

import numpy as np

from .angles import wrap
from .arrays import Floats, Ints, Number


def pack(degrees: Number, bits: int) -> Ints:
    # Halves go up, as in engines; numpy's own rounding would send them to the even step.
    return (np.floor(np.asarray(degrees, float) * (2**bits / 360) + 0.5) % 2**bits).astype(int)


def unpack(packed: int | Ints, bits: int) -> Floats:
    """Into -180 to 180, so a pitch sent as 270 to 360 comes back as -90 to 0."""
    return wrap(np.asarray(packed, float) * (360 / 2**bits))
