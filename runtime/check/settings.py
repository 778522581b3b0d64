"""The audit's thresholds and severities."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(frozen=True)
class CheckSettings(Settings):
    pass
