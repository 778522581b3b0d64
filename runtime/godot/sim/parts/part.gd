extends RefCounted
## The base of the parts of a state that step. Each keeps to hand what Python's take from their context in every tick,
## since GDScript reads another object's member by name, and ten times as slowly as its own.

const ClipTable := preload("../clip_table.gd")
const Movement := preload("../movement/settings.gd")
const MoveState := preload("../movement/capsule.gd")
const Rules := preload("../rules.gd")
const PlaySettings := preload("../techniques.gd")

var _move: MoveState
var _table: ClipTable
var _movement: Movement
var _techniques: PlaySettings
var _dt: float


func _init(rules: Rules, move: MoveState) -> void:
	_move = move
	_table = rules.clip_table
	_movement = rules.movement
	_techniques = rules.techniques
	_dt = 1.0 / rules.tick_rate
