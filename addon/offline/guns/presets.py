"""Guesses how a gun fires from what it is called."""

from collections.abc import Sequence
from itertools import pairwise

from ..bake.names import words_of
from .gun import GunKind

# The first that matches wins, so an assault shotgun is a shotgun.
_WORDS = {
    "shotgun": "shotgun scattergun boomstick sawedoff sawnoff doublebarrel pumpaction spas mossberg benelli m870 aa12",
    "sniper": "sniper marksman boltaction dmr awp awm barrett dragunov svd mosin kar98 m24 m82",
    "smg": "smg submachine submachinegun machinepistol pdw uzi mp5 mp7 mp9 mp40 p90 ump mac10 thompson tommy kriss",
    "burst": "burst famas",
    "rifle": "assault carbine lmg machinegun ak akm ar15 m4 m16 scar",
}
_HANDGUNS = ("shotgun", "smg", "burst")  # that a gun of a pistol's size may be
_FITTINGS = frozenset({"scope", "sight", "shell", "bullet", "ammo", "stock", "grip", "mag", "magazine"})


def guess_preset(kind: GunKind, file_name: str, parts: Sequence[str]) -> tuple[str, str]:
    """A weapon preset, and the name that suggests it, if one does. A sniper's scope does not make a sniper rifle."""
    for name in (file_name, *(each for each in parts if _FITTINGS.isdisjoint(words_of(each)))):
        words = words_of(name)
        said = {*words, *map("".join, pairwise(words))}
        for preset, known in _WORDS.items():
            if said.intersection(known.split()) and (kind == "long" or preset in _HANDGUNS):
                return preset, name
    return "pistol" if kind == "pistol" else "rifle", ""
