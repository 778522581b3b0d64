"""One character's preview tick against Blender's own `frame_set`."""

import bpy

from aimstride.addon import registration
from aimstride.addon.bridge.actions import assign
from aimstride.addon.bridge.rig import open_rig
from aimstride.addon.bridge.stored_recipe import read_recipe
from aimstride.addon.bridge.writing import PoseWriter
from aimstride.addon.services.blockout import block_out
from aimstride.addon.services.demo_character import add_demo_character
from aimstride.addon.services.pack import build_pack
from aimstride.addon.services.work import finish
from aimstride.runtime import Simulation
from aimstride.runtime.formats.scenario import COURSE, load_scenario

from .figure import Figure, best_time

EVERY = 12  # of the course's ticks, one is timed, so that all its moves count


def measure() -> list[Figure]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    registration.register()
    armature = add_demo_character()
    rig = open_rig(armature, read_recipe(armature).rig)
    finish(block_out(rig, read_recipe(armature)))
    simulation, course = Simulation(build_pack(rig, read_recipe(armature))), load_scenario(COURSE)
    ticks = []
    for number, inputs in enumerate(course.inputs(60.0, round(course.duration * 60))):
        if number % EVERY == 0:
            ticks.append((simulation.save(), inputs))
        simulation.step(inputs)

    scene = bpy.context.scene
    assign(armature, bpy.data.actions[simulation.pack.sets["default"].slots["Jog_Fwd"]])
    baseline = best_time(lambda: [scene.frame_set(1 + number % 20) for number in range(len(ticks))]) / len(ticks)
    armature.animation_data.action = None
    writer = PoseWriter(rig)

    def play() -> None:
        for saved, inputs in ticks:
            simulation.restore(saved)
            simulation.step(inputs)
            writer.write(simulation.pose())
            bpy.context.view_layer.update()

    tick = best_time(play) / len(ticks)
    return [
        Figure(
            "One character's tick, pose written to the rig and evaluated",
            f"{tick * 1000:.2f} ms, {tick / baseline:.1f}×",
            f"`frame_set`, {baseline * 1000:.2f} ms",
            "at most 5×",
            tick <= 5 * baseline,
        )
    ]
