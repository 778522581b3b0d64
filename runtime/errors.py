"""The one error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class AimstrideError(Exception):
    """Something the user can fix. The message says what, where, and the way out."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the closest known name. Empty if none is close."""
    by_folded = {name.casefold(): name for name in known}
    closest = get_close_matches(word[:200].casefold(), by_folded, n=1)
    return f' Did you mean "{by_folded[closest[0]]}"?' if closest else ""
