"""Make's first step: the rig's imported clips follow their files, as those come, change and go."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

import bpy

from ...bridge.actions.curves import actions_in_nla, rig_actions
from ...bridge.blend import remove_action
from ...bridge.frame_rates import set_scene_rate, shared_rate
from ...bridge.importing.extras import has_edited_extras
from ...bridge.rig.rig import Rig, scene_of
from ...bridge.stored import imported_clips as stored
from ...bridge.stored.recipe import read_recipe
from ...offline.wording import listed
from ..folders import by_stem
from ..import_clips import import_clips
from ..outcome import Outcome
from ..work import Work


def follow_files(rig: Rig, paths: Sequence[Path], places: Sequence[Path], own: Collection[str]) -> Work[Outcome]:
    """Imports `paths`. Any other clip that came from one of the `places` goes, unless it is the input's `own`."""
    homes, stems = [each.resolve() for each in places], by_stem(paths)
    gone, kept = list[str](), list[str]()

    def remove(is_gone: Callable[[str, str], bool]) -> None:
        for action in rig_actions(rig.object):
            file = None if action.name in (*own, *kept) else stored.imported_file(action)
            if file and any(map(_place(file[0]).is_relative_to, homes)) and is_gone(action.name, file[1]):
                (gone if (unedited := _is_unedited(rig, action)) else kept).append(action.name)
                if unedited:
                    remove_action(action)

    remove(lambda _, stem: stem not in stems)  # first, or the others' standing pose would be made from it
    outcome = (yield from import_clips(rig, read_recipe(rig.object), paths)) if paths else Outcome()
    if (written := outcome.data) and not outcome.failures:  # a file of several takes may have lost one
        remove(lambda name, stem: stem in written and name not in written[stem])
    done = [outcome.headline] * bool(written) + [f"Removed {listed(gone, 6)}, which the clip files lack"] * bool(gone)
    outcome.warnings += [f"The clip files lack {listed(kept, 6)}, but what you edited was kept."] * bool(kept)
    return replace(outcome, headline=". ".join(done))


def take_clips_rate(rig: Rig, usual: float) -> bool:
    """A rig that came with no clips runs at its imported ones' rate. Returns whether the scene's had to change."""
    rate = shared_rate(map(stored.imported_rate, rig_actions(rig.object))) or usual
    if differs := abs(rate / rig.rate - 1) > 1e-6:
        set_scene_rate(scene_of(rig.object), rate)
    return differs


def _place(path: Path) -> Path:
    """A link to a file is in the folder that holds the link."""
    return path.parent.resolve() / path.name


def _is_unedited(rig: Rig, action: bpy.types.Action) -> bool:
    whole = action.name in stored.imported_names(action) and stored.is_as_imported(action, rig.object)
    return whole and not has_edited_extras(action, rig.object) and action not in actions_in_nla(rig.object)
