"""What a clip's name hints at."""

import re

_WORD = re.compile(r"\d+h\b|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def words_of(name: str) -> list[str]:
    """`MM_Rifle_TurnLeft_90` gives mm, rifle, turn, left, 90."""
    return [word.lower() for word in _WORD.findall(name)]
