"""Tells the user what a set lacks, and what is played instead."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ..model.animation_set import DEFAULT_SET, AnimationSet, inherited
from ..model.clip import Clip
from ..model.slots import ALL_SLOTS, CARDINAL_YAWS, IDLES, SLOTS, move_slot
from ..sim.movement.settings import Movement
from .slot_table import objection

IN_AIR = ("jump", "fall", "land")
MOVES = ("start", "stop", "pivot", "turn", *IN_AIR)


def pack_notes(
    sets: Mapping[str, AnimationSet], clips: Mapping[str, Clip], asked: Movement, played: Movement
) -> list[str]:
    """A sentence for each thing that a set lacks, and for each speed that was fitted to its cycle."""
    phrases = {name: list(_set_notes(inherited(sets, name), clips)) for name in sets}
    notes = [
        f'The set "{name}" {phrase}.'
        for name, own in phrases.items()
        for phrase in own
        if name == DEFAULT_SET or phrase not in phrases[DEFAULT_SET]
    ]
    return notes + [
        f"{name} is {speed:.2f} m/s instead of {getattr(asked, name):.2f}, to suit its cycle, unless you set it."
        for name, speed in vars(played).items()
        if name in ("walk_speed", "jog_speed", "crouch_speed") and abs(speed / getattr(asked, name) - 1) > 0.05
    ]


def _set_notes(animation_set: AnimationSet, clips: Mapping[str, Clip]) -> Iterator[str]:
    """Phrases that follow the set's name."""
    filled = set()
    for slot, name in animation_set.slots.items():
        if reason := objection(clips[name], ALL_SLOTS[slot]):
            yield f'cannot play "{name}" as {slot}: {reason}'
        else:
            filled.add(slot)
    if not filled & {IDLES["Jog"], IDLES["Walk"]}:
        yield "has no idle, so it stands in " + ("its aim pose" if animation_set.aim else "the reference pose")
    if not any(ALL_SLOTS[slot].kind == "cycle" for slot in filled):
        yield "has no cycles, so the character glides. Blockout makes them"
        return
    if cycles := list(_lacking_cycles(filled)):
        yield f"has no cycle for {'; '.join(cycles)}. The nearest one is warped or played backward instead"
    kinds = [slot.kind for name, slot in SLOTS.items() if name not in filled and slot.kind in MOVES]
    if lacking := Counter("air" if kind in IN_AIR else kind for kind in kinds):
        counts = ", ".join(f"{count} {move}" for move, count in lacking.items())
        yield f"lacks {counts} clips, so its others stand in. Blockout makes them"


def _lacking_cycles(filled: set[str]) -> Iterator[str]:
    for gait in IDLES:
        ways = [way for way in CARDINAL_YAWS if move_slot(gait, way, "cycle") not in filled]
        if ways:
            yield gait if len(ways) == len(CARDINAL_YAWS) else f"{gait} {', '.join(ways)}"
