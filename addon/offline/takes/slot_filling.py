"""Chooses a clip for each slot of an animation set, from Lyra's names or else from what the bake measured."""

from collections.abc import Collection, Mapping

from ....runtime.maths.angles import wrap
from ....runtime.model.animation_set import DEFAULT_SET
from ....runtime.model.clip import Kind
from ....runtime.model.slots import (
    ALL_SLOTS,
    CARDINAL_YAWS,
    IDLES,
    MOVES,
    SLOTS,
    SPRINT_SLOT,
    Gait,
    move_slot,
    turn_slot,
)
from ..bake.names import CROUCHES, DEEDS, IMPORTERS_WORDS, JOGS, PLAIN, SLOPES, SPRINTS, WALKS, weapon_of, words_of
from ..bake.record import Findings
from .weapon_slots import weapon_slots

CROUCHED = 0.78  # of the hips' standing height
RUNNING_PACE = 0.7  # people break into a run near this speed, in units of sqrt(gravity · leg)
STRAIGHT_TURN = 45.0  # degrees: the character faces its aim, so a move that turns further fits no slot
_SLOT_WORDS = sorted(((words_of(slot), slot) for slot in SLOTS if slot != SPRINT_SLOT), key=lambda pair: -len(pair[0]))
Slots = dict[str, str]


def fill_sets(clips: Mapping[str, Findings], chosen: Mapping[str, Mapping[str, str]]) -> dict[str, Slots]:
    """Each set's clip for each slot: the default set, those in `chosen`, and one for each weapon named in clips.

    A choice of "" keeps a slot empty. The default set borrows what it lacks from the best supplied weapon.
    """
    names = [name for name in chosen if name != DEFAULT_SET]
    offers: dict[str, dict[str, tuple[float, str]]] = {name: {} for name in (DEFAULT_SET, *names)}
    for name in sorted(clips):
        if offer := _offer(name, clips[name], names):
            slot, cost = offer
            best = offers.setdefault(weapon_of(name, names) or DEFAULT_SET, {})
            # A sprint also bids for the jog's slot, which it wins where the set has no other run.
            sprints = slot == "Jog_Fwd" and not SPRINTS.isdisjoint(words_of(name))
            for each in (slot, SPRINT_SLOT) if sprints else (slot,):
                best[each] = min(best.get(each, (cost, name)), (cost, name))
    _borrow(offers)
    sets, moves = {}, weapon_slots(clips, list(offers))
    for set_name, best in offers.items():
        own = {slot: name for slot, name in chosen.get(set_name, {}).items() if name in clips or not name}
        filled = {slot: name for slot, (_, name) in best.items()} | moves[set_name] | own
        sets[set_name] = {slot: filled[slot] for slot in ALL_SLOTS if filled.get(slot)}
    return sets


def _borrow(offers: dict[str, dict[str, tuple[float, str]]]) -> None:
    default = offers[DEFAULT_SET]
    for name in sorted(offers.keys() - {DEFAULT_SET}, key=lambda name: (-len(offers[name]), name != "rifle", name)):
        for slot, (cost, clip) in offers[name].items():
            # A set that stands empty-handed does not aim down a borrowed weapon's sights.
            if slot != IDLES["Walk"] or cost < 0 or default.get(IDLES["Jog"]) in (None, offers[name].get(IDLES["Jog"])):
                default.setdefault(slot, (cost, clip))


def _offer(name: str, clip: Findings, set_names: Collection[str]) -> tuple[str, float] | None:
    """The slot that a clip suits, and a cost that is lower the better it does. Lyra's own names cost less than 0."""
    words = words_of(name)
    if (DEEDS | SLOPES).intersection(words):
        return None
    own = {word for each in set_names for word in words_of(each)}
    strange = [word for word in words if word not in PLAIN and word not in own and not word.isdigit()]
    cost = len(strange) + 0.001 * len(name)
    while words and (words[-1] in IMPORTERS_WORDS or words[-1].startswith("00")):
        words = words[:-1]
    for ending, named in _SLOT_WORDS:
        if words[-len(ending) :] == ending and _can_play(SLOTS[named].kind, clip):
            return named, cost - 1000
    slot = _measured_slot(set(words), clip, bool(strange))
    if slot is None:
        return None
    if clip.kind in MOVES:
        off_line = abs(float(wrap(clip.direction * 4))) / 4
        cost += off_line / 15 + abs(clip.turn) / 15 + 2 * bool((SPRINTS | {"turn"}).intersection(words))
        cost += 0.3 * clip.distance * (clip.kind != "cycle")  # a move cut from a take beats the whole take
    return slot, cost + 3 * (clip.kind in ("cycle", "idle") and not clip.loop)


def _can_play(kind: Kind, clip: Findings) -> bool:
    """Whether a clip has what a slot of this kind needs, whatever else it may be."""
    if kind in MOVES:
        return clip.kind in MOVES and clip.distance > 0
    return clip.kind == "turn" if kind == "turn" else clip.kind not in MOVES


def _measured_slot(words: set[str], clip: Findings, strange: bool) -> str | None:
    crouched = clip.height < (0.93 if words & CROUCHES else CROUCHED)
    if clip.kind in MOVES:
        cardinal = min(CARDINAL_YAWS, key=lambda each: abs(float(wrap(clip.direction - CARDINAL_YAWS[each]))))
        fits = abs(clip.turn) < STRAIGHT_TURN and clip.distance > 0 and clip.pace > 0 and clip.height > 0.35
        return move_slot(_gait(words, clip, crouched), cardinal, clip.kind) if fits else None
    if clip.kind == "idle":
        if strange and not words & {"idle", "stand", "standing", "aiming"}:
            return None
        return IDLES["Crouch" if crouched else "Walk" if words & {"ads", "aim", "aiming"} else "Jog"]
    if clip.kind == "turn":
        size = 90.0 if abs(clip.turn) < 135 else 180.0
        return turn_slot(size if clip.turn > 0 else -size, crouched) if abs(abs(clip.turn) - size) < 46 else None
    return _air_slot(words, clip)


def _gait(words: set[str], clip: Findings, crouched: bool) -> Gait:
    runs = bool(words & (JOGS | SPRINTS))
    if crouched and (words & CROUCHES or not runs):
        return "Crouch"
    if runs != bool(words & WALKS):
        return "Jog" if runs else "Walk"
    return "Jog" if clip.pace > RUNNING_PACE else "Walk"


def _air_slot(words: set[str], clip: Findings) -> str | None:
    """The air slot that a clip fits. None for a whole jump, since the game decides how long a flight lasts."""
    if clip.kind == "fall":
        return "Jump_Fall_Loop"
    if clip.kind == "land":
        return "Jump_Fall_Land" if clip.distance > 0.01 else "Jump_RecoveryAdditive"
    if clip.kind != "jump":
        return None
    if "apex" in words:
        return "Jump_Apex"
    return "Jump_Start_Loop" if clip.loop else "Jump_Start" if words & {"start", "takeoff", "begin"} else None
