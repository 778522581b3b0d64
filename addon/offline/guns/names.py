"""Which of a gun's points an empty or a bone is named after."""

from itertools import pairwise

from ..bake.names import words_of

_WORDS = {  # the first that matches counts
    "muzzle": "muzzle barrelend barreltip firepoint",
    "support": "support foregrip handguard frontgrip gripfront leftgrip gripleft gripl lefthand",
    "grip": "grip righthand",
    "trigger": "trigger",
    "stock": "stock butt buttstock",
    "sight": "sight sights aimpoint",
    "magazine": "magazine mag",
}
_OTHER_PARTS = frozenset(("end", "front", "guard", "release", "catch", "safety"))  # Trigger_end, FrontSight, MagRelease


def point_named(name: str) -> str | None:
    words = words_of(name)
    said = {*map("".join, pairwise(words)), *(words if _OTHER_PARTS.isdisjoint(words) else ())}
    return next((point for point, terms in _WORDS.items() if said.intersection(terms.split())), None)
