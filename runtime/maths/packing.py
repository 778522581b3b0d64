"""Angles as bytes and shorts, as Unreal replicates them."""

import numpy as np
from numpy.typing import NDArray

from .angles import wrap
from .arrays import Floats, Ints, Number


def pack_byte(degrees: Number) -> NDArray[np.uint8]:
    """In steps of 1.41°."""
    return _steps(degrees, 256).astype(np.uint8)


def pack_short(degrees: Number) -> NDArray[np.uint16]:
    """In steps of 0.0055°."""
    return _steps(degrees, 65536).astype(np.uint16)


def unpack_byte(packed: int | Ints) -> Floats:
    """Into -180 to 180, so a pitch sent as 270 to 360 comes back as -90 to 0."""
    return wrap(np.asarray(packed, float) * (360 / 256))


def unpack_short(packed: int | Ints) -> Floats:
    """Into -180 to 180."""
    return wrap(np.asarray(packed, float) * (360 / 65536))


def _steps(degrees: Number, count: int) -> Floats:
    # Halves go up, as in engines; numpy's own rounding would send them to the even step.
    return np.floor(np.asarray(degrees, float) * (count / 360) + 0.5) % count
