"""Chooses a clip for each slot of an animation set."""

from collections.abc import Mapping

from ..model.clip import Clip
from ..model.set_settings import DEFAULT_SET
from ..model.slots import SLOTS


def fill_slots(clips: Mapping[str, Clip], chosen: Mapping[str, str], set_name: str = DEFAULT_SET) -> dict[str, str]:
    """The clip's name for each slot that can be filled. `chosen` is the user's word, and wins."""
    filled = {}
    for name in sorted(clips):
        fits = [slot for slot in SLOTS if name == slot or name.endswith(f"_{slot}")]
        if fits:
            filled.setdefault(max(fits, key=len), name)
    return filled | {slot: name for slot, name in chosen.items() if name in clips}
