"""Knees, thighs, hips and slide in stops and pivots, at every phase of the stride and in all directions."""

from dataclasses import replace

from aimstride.addon import registration
from aimstride.addon.bridge.rig.rig import Rig
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.services.pack.gather import build_pack
from tests.blender import playback
from tests.runtime import manoeuvres

from .figure import SAMPLE_DATA, Figure
from .slide import OTHER_RIGS, REAL_SETS

LOCKED_SLIDE, BLOCKOUT_SLIDE, REAL_SLIDE = 1.0, 3.0, 10.0  # centimetres
MOVES = ("stop", "pivot")
CROWD_PHASES = 8  # in each direction; no two directions share one
RECORDED_PHASES = (4, 2)  # with locking, and without


def figure(name: str, locked: manoeuvres.Played, unlocked: manoeuvres.Played, slide: float) -> Figure:
    speeds = locked.knee_speeds().max(), locked.thigh_speeds().max(), locked.hips_accelerations().max()
    values = (*speeds, 100 * locked.ninetieth_slide(), 100 * unlocked.ninetieth_slide())
    limits = manoeuvres.KNEE_LIMIT, manoeuvres.THIGH_LIMIT, manoeuvres.HIPS_LIMIT, LOCKED_SLIDE, slide
    words = "knee {:.0f}°/s, thigh {:.0f}°/s, hips {:.0f} m/s², slide {:.2f} cm, unlocked {:.1f} cm"
    met = all(value <= limit for value, limit in zip(values, limits, strict=True))
    return Figure(name, words.format(*values), "", ", ".join(f"{limit:g}" for limit in limits), met)


def both_ways(name: str, rig: Rig, slide: float) -> list[Figure]:
    """A recorded action as Blender evaluates it, and the runtime's poses of a crowd with more phases and a crouch."""
    recipe = read_recipe(rig.object)
    pack, unlocked = build_pack(rig, recipe), replace(recipe.play, foot_locking=False)
    cases = manoeuvres.manoeuvres(MOVES, phases=CROWD_PHASES)
    crowd = manoeuvres.play(pack, cases)
    flights, skips = (int(each.sum()) for each in manoeuvres.hops(pack, cases, crowd))
    hops = f"of {len(cases)} moves, {flights} leave the ground in a walk, and {skips} lift a planted foot at once"
    gap, least = crowd.leg_gaps().min(), manoeuvres.LEAST_GAP
    recording, sliding = (
        playback.recorded_moves(rig, pack, manoeuvres.manoeuvres(MOVES, ("jog", "walk"), phases=phases), play)
        for phases, play in zip(RECORDED_PHASES, (recipe.play, unlocked), strict=True)
    )
    jumps = manoeuvres.play(pack, manoeuvres.manoeuvres(("jump",), ("jog", "walk"), phases=RECORDED_PHASES[0]))
    knee, thigh = jumps.knee_speeds().max(), jumps.thigh_speeds().max()
    return [
        figure(f"{name}, recorded", recording, sliding, slide),
        figure(f"{name}, crowd", crowd, manoeuvres.play(pack, cases, unlocked), slide),
        Figure(f"{name}, hops", hops, "", "none", not flights + skips),
        Figure(f"{name}, legs", f"{gap:.2f} of a leg apart at least", "", f"{least}", gap > least),
        Figure(f"{name}, jumps", f"knee {knee:.0f}°/s, thigh {thigh:.0f}°/s"),
    ]


def measure() -> list[Figure]:
    registration.register()
    figures = both_ways("Mannequin", playback.blocked_out(playback.mannequin(), keep_clips=True), BLOCKOUT_SLIDE)
    if not SAMPLE_DATA.is_dir():
        return [*figures, Figure("Other rigs", f"skipped: no sample data at {SAMPLE_DATA}")]
    for name, path in (REAL_SETS | OTHER_RIGS | {"Cesium Man": "rigs/cesium_man.gltf"}).items():
        rig = playback.sample_rig(SAMPLE_DATA, path)
        if name in REAL_SETS:
            figures += both_ways(f"{name}'s own clips", rig, REAL_SLIDE)
        figures += both_ways(f"Blockout on {name}", playback.blocked_out(rig), BLOCKOUT_SLIDE)
    return figures
