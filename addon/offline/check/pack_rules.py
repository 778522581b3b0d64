"""The rules that compare clips with each other, within a file and across files."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from ....runtime.model.clip import Contact, Marker
from ....runtime.model.slots import SLOTS
from ..bake.names import DEEDS, weapon_of, words_of
from ..wording import first_few
from .findings import Audit, ClipSummary, Finding, graded, worst_first
from .settings import CheckSettings

T = TypeVar("T", bound=Hashable)
Member = tuple[str, ClipSummary]  # with its file
AT_LANDING = 0.15  # of a contact's length: a marker this near to the landing is on it
SLOTS_LISTED = 8
PLACES = {
    "landing": "where the foot lands",
    "lyra": "in mid-stance, as Lyra's are",
    "unreal": "in mid-swing, as Unreal's are",
}


def all_findings(audits: Sequence[Audit], settings: CheckSettings) -> list[Finding]:
    """Each file's findings, and those that compare clips. Files with the same bone names are one character."""
    read = [audit for audit in audits if audit.clips]
    found = [*_mixed_rates(read), *_mixed_units(read)]
    for skeleton in dict.fromkeys(audit.skeleton for audit in read):
        pack = [audit for audit in read if audit.skeleton == skeleton]
        found += [*_mixed_sizes(pack, settings), *_empty_slots(pack)]
        for group in _sync_groups(pack):
            found += [*_marker_convention(group), *_leading_foot(group)]
    return worst_first([*(each for audit in audits for each in audit.findings), *graded(found, settings.severities)])


def _usual(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def _example(clips: Iterable[ClipSummary]) -> ClipSummary:
    """The clip to show for a finding that is about all of these."""
    return max(clips, key=lambda clip: clip.speed > 0)


def _mixed_rates(audits: Sequence[Audit]) -> Iterator[Finding]:
    """One finding for each odd rate in a file. Only imported clips can differ from their file's."""
    rates = [clip.source_rate for audit in audits for clip in audit.clips]
    usual = _usual(rates) if rates else None
    for audit in audits:
        for rate in sorted({clip.source_rate for clip in audit.clips} - {usual}):
            odd = [clip for clip in audit.clips if clip.source_rate == rate]
            clip, others = _example(odd), f" and {len(odd) - 1} more are" if len(odd) > 1 else " is"
            resampled = "" if rate == round(clip.rate, 2) else f" Import resampled that to {clip.rate:.5g}."
            problem = f"This clip{others} animated at {rate:g} fps, and most at {usual:g}.{resampled}"
            fix = "Export all at one rate."
            yield Finding("mixed-rates", problem, fix, clip.name, clip.frames, rate, file=audit.file)


def _mixed_units(audits: Sequence[Audit]) -> Iterator[Finding]:
    if not audits:
        return
    usual = _usual(float(f"{audit.metres_per_unit:.1g}") for audit in audits)
    for audit in audits:
        if not 0.6 < audit.metres_per_unit / usual < 1.6:
            problem = f"A unit is {audit.metres_per_unit:.4g} m in this file, and {usual:g} m in most."
            fix = "Export all in one unit, or set each one's scale when you import it."
            clip = _example(audit.clips)
            yield Finding("mixed-scales", problem, fix, clip.name, clip.frames, audit.metres_per_unit, file=audit.file)


def _mixed_sizes(pack: Sequence[Audit], settings: CheckSettings) -> Iterator[Finding]:
    legs = sorted(audit.leg_length for audit in pack)
    for audit in pack:
        for clip in audit.clips:
            size = clip.size * audit.leg_length / legs[(len(legs) - 1) // 2]
            if abs(size - 1) > settings.scale_share:
                problem = f"The skeleton is {size:.2f} times its usual size in this clip."
                fix = "Remove its scale keys, or export it again at the scale of the others."
                yield Finding("mixed-scales", problem, fix, clip.name, clip.frames, size, file=audit.file)


def _empty_slots(pack: Sequence[Audit]) -> Iterator[Finding]:
    filled: dict[str, set[str]] = defaultdict(set)
    for audit in pack:
        for name, slots in (audit.sets or {}).items():
            filled[name].update(slots)
    said = set()
    for name, own in filled.items():
        empty = tuple(slot for slot in SLOTS if slot not in own)
        if empty and empty not in said:  # a set that only inherits its gaps adds nothing
            said.add(empty)
            shared = f", shared by {len(pack)} files," if len(pack) > 1 else ""
            problem = (
                f'The set "{name}"{shared} has no clip in {len(empty)} of {len(SLOTS)} slots: '
                f"{first_few(empty, SLOTS_LISTED)}."
            )
            fix = "Choose clips under Clips > Slots, or let the blockout fill them."
            yield Finding("empty-slots", problem, fix, value=len(empty), file=pack[0].file)


def _sync_groups(pack: Sequence[Audit]) -> Iterable[list[Member]]:
    """The cycles that a game may blend with each other: those for one weapon."""
    groups = defaultdict(list)
    for audit in pack:
        for clip in audit.clips:
            if clip.kind == "cycle" and clip.markers and (clip.slots or DEEDS.isdisjoint(words_of(clip.name))):
                groups[weapon_of(clip.name, audit.sets or ())].append((audit.file, clip))
    return groups.values()


def _marker_convention(group: list[Member]) -> Iterator[Finding]:
    places = [_usual(_place_of(marker, clip) for marker in clip.markers) for _, clip in group]
    usual = _usual(places)
    model = group[places.index(usual)][1].name
    for (file, clip), place in zip(group, places, strict=True):
        if place != usual:
            problem = f'Its markers are {PLACES[place]}, but those of "{model}" are {PLACES[usual]}.'
            fix = "Bake all of the cycles with one convention."
            frames = (clip.frame_at(clip.markers[0].time), clip.frame_at(clip.markers[-1].time))
            yield Finding("marker-convention", problem, fix, clip.name, frames, len(clip.markers), file=file)


def _place_of(marker: Marker, clip: ClipSummary) -> str:
    """Which convention a marker follows, by where it lies in its own foot's step."""
    laps = (-clip.duration, 0.0, clip.duration) if clip.loop else (0.0,)
    stances = [_stance(each, clip) for each in clip.contacts if each.foot == marker.name]
    offsets = [(marker.time + lap - down, span) for down, span in stances for lap in laps]
    if any(abs(offset) <= max(AT_LANDING * span, 0.6 / clip.rate) for offset, span in offsets):
        return "landing"
    return "lyra" if any(0 < offset <= span for offset, span in offsets) else "unreal"


def _stance(contact: Contact, clip: ClipSummary) -> tuple[float, float]:
    """When a contact begins, and how long it lasts."""
    down, up = contact.ends(clip.duration)
    return down, up - down + clip.duration * (up < down)


def _leading_foot(group: list[Member]) -> Iterator[Finding]:
    loops = [(file, clip, phase) for file, clip in group if clip.loop and (phase := _opening_phase(clip)) is not None]
    if len(loops) < 2:
        return
    phases = np.array([phase for _, _, phase in loops])
    apart = abs((phases[:, None] - phases + 0.5) % 1 - 0.5)
    usual = int(np.argmin(apart.sum(axis=1).round(6)))
    for (file, clip, _), gap in zip(loops, apart[usual].tolist(), strict=True):
        if gap > 0.3:
            problem = f'It begins on the other foot from "{loops[usual][1].name}", {gap:.0%} of a stride apart.'
            fix = "Shift the loop by one step, unless the game blends it by markers."
            yield Finding("leading-foot", problem, fix, clip.name, (clip.frames[0],) * 2, gap, file=file)


def _opening_phase(clip: ClipSummary) -> float | None:
    """The share of a stride from the loop's first frame to the left foot's landing."""
    landings = [each.down for each in clip.contacts if each.foot == "L" and each.down is not None]
    return min(landings) * len(landings) / clip.duration if landings else None
