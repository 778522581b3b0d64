"""How closely a Rigify human's deforming bones follow clips keyed on its controls, as Blender plays them."""

import time

import bpy
import numpy as np

from aimstride.addon.bridge.rig.rig import open_rig
from aimstride.addon.bridge.writing.clips import ClipWriter
from aimstride.addon.offline.blockout.generate import generate_clips
from aimstride.addon.offline.recipe import Recipe
from tests.blender import rigs
from tests.blender.bridge.checks import verify_clip

from .figure import Figure

PARTS = {
    "hands": ("left_hand", "right_hand"),
    "feet": ("left_foot", "right_foot"),
    "hips, neck and head": ("hips", "neck", "head"),
    "elbows and knees": ("left_forearm", "right_forearm", "left_shin", "right_shin"),
}
VERIFIED_EVERY = 4  # clips


def measure() -> list[Figure]:
    figures = []
    for limbs in ("IK", "FK"):
        bpy.ops.wm.read_homefile(use_empty=True)
        rig = open_rig(rigs.rigify_human(limbs, limbs), Recipe().rig)
        clips = list(generate_clips(rig.body, Recipe().movement.for_body(rig.body)).values())
        start = time.process_time()
        with ClipWriter(rig) as writer:
            actions = [writer.write(clip) for clip in clips]
        figures.append(Figure(f"{limbs}: key {len(clips)} clips", f"{time.process_time() - start:.1f} s"))
        found = [verify_clip(rig, *pair) for pair in list(zip(clips, actions, strict=True))[::VERIFIED_EVERY]]
        metres, degrees = np.max([each.metres for each in found], 0), np.max([each.degrees for each in found], 0)
        for part, roles in PARTS.items():
            joints = [rig.body.humanoid.joints[role] for role in roles]
            worst = f"{metres[joints].max() * 1000:.2f} mm, {degrees[joints].max():.3f}°"
            figures.append(Figure(f"{limbs}: {part}, worst frame of {len(found)} clips", worst))
    return figures
