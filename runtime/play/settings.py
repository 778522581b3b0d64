"""How clips are played."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(frozen=True)
class PlaySettings(Settings):
    pass
