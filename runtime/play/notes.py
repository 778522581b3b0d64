"""Tells the user what a set lacks, and what is played instead."""

from collections.abc import Iterator, Mapping

from ..model.animation_set import AnimationSet
from ..model.clip import Clip
from ..model.slots import CARDINAL_YAWS, GAITS, IDLES, SLOTS, move_slot
from .casting import objection

STAND_INS = {
    "start": "the cycle is entered directly",
    "stop": "the cycle slows down into the idle",
    "pivot": "the cycles change over directly",
    "turn": "the body eases round, with made-up steps",
    "jump": "another air clip, or the idle, is played",
}


def set_notes(animation_set: AnimationSet, clips: Mapping[str, Clip]) -> Iterator[str]:
    """Phrases that follow the set's name."""
    filled = set()
    for slot, name in animation_set.slots.items():
        if reason := objection(clips[name], SLOTS[slot]):
            yield f'cannot play "{name}" as {slot}: {reason}'
        else:
            filled.add(slot)
    if not filled & {IDLES["Jog"], IDLES["Walk"]}:
        yield "has no idle, so it stands in " + ("its aim pose" if animation_set.aim else "the reference pose")
    if not any(SLOTS[slot].kind == "cycle" for slot in filled):
        yield "has no cycles, so the character glides. Blockout makes them"
        return
    for gait in GAITS:
        lacking = [way for way in CARDINAL_YAWS if move_slot(gait, way, "cycle") not in filled]
        if len(lacking) == len(CARDINAL_YAWS):
            yield f"has no {gait} cycles, so another gait's are played"
        elif lacking:
            yield f"has no {gait} cycle for {', '.join(lacking)}, so another is warped or played backward"
    for kind, stand_in in STAND_INS.items():
        slots = {
            name
            for name, slot in SLOTS.items()
            if slot.kind == kind or (kind == "jump" and slot.kind in ("fall", "land"))
        }
        if lacking_slots := slots - filled:
            yield f"lacks {len(lacking_slots)} of {len(slots)} {kind} clips; in their place, {stand_in}"
