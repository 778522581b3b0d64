"""How clips are baked."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(frozen=True)
class BakeSettings(Settings):
    pass


@dataclass(frozen=True)
class ClipSettings(Settings):
    """The user's word on one clip."""
