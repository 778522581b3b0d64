"""The slide figures, on the recorded action."""

from dataclasses import replace

import numpy as np
import pytest

from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.runtime import PlaySettings
from aimstride.runtime.formats.scenario import COURSE, load_scenario
from tests.blender import playback, rigs


@pytest.mark.slow
def test_blockout_clips_do_not_slide_on_a_rig_in_centimetres_with_no_root_bone():
    rig = playback.blocked_out(playback.opened(rigs.base_rig("Rig", units="object", root=None)))
    slides = playback.course_slides(rig, scenario=replace(load_scenario(COURSE), seconds=14.0))
    assert len(slides) > 25 and np.median(slides) < 0.01 and np.percentile(slides, 90) < 0.03


@pytest.mark.one_blender
@pytest.mark.parametrize("name", [playback.QUATERNIUS, playback.KAYKIT, playback.ACCAD])
@pytest.mark.slow
def test_real_sets_do_not_slide(data, name):
    slides = playback.course_slides(playback.sample_rig(data, name))
    assert len(slides) > 25 and np.median(slides) < 0.02 and np.percentile(slides, 90) < 0.03


@pytest.mark.one_blender
@pytest.mark.slow
def test_plain_playback_does_slide():
    rig = playback.blocked_out(playback.opened(rigs.base_rig("Rig")))
    plain = PlaySettings(False, False, False, False, False)
    scenario = replace(load_scenario(COURSE), seconds=14.0)
    slides = playback.course_slides(rig, replace(read_recipe(rig.object), play=plain), scenario)
    assert np.percentile(slides, 90) > 0.1
