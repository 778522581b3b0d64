"""How placeholder clips are made."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(frozen=True)
class BlockoutSettings(Settings):
    pass
