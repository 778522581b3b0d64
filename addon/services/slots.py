"""Which clip plays in which slot of each animation set."""

from collections.abc import Mapping

from ...runtime.bake.slot_filling import fill_slots
from ...runtime.formats.recipe import Recipe
from ...runtime.model.clip import Clip
from ...runtime.model.set_settings import DEFAULT_SET, SetSettings
from ..bridge.rig import Rig


def resolved_slots(rig: Rig, recipe: Recipe, clips: Mapping[str, Clip]) -> dict[str, dict[str, str]]:
    """Each set's own slots. What a set lacks is left to its parent, or to the default set."""
    names = dict.fromkeys([DEFAULT_SET, *recipe.sets])
    return {name: fill_slots(clips, recipe.sets.get(name, SetSettings()).slots, name) for name in names}
