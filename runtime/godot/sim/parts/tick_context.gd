extends RefCounted
## What locomotion is told each tick.

const ClipTable := preload("../clip_table.gd")
const Flight := preload("../flight.gd")
const Footprint := preload("footprint.gd")
const Movement := preload("../movement/settings.gd")
const MoveState := preload("../movement/capsule.gd")
const PlaySettings := preload("../techniques.gd")
const TurnState := preload("../turn/yaw_offset.gd")

var now := 0.0  # at the tick's end
var dt := 0.0
var move: MoveState  # with the wish; after the weapon's part of the tick, as the body makes it
var flight: Flight
# The body's, a tick ago.
var was_airborne := false
var last_vz := 0.0
var last_height := 0.0
var aim_yaw := 0.0
var turn: TurnState
var yaw_offset := 0.0
var turn_begins := false
var turn_rate := 1.0
var gait := 0
var linked := 0
var told := -1  # the state on a server
var left: Footprint  # a tick ago
var right: Footprint
var clip_table: ClipTable
var movement: Movement
var techniques: PlaySettings
var climb := Vector2.ZERO  # in a level, the slope along the way of travel
