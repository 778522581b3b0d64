"""The figures of each gait.

People of any size move alike at the same pace, which is speed over √(gravity × leg). So lengths here are in leg
lengths, and times in beats of √(leg / gravity) seconds. Angles are degrees. A swing is from the middle to one end.
`benchmarks/blockout.py` prints what these give beside the captures that they were fitted to.
"""

from typing import NamedTuple


class GaitTiming(NamedTuple):
    """A gait at one pace. Those between the rows of a table are interpolated."""

    pace: float
    cadence: float  # steps a beat
    duty: float  # the share of a stride for which a foot is down
    bounce: float  # leg lengths, from the pelvis's lowest to its highest
    lag: float = 0.5  # the share of a stride from the trailing foot's landing to the leading foot's


class FootStyle(NamedTuple):
    lead: float  # the share of its stance for which a foot is ahead of its usual place
    inset: float  # leg lengths inside its hip joint
    land: float  # pitch at landing; positive lifts the heel
    flat: float  # pitch in mid-stance
    leave: float  # pitch at lift-off
    settle: float  # the share of the stance from landing to flat
    peel: float  # the share from flat to lift-off
    lift: float  # leg lengths above the clearance, for each unit of pace
    kick: float  # pitch gained after lift-off
    ramps: tuple[float, float]  # the shares of a swing spent gaining speed and losing it
    toe_out: float = 5.0


class TrunkStyle(NamedTuple):
    sway: float  # leg lengths, toward the foot that is down
    sink: float  # leg lengths that the pelvis is below standing, at least
    pelvis_turn: float  # swing; a hip goes forward with its leg
    pelvis_list: float  # swing; the hip of the lifted leg drops
    chest_turn: float  # swing, against the pelvis
    lean: float  # forward, for each unit of pace
    rock: float  # swing of that lean at each step


class ArmStyle(NamedTuple):
    """Each angle's mean, and what it gains as the arm swings forward."""

    forward: tuple[float, float]
    elbow: tuple[float, float]
    across: tuple[float, float]
    out: tuple[float, float] = (0, 0)


class GaitStyle(NamedTuple):
    timings: tuple[GaitTiming, ...]
    haste: float  # multiplies the cadence
    feet: FootStyle
    trunk: TrunkStyle
    arms: ArmStyle
    bounce: float = 1.0  # multiplies that of the timings


WALKS = (
    GaitTiming(0.05, 0.33, 0.68, 0.01),
    GaitTiming(0.4, 0.54, 0.62, 0.03),
    GaitTiming(0.55, 0.6, 0.6, 0.042),
    GaitTiming(0.72, 0.72, 0.57, 0.05),
)
RUNS = (
    GaitTiming(0.68, 0.76, 0.42, 0.08),
    GaitTiming(1.0, 0.8, 0.38, 0.086),
    GaitTiming(1.35, 0.87, 0.33, 0.086),
    GaitTiming(1.7, 0.94, 0.29, 0.076),
    GaitTiming(3.0, 1.37, 0.23, 0.03),
)
# Above about 1 m/s people skip sideways: the feet land unevenly, and so need not spread as far.
SIDE_STEPS = (
    GaitTiming(0.05, 0.42, 0.68, 0.01),
    GaitTiming(0.2, 0.64, 0.64, 0.025),
    GaitTiming(0.42, 1.08, 0.56, 0.035, lag=0.47),
    GaitTiming(0.5, 1.1, 0.48, 0.05, lag=0.27),
    GaitTiming(0.8, 1.2, 0.4, 0.07, lag=0.24),
)

WALK = GaitStyle(
    WALKS,
    haste=1.0,
    feet=FootStyle(
        0.44, 0.02, land=-22, flat=0, leave=66, settle=0.22, peel=0.52, lift=0.06, kick=10, ramps=(0.16, 0.2)
    ),
    trunk=TrunkStyle(sway=0.022, sink=0.0, pelvis_turn=7.0, pelvis_list=4.6, chest_turn=3.5, lean=4.0, rock=0.6),
    arms=ArmStyle(forward=(-3, 17), elbow=(6, 11), across=(4, 4)),
)
RUN = GaitStyle(
    RUNS,
    haste=1.0,
    feet=FootStyle(0.35, 0.04, land=-9, flat=0, leave=60, settle=0.2, peel=0.62, lift=0.15, kick=30, ramps=(0.3, 0.16)),
    trunk=TrunkStyle(sway=0.01, sink=0.02, pelvis_turn=9.0, pelvis_list=6.5, chest_turn=7.5, lean=7.0, rock=1.6),
    arms=ArmStyle(forward=(-14, 34), elbow=(70, 25), across=(15, 15), out=(4, -4)),
)
BACK_WALK = GaitStyle(
    WALKS,
    haste=1.08,
    feet=FootStyle(0.61, 0.02, land=36, flat=0, leave=-12, settle=0.4, peel=0.25, lift=0.1, kick=0, ramps=(0.2, 0.16)),
    trunk=WALK.trunk._replace(pelvis_turn=10.0, pelvis_list=4.8, chest_turn=4.5, lean=12.0),
    arms=WALK.arms._replace(forward=(0, 17)),
)
BACK_RUN = GaitStyle(
    RUNS,
    haste=1.34,
    feet=FootStyle(0.58, 0.02, land=36, flat=10, leave=14, settle=0.45, peel=0.4, lift=0.065, kick=6, ramps=(0.2, 0.3)),
    trunk=TrunkStyle(sway=0.01, sink=0.09, pelvis_turn=8.0, pelvis_list=3.8, chest_turn=4.0, lean=18.0, rock=1.2),
    arms=ArmStyle(forward=(-6, 20), elbow=(50, 20), across=(12, 12), out=(6, -4)),
    bounce=0.72,
)
# A run with the hips turned toward the travel and the chest toward the aim.
CROSS_RUN = RUN._replace(
    haste=1.16,
    feet=RUN.feet._replace(inset=-0.05, lift=0.085, kick=14),
    trunk=RUN.trunk._replace(pelvis_turn=4.0, pelvis_list=4.0),
    arms=RUN.arms._replace(forward=(-10, 24), out=(10, -4)),
)
SIDE_STEP = GaitStyle(
    SIDE_STEPS,
    haste=1.0,
    feet=FootStyle(
        0.5, 0.0, land=12, flat=0, leave=20, settle=0.3, peel=0.4, lift=0.04, kick=0, ramps=(0.2, 0.2), toe_out=12
    ),
    trunk=TrunkStyle(sway=0.0, sink=0.1, pelvis_turn=3.0, pelvis_list=3.5, chest_turn=5.0, lean=15.0, rock=1.8),
    arms=ArmStyle(forward=(5, 4), elbow=(30, 6), across=(4, 3), out=(10, 0)),
)


class Strafe(NamedTuple):
    """How far each part turns toward sideways travel."""

    feet: float
    pelvis: float
    chest: float
    armed_chest: float
    lean: float  # toward the travel, for each unit of pace


TURNED = Strafe(feet=68.0, pelvis=50.0, chest=28.0, armed_chest=10.0, lean=4.5)
SQUARE = Strafe(feet=12.0, pelvis=20.0, chest=8.0, armed_chest=2.0, lean=4.0)
SIDE_STEP_GAP = 0.18  # leg lengths between the ankles as they close
WIDE_HIPS_GAP = 1.5  # and half widths of the hips, if that is more
SIDE_STEP_STAGGER = 0.08  # leg lengths that the left foot is ahead of the hips, and the right behind


class SideSway(NamedTuple):
    """A side step's trunk tips over the trailing foot while the leading one reaches, and then over the leading one."""

    chest: float = 8.0  # swing
    armed: float = 0.45  # the share of it with a weapon at the ready
    delay: float = 0.4  # radians by which the chest follows the pelvis, and the arms the legs
    arms: float = 9.0  # swing; free arms spread as the feet do


class Crouch(NamedTuple):
    """How a crouch changes a gait."""

    depth: float = 0.64  # the share of the crouched idle's depth that is kept on the move
    deepest: float = 0.42  # leg lengths
    lean: float = 15.0  # added on the move, which keeps the head low
    haste: float = 1.2  # multiplies the cadence, except of side steps
    bounce: float = 0.9  # multiplies the bounce
    widening: float = 0.1  # leg lengths that each foot moves out, for each leg length of depth
    land: float = 0.5  # multiplies the pitch of a landing on the heel
    peel: float = 1.2  # multiplies the time for which the heel is up


class Ride(NamedTuple):
    """The swing that the head and a held weapon keep of the trunk's, at a jog. It is less at a slower pace."""

    turn: float = 1.8
    roll: float = 1.4
    pitch: float = 1.3
    nod: float = 1.2  # the head's own, on top of that
    delay: float = 0.9  # radians by which each dip follows the pelvis's
    pace: float = 1.35  # from which it is whole


CROUCH, RIDE, SIDE_SWAY = Crouch(), Ride(), SideSway()
