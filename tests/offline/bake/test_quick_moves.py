"""Starts and stops that are over within a few frames, with no name to go by."""

from dataclasses import replace

import numpy as np
import pytest

from aimstride.addon.offline.bake.clip import bake_clip
from aimstride.addon.offline.blockout.generate import generate_clips
from aimstride.addon.offline.mannequin.skeleton import mannequin_body
from aimstride.addon.offline.takes.root_motion import keyed_on
from aimstride.runtime.model.slots import SLOTS
from aimstride.runtime.posing.travel import in_place
from aimstride.runtime.sim.movement.settings import Movement
from tests.oracles import walker

BODY = mannequin_body()
QUICK = [name for name, slot in SLOTS.items() if slot.kind in ("start", "stop")]


@pytest.fixture(scope="module")
def clips():
    return generate_clips(BODY, Movement(), slots=QUICK)


@pytest.mark.parametrize("where", ["root", "hips", "none"])
def test_each_is_known_by_its_motion_wherever_its_travel_is(clips, where):
    for name, clip in clips.items():
        root = clip.baked.root
        pose = keyed_on(BODY, in_place(BODY, clip.pose, root), root, where)
        bake = bake_clip(BODY, replace(clip, name="", pose=pose, bake=None)).baked
        assert (name, bake.kind) == (name, SLOTS[name].kind)
        if where == "none":
            assert bake.curves["Distance"] == pytest.approx(clip.baked.curves["Distance"], abs=0.03), name


def test_a_short_step_is_found_though_the_body_is_faster_than_the_foot():
    clip, _ = walker.walk(strides=3, phase=0.2)
    clip.pose.positions[1, walker.LEFT] -= np.interp(np.arange(clip.frames), [42, 48, 55, 65], [0, 0.2, 0.2, 0])
    clip.pose.positions[2, walker.LEFT] += np.interp(np.arange(clip.frames), [42, 45, 48], [0, 0.05, 0])
    downs = [each.down * 30 for each in bake_clip(walker.body(), clip).baked.contacts if each.foot == "L"]
    assert downs == pytest.approx([6, 36, 48, 66], abs=0.5)


def test_a_jolt_over_planted_feet_is_no_stop():
    jolt = walker.way(180) * 0.1 * (1 - 0.6 ** np.arange(31))
    assert bake_clip(walker.body(), walker.glide(np.zeros((3, 31)), hips=jolt)).baked.kind not in ("start", "stop")


def test_a_take_that_repeats_its_first_frame_is_no_start():
    clip, _ = walker.walk(on=walker.HIPS, strides=2.3)
    stutter = replace(clip, pose=clip.pose.take(np.append(0, np.arange(clip.frames))))
    assert bake_clip(walker.body(), stutter).baked.kind == "cycle"
