extends RefCounted
## All that a tick depends on and never changes. The tables are the pack's, and the settings one simulation's own.

const Arsenal := preload("../weapons/arsenal.gd")
const ClipTable := preload("clip_table.gd")
const Movement := preload("movement/settings.gd")
const Pack := preload("../play/pack.gd")
const PlaySettings := preload("techniques.gd")
const Probe := preload("movement/walls.gd")
const TurnSettings := preload("turn/settings.gd")

var clip_table: ClipTable
var move_clips: PackedInt64Array  # by set: its reload, unequip, equip and shot among the pack's `moves`, or -1
var move_seconds: PackedFloat64Array  # each move's length, and last a 0
var arsenal: Arsenal
var weapon_sets: PackedInt64Array  # the set that each weapon links, and last, that of empty hands
var movement := Movement.new()
var turn := TurnSettings.new()
var techniques := PlaySettings.new()
var leg_ik := true  # which makes a jump's push; off where a game plays `skeletal_controls` itself
var tick_rate: float
var capsule := Probe.new()  # its size, and the level that it feels


func _init(pack: Pack, ticks_a_second: float) -> void:
	tick_rate = ticks_a_second
	clip_table = pack.shared(ClipTable)
	arsenal = pack.shared(Arsenal)
	move_clips = pack.tables.move_table.clips
	move_seconds = pack.tables.move_table.seconds
	weapon_sets = pack.rules.weapon_sets
	capsule.height = pack.tables.height
	capsule.foot_length = pack.tables.foot_length
	take(pack.rules.movement, pack.rules.turn, pack.rules.play)


func take(movement_values: Dictionary, turn_values: Dictionary, play_values: Dictionary) -> void:
	movement.take(movement_values)
	turn.take(turn_values)
	techniques.take(play_values)
	capsule.radius = movement.capsule_radius
	capsule.step_height = movement.step_height
	capsule.steepest = tan(deg_to_rad(movement.max_slope)) + Probe.ON_THE_LIMIT
