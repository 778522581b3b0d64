"""Every key that a pack stores. docs/pack-format.md is written from this, and from the comments on the fields.

A class lists its keys in the file's order. Each holds the field of the same name, or the one after its `=`, and has
that field's type. A key must never change: to rename a field, write `key=new_name`.
"""

from ...model.aim_grid import AimGrid
from ...model.animation_set import AnimationSet
from ...model.body import Attachment, Body, Follower, HumanoidMap, Sole
from ...model.clip import Bake, Clip, Contact, Marker, RootTrack
from ...model.hitboxes import Hitboxes
from ...model.pose import AdditivePose, Pose
from ...model.skeleton import Skeleton
from ...play.arm_swing import ArmSwing
from ...play.compiled_pack import ClipSource, CompiledPack, UpperBodyLayer
from ...play.frames import Frames
from ...play.pack import Pack
from ...play.posture import Posture
from ...posing.aim.joints import AimJoints
from ...posing.aim.offset import AimTables, PlayGrid
from ...posing.foot_roll import FootRoll
from ...posing.travel import TravelWriter
from ...sim.clip_table import ClipTable
from ...sim.handling import MoveTable
from ...sim.movement.settings import Movement
from ...sim.step import Rules
from ...weapons.arsenal import Arsenal

REVISION = 3  # raise it in a release that changes the tables or how they are made, so that older ones are made again
FORMAT_1_KEYS = {"belt": "treadmill"}  # what that format calls otherwise

KEYS: dict[type, str] = {
    # source.json, and the whole of format 1
    Pack: "body clips sets grids weapons movement turn play hitboxes",
    Body: "skeleton humanoid standing soles leg_length followers",
    Skeleton: "names parents rest tails",
    HumanoidMap: "joints spine reasons upright",
    Sole: "heel ball",
    Follower: "joint leader position rotation",
    Attachment: "joint rotation position",
    Pose: "rotations positions",
    AdditivePose: "rotations positions",
    Clip: "name pose rate bake",
    Bake: "kind root source speed direction loop curves contacts markers warnings treadmill turn height pace",
    RootTrack: "positions yaws",
    Contact: "foot down up",
    Marker: "name time",
    AnimationSet: "slots aim parent",
    AimGrid: "yaws pitches base additive muzzle chain side grip clips frames base_clip base_time ads has_muzzle",
    Hitboxes: "parts joints ends radii",
    # `tables` in pack.json
    CompiledPack: """
        body set_names clip_table sources frames layers upper_joints chest grid_names aim posture arm_swing
        montages moves move_table travel hitboxes hit_reach height foot_length""",
    ClipTable: """
        first rate duration loops is_cycle is_idle is_crouched speed direction entry zero exit stance longest
        has_phase mirror progress=progress_keys phase=phase_keys feet legs
        clips has_side pushes recovery upper_body layer_count leg_length touchdowns leg_bones aim_height hip_aim""",
    ClipSource: "name start backward",
    Frames: "channels moving still last",
    UpperBodyLayer: "clip grid gridless sighted exact gripped arm_swing lowered",
    AimTables: "joints grids moves_legs",
    AimJoints: "body joints rig_parents",
    PlayGrid: "yaws pitches poses sight grip shares pivot muzzle has_muzzle side",
    Posture: "joints hips chest shares on_chest bears_head roll hinges",
    FootRoll: "joints flat arms heights across toes toe_hinges",
    ArmSwing: "joints axes leg_length",
    MoveTable: "clips seconds",
    TravelWriter: "rig travels tops rotations positions",
    # `rules` in pack.json. Python only writes these, and resolves the settings itself, since they can be changed.
    Rules: "movement turn play=techniques arsenal weapon_sets",
    Movement: """
        walk_speed jog_speed crouch_speed sprint_speed acceleration ground_friction braking_friction
        braking_deceleration min_analog_speed jump_speed gravity air_control air_boost air_boost_speed prediction
        step_height max_slope capsule_radius""",
    Arsenal: """
        weapons interval automatic shots_a_pull pause reach equip_time magazine reserve infinite reload_time by_round
        auto_reload pellets fixed_pellets pellet_pattern ads_time ads_rate move_scale
        path=path.curves stability=stability.curves cuts=cuts.curves duration follow_through recovery_time sways loops
        loop_from speeds sway_speed sway_times sway_yaws
        cone spreads spread_scale recoil_scale added_spread kick kick_times""",
}
