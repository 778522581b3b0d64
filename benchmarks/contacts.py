"""Foot contacts against the force plates of gait laboratories."""

import numpy as np

from aimstride.addon import registration
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig import find_armature, open_rig
from aimstride.addon.services.bake import baked_clips
from aimstride.runtime.formats.recipe import Recipe
from tests.oracles.force_plates import Score

from .figure import SAMPLE_DATA, Figure


def measure() -> list[Figure]:
    trials = sorted((SAMPLE_DATA / "gait").glob("*.bvh"))
    if not trials:
        return [Figure("Foot contacts", f"not run: no trials in {SAMPLE_DATA / 'gait'}")]
    registration.register()
    total, singles = Score(), []
    for path in trials:
        open_input(path)
        (clip,) = baked_clips(open_rig(find_armature(), Recipe().rig), Recipe()).values()
        found = path.with_suffix(".json"), [(c.foot, c.down, c.up) for c in clip.baked.contacts], clip.duration
        total.add(*found)
        singles.append(Score().add(*found))
    figures = []
    for kind, event in (("strike", "Landing"), ("off", "Lift")):
        mean = 1000 * total.mean_error(kind)
        each = [1000 * single.mean_error(kind) for single in singles if single.errors[kind]]
        measured = f"{mean:.1f} ms (mean of trials {np.mean(each):.1f}, worst trial {max(each):.0f})"
        figures.append(Figure(f"{event}, mean error over {len(trials)} trials", measured, "", "17 ms", mean <= 17))
    wrong = total.missed + total.invented
    measured = f"{total.missed} missed and {total.invented} invented of {total.events}"
    return [*figures, Figure("Events", measured, "", "1%", wrong <= total.events / 100)]
