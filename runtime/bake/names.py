"""What a clip's name hints at."""

import re
from functools import lru_cache

from ..model.clip import Kind

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WALKS = _set("walk walking walks stroll sneak sneaking")
JOGS = _set("jog jogging run running runs")
SPRINTS = _set("sprint sprinting dash")
CROUCHES = _set("crouch crouched crouching")
GAIT_WORDS = WALKS | JOGS | SPRINTS | {"strafe", "strafing"}
IDLES = _set("idle breathing breathe aiming survey")
JUMPS = _set("jump jumping leap hop apex takeoff")
DEEDS = _set(
    "attack backflip block cast cheer climb climbing crawl crawling dance dancing dead death die dodge drive driving "
    "dying eat emote fire firing flip fly flying hit hurt interact jacks kick kneel kneeling ladder lie melee pickup "
    "punch push reload roll shoot shooting sit sitting sleep sleeping slide spell spellcast spellcasting stagger swim "
    "swimming talk talking taunt throw victory wave zombie"
)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """`MM_Rifle_TurnLeft_90` gives mm, rifle, turn, left, 90."""
    return tuple(word.lower() for word in _WORD.findall(name))


def named_kind(name: str) -> Kind | None:
    """The kind that a name suggests, if any."""
    words = set(words_of(name))
    rules: tuple[tuple[object, Kind], ...] = (
        (words & DEEDS or "recovery" in words, "other"),
        (words & {"land", "landing"}, "land"),
        (words & {"fall", "falling", "air", "airborne"}, "fall"),
        (words & JUMPS and words & {"loop", "idle"} and "start" not in words, "fall"),
        (words & JUMPS, "jump"),
        ("pivot" in words, "pivot"),
        (words & {"stop", "stopping"}, "stop"),
        (words & {"start", "starting"}, "start"),
        (words & {"turn", "turning"} and not words & GAIT_WORDS, "turn"),
        (words & {"pose", "tpose", "ao", "reset"}, "pose"),
        (words & IDLES, "idle"),
        (words & GAIT_WORDS, "cycle"),
    )
    return next((kind for holds, kind in rules if holds), None)
