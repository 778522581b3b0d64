"""What a clip's name hints at."""

import re
from collections.abc import Collection
from functools import lru_cache

from ....runtime.model.clip import Kind

_WORD = re.compile(r"(?i:hip[ _]?fire)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _verbs(words: str) -> frozenset[str]:
    """The verbs with their endings: wave, waves, waving; stab, stabbing."""
    return frozenset(
        form
        for word in words.split()
        for form in (word, word + "s", word + "es", word.removesuffix("e") + "ing", word + word[-1] + "ing")
    )


WALKS = _set("walk walking walks stroll sneak sneaking")
JOGS = _set("jog jogging run running runs")
SPRINTS = _set("sprint sprinting")
CROUCHES = _set("crouch crouched crouching")
WEAPONS = _set("unarmed rifle pistol shotgun smg sniper launcher crossbow sword axe knife spear melee torch")
_GAITS = WALKS | JOGS | SPRINTS | {"strafe", "strafing"}
_IDLES = _set("idle breathing breathe aiming")
_JUMPS = _set("jump jumping leap hop apex takeoff")
LOOP_WORDS = _set("loop looped looping cycle")
_MOVES: dict[str, Kind] = {"start": "start", "starting": "start", "stop": "stop", "stopping": "stop", "pivot": "pivot"}
_ONE_SHOTS = _verbs(
    "attack backflip blast cast cheer chop consume damage death die dodge drink eat emote equip fire flinch flip greet "
    "hit holster inspect interact jab kick nod pickup punch recoil reload roll salute shoot shot shrug slash "
    "slice spellcast stab stagger taunt throw unequip victory wave"
) | {"dying"}
_PASTIMES = _verbs("climb crawl dance drive fly ladder levitate push sleep swim talk")
_CHANGES = _set("begin end enter entrance exit intro outro to") | frozenset(_MOVES)
# Things that a character does other than getting about. Such a clip never fills a slot by itself.
DEEDS = _ONE_SHOTS | _PASTIMES | _set("block dead hurt jacks kneel kneeling lie sit sitting slide spell spellcasting")
SLOPES = _set("stair stairs upstairs downstairs uphill downhill")
_IDLE_DEEDS = _set("drive driving kneel kneeling sit sitting spell talk talking")  # Sitting_Idle is still an idle
IMPORTERS_WORDS = _set("action anim animation armature base layer rig")  # that they put after a take's name
# Words that say nothing against a clip as a plain walk or idle.
PLAIN = (
    _set(
        "mm mf a an take mixamo com h ranged fwd forward forwards bwd "
        "back backward backwards left right in place root motion rm straight hipfire ads aim stand standing turn fall "
        "falling land landing"
    )
    | frozenset(_MOVES)
).union(IMPORTERS_WORDS, _GAITS, CROUCHES, WEAPONS, _IDLES, _JUMPS, LOOP_WORDS)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """`MM_Rifle_TurnLeft_90` gives mm, rifle, turn, left, 90."""
    return tuple(re.sub("[ _]", "", word).lower() for word in _WORD.findall(name))


def weapon_of(name: str, set_names: Collection[str] = ()) -> str:
    """The set that a clip is named after: one of these, a common weapon, or none."""
    words = words_of(name)
    for set_name in sorted(set_names, key=len, reverse=True):
        wanted = words_of(set_name)
        if wanted and any(words[start : start + len(wanted)] == wanted for start in range(len(words))):
            return set_name
    if "ranged" in words:  # packs that name no weapon tell one hand from two
        return "pistol" if "1" in words else "rifle"
    return next((word for word in words if word in WEAPONS), "")


def named_plain_walk(name: str) -> bool:
    """Whether it names an upright walk that neither starts, stops, turns nor does anything else."""
    words = set(words_of(name))
    others = DEEDS.union(_CHANGES, _JUMPS, JOGS, SPRINTS, CROUCHES, SLOPES, {"turn"})
    return bool(words & {"walk", "walking"}) and not words & others


def named_loop(name: str) -> bool:
    return not (LOOP_WORDS | _IDLES).isdisjoint(words_of(name))


def named_repeat(name: str) -> bool | None:
    """Whether a name says that its clip goes round, if it says. `Idle_Reload` plays once, and `Attack_Idle` repeats."""
    words = words_of(name)
    for word in reversed(words):
        if word in LOOP_WORDS or word == "idle":
            return True
        if word in _CHANGES:
            return False
        if word in _ONE_SHOTS:
            return not {"loop", "dance", "dancing"}.isdisjoint(words)  # a dance's name may hold a roll or a wave
    return None if (_PASTIMES | _IDLES | _GAITS).isdisjoint(words) else True


def named_kind(name: str) -> Kind | None:
    """The kind that a name suggests, if any. Of Start, Stop, Pivot, Loop and Idle, the last in the name counts."""
    ordered = words_of(name)
    words = set(ordered)
    last = next((word for word in reversed(ordered) if word in _MOVES or word in LOOP_WORDS or word == "idle"), "")
    deeds = DEEDS - _IDLE_DEEDS if "idle" in words and last not in _MOVES else DEEDS
    rules: tuple[tuple[object, Kind], ...] = (
        ((words & deeds and not words & _GAITS) or "recovery" in words, "other"),
        (words & {"land", "landing"}, "land"),
        (words & {"fall", "falling", "air", "airborne"}, "fall"),
        (words & _JUMPS and words & {"loop", "idle"} and "start" not in words, "fall"),
        (words & _JUMPS, "jump"),
        (words & {"turn", "turning"} and not words & _GAITS and last != "pivot", "turn"),
        (last in _MOVES, _MOVES.get(last, "other")),
        (words & {"pose", "tpose", "ao", "reset"}, "pose"),
        (last == "idle" or (words & _IDLES and not words & _GAITS), "idle"),
        (words & _GAITS, "cycle"),
    )
    return next((kind for holds, kind in rules if holds), None)
