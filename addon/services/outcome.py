"""What a job has to say when it ends."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Outcome:
    headline: str = ""  # one line: "Baked 12 clips"
    notes: list[str] = field(default_factory=list)  # what was found or assumed
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # parts left undone while the rest was done; exit status 1
    data: Any = None  # plain JSON, for a command that gathers its files into one report

    def absorb(self, other: "Outcome") -> None:
        """Take over what a job done along the way had to say."""
        self.notes += [other.headline, *other.notes] if other.headline else other.notes
        self.warnings += other.warnings
        self.failures += other.failures
