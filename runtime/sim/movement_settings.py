"""How the game moves a character."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(frozen=True)
class MovementSettings(Settings):
    pass
