"""How well the slide rule tells a drifting foot from motion capture's noise."""

from collections.abc import Iterator

import numpy as np

from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.check.body_rules import body_findings
from aimstride.addon.offline.check.settings import CheckSettings
from aimstride.addon.offline.check.subject import Subject
from aimstride.addon.offline.mannequin.clips import mannequin_clips
from aimstride.addon.offline.mannequin.skeleton import mannequin_body
from aimstride.addon.offline.mapping.settings import RigSettings
from aimstride.runtime.model.clip import Clip
from aimstride.runtime.posing.kinematics import to_local, to_model

from .figure import SAMPLE_DATA, Figure

DRIFT = 0.08  # metres
ALLOWED = CheckSettings().slide
THRESHOLDS, MARGIN = np.arange(0.001, 0.2, 0.001).tolist(), 1.1


def measure() -> list[Figure]:
    groups = {"generated clips": [Subject(mannequin_body(), clip) for clip in mannequin_clips().values()]}
    figures = []
    if takes := list(_takes()):
        groups["real takes"] = takes
        steps = [take.slips(step, ALLOWED) for take in takes for step in take.steps]
        work = f"Slide findings in {len(takes)} clean takes"
        figures.append(Figure(work, f"{sum(steps)} of {len(steps)} steps", target="none", met=not any(steps)))
        faults = sum(len(body_findings(take.body, take.clip, CheckSettings())) for take in takes)
        figures.append(Figure("Pops, crossings and stretches in them", str(faults), target="none", met=not faults))
    for name, subjects in groups.items():
        for label, sudden in (("in 0.1 s", True), ("over a whole step", False)):
            caught = [_slips(*each, ALLOWED) for subject in subjects for each in _pushed(subject, sudden)]
            figures.append(Figure(f"An 8 cm drift {label}, in {name}", f"found in {sum(caught)} of {len(caught)}"))
    return figures + ([_left_out(takes)] if takes else [])


def _left_out(takes: list[Subject]) -> Figure:
    """Each take, judged by a threshold that is set from the others alone: a margin over the least that clears them."""
    least = [next(each for each in THRESHOLDS if not _slips(take, "LR", each)) for take in takes]
    false, caught = 0, []
    for number, take in enumerate(takes):
        allowed = MARGIN * max(least[:number] + least[number + 1 :])
        false += sum(take.slips(step, allowed) for step in take.steps)
        caught += [_slips(*each, allowed) for each in _pushed(take, sudden=False)]
    found = f"found in {sum(caught)} of {len(caught)}; {false} clean steps reported"
    return Figure("The slow drift, with each take left out of the tuning", found)


def _slips(subject: Subject, feet: str, allowed: float) -> bool:
    return any(subject.slips(step, allowed) for step in subject.steps if step.foot in feet)


def _takes() -> Iterator[Subject]:
    from aimstride.addon.bridge.actions.curves import rig_actions
    from aimstride.addon.bridge.files import open_input
    from aimstride.addon.bridge.reading.clips import read_clip
    from aimstride.addon.bridge.rig.rig import find_armature, open_rig

    for path in sorted(SAMPLE_DATA.glob("*/*.bvh")):
        open_input(path)
        rig = open_rig(find_armature(), RigSettings())
        yield Subject(rig.body, bake_clip(rig.body, read_clip(rig, rig_actions(rig.object)[0])))


def _pushed(subject: Subject, sudden: bool) -> Iterator[tuple[Subject, str]]:
    """Push the foot of a middle step along each ground axis, and bring it back during its swing."""
    body, clip = subject.body, subject.clip
    whole = [step for step in subject.steps if step.frames[0] > 0 and step.frames[1] < clip.frames - 1]
    steps = [step for step in whole if np.ptp(step.frames) >= 0.25 * clip.rate]
    if not steps:
        return
    step, tick = steps[len(steps) // 2], max(1, round(clip.rate / 30))
    first, last = step.frames
    middle = (first + last) // 2
    frames = [middle - tick, middle + 2 * tick] if sudden else [first + tick, last - tick]
    push = np.interp(np.arange(clip.frames), [*frames, last + 2 * tick, last + 8 * tick], [0, DRIFT, DRIFT, 0])
    foot = body.skeleton.subtree(body.humanoid.joints["left_foot" if step.foot == "L" else "right_foot"])
    for axis in (0, 1):
        model = to_model(body.skeleton, clip.pose)
        model.positions[axis, foot] += push.astype(np.float32)
        yield Subject(body, bake_clip(body, Clip(clip.name, to_local(body.skeleton, model), clip.rate))), step.foot
