"""Turning in place."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(frozen=True)
class TurnSettings(Settings):
    pass
