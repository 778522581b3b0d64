"""Puts what a bake found into words."""

from collections import Counter
from collections.abc import Container, Mapping

from ...runtime.model.clip import DISTANCE, TravelSource
from ..offline.bake.doubts import IN_PLACE
from ..offline.bake.record import BakeRecord
from ..offline.wording import counted

SOURCES: dict[TravelSource, str] = {
    "root": "on the root bone",
    "object": "on the armature object",
    "hips": "on the hips",
    "none": "nowhere (in place)",
}
_COMPASS = ("forward", "forward right", "right", "back right", "back", "back left", "left", "forward left")


def heading_text(record: BakeRecord) -> str:
    """Which way a clip travels or turns, or nothing."""
    if record.kind == "turn":
        return f"{abs(record.turn):.0f}° {'right' if record.turn > 0 else 'left'}"
    return _COMPASS[round(record.direction / 45) % 8] if record.speed > 0 else ""


def describe(record: BakeRecord) -> str:
    parts = [f"{record.kind} {heading_text(record)}".strip()]
    if record.speed > 0:
        parts.append(f"{record.speed:.2f} m/s")
    if DISTANCE in record.curve_names:
        parts.append(f"{record.distance:.2f} m")
    if record.contacts:
        parts.append(counted(len(record.contacts), "contact"))
    return ", ".join(parts)


def warning_lines(records: Mapping[str, BakeRecord]) -> list[str]:
    """That a clip is in place comes last, since a whole pack may be, and would bury what needs a fix."""
    warnings = [(name, warning) for name, record in records.items() for warning in record.warnings]
    return [f'clip "{name}": {warning}' for name, warning in sorted(warnings, key=lambda each: each[1] == IN_PLACE)]


def found_lines(records: Mapping[str, BakeRecord], told: Container[str] = ()) -> list[str]:
    """The kinds, where the travel is, and a line for each clip that got a curve and is not `told` of already."""
    if not records:
        return []
    kinds = Counter(record.kind for record in records.values())
    sources = Counter(record.source for record in records.values() if record.speed > 0 or record.kind == "turn")
    lines = ["Kinds: " + ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())]
    lines += [f"Travel is {SOURCES[source]} in {counted(count, 'clip')}" for source, count in sources.most_common()]
    return lines + [
        f"{name}: {describe(record)}" for name, record in records.items() if record.curve_names and name not in told
    ]


def change_line(name: str, before: BakeRecord, after: BakeRecord) -> str:
    was, now = describe(before), describe(after)
    return f"Rebaked {name}: {now}, as before" if was == now else f"Rebaked {name}: was {was}; now {now}"
