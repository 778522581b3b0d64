extends RefCounted
## All history of one character. Times in it are on the clock of `now`.

const ClipMix := preload("clip_mix.gd")
const FeetState := preload("foot_locking.gd")
const Flight := preload("flight.gd")
const GroundState := preload("ground/body.gd")
const Handling := preload("handling.gd")
const Inputs := preload("inputs.gd")
const Landing := preload("parts/landing.gd")
const LegsState := preload("legs/limits.gd")
const LocomotionState := preload("playback.gd")
const Montage := preload("montage.gd")
const MoveState := preload("movement/collision.gd")
const Rules := preload("rules.gd")
const TurnState := preload("turn/clips.gd")
const UpperBodyState := preload("upper_body.gd")
const WarpState := preload("warping.gd")
const WeaponState := preload("../weapons/step.gd")
const WeaponView := preload("../weapons/view.gd")

var rules: Rules
var tick := 0
var ahead := 0  # ticks by which its own clock leads `tick`: 0, unless it came from a snapshot
var present := true  # false for a server's empty place
var yaw := 0.0
var pitch := 0.0
var target := Inputs.NONE
var push := Vector2.ZERO  # `Inputs.move`
var gait := 0
var linked := 0
var upper_body := UpperBodyState.new()
var move := MoveState.new()
var turn := TurnState.new()
var locomotion: LocomotionState
var warp: WarpState
var feet: FeetState
var legs: LegsState
var flight: Flight
var landing := Landing.new()
var weapons: WeaponState
var handling := Handling.new()
var montages: Array[Montage] = []
var told_recoil := Vector2.INF  # a server's, shown instead of the weapon's own
var ground: GroundState  # null on the endless flat floor
var clip_mix: ClipMix  # follows from the rest

var body_yaw: float:
	get:
		return yaw - turn.held - turn.easing
var now: float:
	get:
		return weapons.time


func _init(own_rules: Rules, own_weapons: WeaponState) -> void:
	rules = own_rules
	weapons = own_weapons
	locomotion = LocomotionState.new(rules, move)
	clip_mix = ClipMix.new(rules.clip_table, locomotion, landing)
	warp = WarpState.new(rules, move)
	feet = FeetState.new(rules, move)
	legs = LegsState.new(rules, move, feet)
	flight = Flight.new(rules, move)


## The yaw and pitch that recoil adds to the aim.
func camera_recoil() -> Vector2:
	if told_recoil != Vector2.INF:
		return told_recoil
	var offset := WeaponView.camera_offset(weapons)
	return Vector2(offset.x, offset.y)


## Works out the frames that are shown at this time, and the legs as they have them.
func mix_clips(time: float) -> void:
	clip_mix.mix(time)
	legs.read_clips(clip_mix)
