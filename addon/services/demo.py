"""The whole job on the mannequin, and files to try it on."""

from ...runtime.formats.scenario import COURSE, load_scenario
from ..bridge.level import add_blocks, has_collection
from ..bridge.mannequin import save_gun, save_mannequin
from ..bridge.rig.rig import Rig, open_rig
from ..bridge.stored.recipe import read_recipe
from ..offline.course import COURSE_LEVEL, demo_course
from ..offline.mannequin.performer import performer_takes
from ..offline.writing.files import write_text
from .demo_character import add_demo_character
from .make.run import Order, make, prepare
from .outcome import Outcome
from .output.delivery import Delivery
from .simulate import simulate
from .work import Progress, Work

INPUTS = "inputs"


def run_demo(delivery: Delivery | None = None, stem: str = "") -> Work[tuple[Rig, Outcome]]:
    """Adds the mannequin to the open scene, with every clip and aim pose, and a level. It is left playing.

    With a `delivery`, it is also checked and made into a Godot project.
    """
    yield Progress(0, 1, "Adding the mannequin")
    armature = add_demo_character()
    rig = open_rig(armature, read_recipe(armature).rig)
    if delivery:
        outcome = (yield from make(rig, Order(engine="godot"), stem, delivery, f"{stem}.blend")).outcome
    else:
        outcome = Outcome("Blocked out, baked, aimed and played the mannequin")
        for said in (yield from prepare(rig, Order()))[1].in_order():
            outcome.absorb(Outcome(said.headline, [], said.warnings, said.failures))
    _, playing = yield from simulate(rig, read_recipe(armature), load_scenario(COURSE), COURSE.stem)
    outcome.absorb(playing)
    if not has_collection(COURSE_LEVEL):
        add_blocks(rig, COURSE_LEVEL, demo_course())
    return rig, outcome


def write_inputs(delivery: Delivery) -> None:
    """A bare character, two guns, and clips on another skeleton. This empties the open file."""
    save_mannequin(delivery.path(f"{INPUTS}/hero.glb"))
    save_gun("rifle", delivery.path(f"{INPUTS}/carbine.glb"))
    save_gun("pistol", delivery.path(f"{INPUTS}/sidearm.glb"))
    for stem, text in performer_takes().items():
        write_text(delivery.path(f"{INPUTS}/clips/{stem}.bvh"), text)
    write_text(delivery.path(f"{INPUTS}/.gdignore"), "")  # they are no part of the Godot project around them
