"""What an audit found, and what it keeps of each clip. All of it is plain data, so it can pass between processes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ....runtime.model.clip import Contact, Kind, Marker
from ..bake.slide import Step
from ..wording import counted
from .settings import Severities, Severity

UNREADABLE = "unreadable"  # the one rule that cannot be turned off
ORDER: tuple[Severity, ...] = ("error", "warning", "info")
Series = tuple[float, ...]


@dataclass(frozen=True)
class Finding:
    rule: str
    problem: str  # a sentence, with its figure
    fix: str
    clip: str = ""
    frames: tuple[int, int] | None = None  # on the action's own timeline
    value: float | None = None  # in metres, degrees, seconds or a count
    foot: str = ""
    file: str = ""
    severity: Severity = "error"

    @property
    def message(self) -> str:
        return f"{self.problem} {self.fix}".strip()

    @property
    def place(self) -> str:
        """`Walk, frames 12-19`, or as much of that as applies."""
        if self.frames is None:
            return self.clip
        first, last = self.frames
        return f"{self.clip}, " + (f"frame {first}" if first == last else f"frames {first} to {last}")


@dataclass(frozen=True)
class ClipSummary:
    """Enough to compare a clip with others and to draw it. Each series is sampled at `times`."""

    name: str
    kind: Kind
    first_frame: float
    rate: float
    source_rate: float  # that it was animated at, which an import may have changed
    duration: float
    speed: float
    loop: bool
    in_place: bool
    size: float  # its legs against the rig's
    slots: tuple[str, ...]
    contacts: tuple[Contact, ...]
    markers: tuple[Marker, ...]
    steps: tuple[Step, ...]
    slipping: tuple[bool, ...]  # for each step, whether it is past the threshold
    times: Series
    curves: dict[str, Series]
    path: tuple[Series, Series]  # the root's X and Y; an in-place clip's is unrolled
    treadmill: tuple[Series, Series]  # the part of the path that the clip only implies

    def frame_at(self, time: float) -> int:
        return round(self.first_frame + time * self.rate)

    @property
    def frames(self) -> tuple[int, int]:
        return self.frame_at(0), self.frame_at(self.duration)


@dataclass(frozen=True)
class Audit:
    """One file's share of a report."""

    file: str
    findings: tuple[Finding, ...] = ()
    clips: tuple[ClipSummary, ...] = ()
    skeleton: str = ""  # the same for files whose bones have the same names
    metres_per_unit: float = 1.0
    leg_length: float = 0.0
    sets: dict[str, tuple[str, ...]] | None = None  # the slots that each set fills, its parents' included
    about: tuple[str, ...] = ()  # what was found about the rig
    pictures: tuple[str, ...] = ()  # SVG elements of our own making


def graded(findings: Iterable[Finding], severities: Severities) -> list[Finding]:
    """The findings, each with its rule's severity, less those whose rule is off."""
    marked = (
        each if each.rule == UNREADABLE else replace(each, severity=getattr(severities, each.rule.replace("-", "_")))
        for each in findings
    )
    return [each for each in marked if each.severity != "off"]


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (ORDER.index(each.severity), each.file, each.clip, each.frames or (0, 0)))


def tally(findings: Iterable[Finding]) -> str:
    severities = [each.severity for each in findings]
    counts = ((severities.count(level), "note" if level == "info" else level) for level in ORDER)
    return ", ".join(counted(count, noun) for count, noun in counts if count) or "nothing found"


def audit_from_plain(table: dict[str, Any]) -> Audit:
    """The inverse of `dataclasses.asdict` and a trip through JSON."""
    fields = _tuples(table)
    clips = tuple(
        ClipSummary(
            **clip
            | {
                "contacts": tuple(Contact(**each) for each in clip["contacts"]),
                "markers": tuple(Marker(**each) for each in clip["markers"]),
                "steps": tuple(Step(**each) for each in clip["steps"]),
            }
        )
        for clip in fields["clips"]
    )
    return Audit(**fields | {"clips": clips, "findings": tuple(Finding(**each) for each in fields["findings"])})


def _tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tuples(each) for key, each in value.items()}
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value
