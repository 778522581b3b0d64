"""Plays the course on a rig, and measures the recorded action as Blender evaluates it."""

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Vector

from aimstride.addon.bridge.actions.curves import assign
from aimstride.addon.bridge.blend import first_frame, fit_timeline
from aimstride.addon.bridge.files import open_input
from aimstride.addon.bridge.rig.rig import find_armature, open_rig
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.bridge.writing.clips import write_clip
from aimstride.addon.services.blockout import block_out
from aimstride.addon.services.demo_character import add_demo_character
from aimstride.addon.services.import_clips import import_clips
from aimstride.addon.services.simulate import simulate
from aimstride.addon.services.work import finish
from aimstride.runtime.compile.joints import leg_joints
from aimstride.runtime.formats.scenario import COURSE, load_scenario
from aimstride.runtime.maths import quaternions
from aimstride.runtime.model.body import SIDES
from aimstride.runtime.model.clip import Clip
from aimstride.runtime.model.pose import Pose
from aimstride.runtime.posing.kinematics import to_model
from tests.runtime.manoeuvres import FPS, FRAMES, Played, frames_of

QUATERNIUS = "rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
KAYKIT = "rigs/kaykit_rogue.glb"
ACCAD = "mocap/accad_idle_look_around.bvh"
LEAD_IN, MOVE_FRAMES = 4, 34


def opened(armature):
    return open_rig(armature, read_recipe(armature).rig)


def mannequin():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    return opened(add_demo_character())


def sample_rig(data, name):
    """With its own clips. For ACCAD those are all the takes, just as they were recorded."""
    open_input(data / name)
    rig = opened(find_armature())
    if name == ACCAD:
        takes = sorted(set(data.glob("mocap/accad_*.bvh")) - {data / name})
        finish(import_clips(rig, read_recipe(rig.object), takes))
    return opened(rig.object)


def blocked_out(rig, keep_clips=False):
    if not keep_clips:
        bpy.data.batch_remove(list(bpy.data.actions))
        rig = opened(rig.object)  # a capture's facing and standing pose were taken from its clips
    finish(block_out(rig, read_recipe(rig.object)))
    return opened(rig.object)


def course_slides(rig, recipe=None, scenario=None):
    """Metres of slide in every step."""
    return np.array(recorded(rig, recipe, scenario or load_scenario(COURSE)).slides()[0])


def recorded(rig, recipe, scenario):
    """One character's play, read from Blender's evaluation of its action."""
    recording, _ = finish(simulate(rig, recipe or read_recipe(rig.object), scenario, "course"))
    return _evaluated(rig, np.array([[str(now.state[0]).startswith(("jump", "fall"))] for now in recording.statuses]))


def recorded_moves(rig, pack, cases, settings=None):
    """Each of these moves on the ground, from just before it begins, keyed one after another as a recording is."""
    whole = Pose.joined([simulation.pose().copy() for simulation in frames_of(pack, cases, settings)])
    firsts = np.array([min(int(case[3] * FPS) - LEAD_IN, FRAMES - MOVE_FRAMES) for case in cases])
    frames = firsts[:, None] + np.arange(MOVE_FRAMES)
    pose = whole.take((frames * len(cases) + np.arange(len(cases))[:, None]).ravel())
    clip = Clip("Moves", Pose(quaternions.continuous(pose.rotations), pose.positions), rig.rate)
    action = write_clip(rig, clip, first_frame(rig.object))
    assign(rig.object, action)
    fit_timeline(rig.object, clip.frames)
    played = _evaluated(rig, np.zeros((MOVE_FRAMES, len(cases)), bool))
    bpy.data.actions.remove(action)
    joints, feet = (x.reshape(*x.shape[:-2], -1, MOVE_FRAMES).swapaxes(-1, -2) for x in (played.joints, played.feet))
    return replace(played, joints=joints, feet=feet, fps=FPS)


def _evaluated(rig, airborne):
    """The scene's frames. Of the joints, the legs and hips are read."""
    for each in bpy.data.objects:
        each.hide_viewport = each.type == "MESH" and bool(
            each.parent or each.modifiers
        )  # skinning would take most of the time
    scene, body, joints, feet = bpy.context.scene, rig.body, [], []
    read = [body.humanoid.joints["hips"], *leg_joints(body)]
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        bones = (rig.object.pose.bones[body.skeleton.names[joint]] for joint in read)
        joints.append([rig.object.matrix_world @ bone.head for bone in bones])
        feet.append([_foot(rig, side) for side in SIDES])
    heads, soles = np.zeros((3, len(body.skeleton), len(joints))), np.array(feet).T
    heads[:, read] = rig.placement.points_to_character(np.array(joints).T)
    soles = rig.placement.points_to_character(soles.reshape(3, 6, -1)).reshape(soles.shape)
    for number, side in enumerate(SIDES):
        soles[2, 2, number] -= _planted_heights(body, side)[2]
    fps = scene.render.fps / scene.render.fps_base
    return Played(body, heads[..., None], soles[..., None], airborne, fps)


def _foot(rig, side):
    """Heel, ankle and ball in the scene. The ball is the toe bone's head, where there is one."""

    def matrix(role):
        joint = rig.body.humanoid.joints[f"{side}_{role}"]
        return rig.object.matrix_world @ rig.object.pose.bones[rig.body.skeleton.names[joint]].matrix

    ankle, turn, _ = matrix("foot").decompose()
    sole = rig.body.soles[side]
    heel, ball = (ankle + turn @ Vector(point / rig.placement.metres_per_unit) for point in (sole.heel, sole.ball))
    return heel, ankle, matrix("toe").translation if f"{side}_toe" in rig.body.humanoid.joints else ball


def _planted_heights(body, side):
    heights, joints = to_model(body.skeleton, body.standing).positions[2, :, 0], body.humanoid.joints
    return [0.0, heights[joints[f"{side}_foot"]], heights[joints[f"{side}_toe"]] if f"{side}_toe" in joints else 0.0]
