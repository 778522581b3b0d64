extends RefCounted
## What a game reads from a simulation, in the runtime's axes. Yaws are in -180..180.

const Angles := preload("../maths/angles.gd")
const Pack := preload("pack.gd")
const Slots := preload("../model/slots.gd")
const State := preload("../sim/state.gd")
const States := preload("../sim/states.gd")
const WeaponView := preload("../weapons/view.gd")

var state: String
var gait: String
var linked: String
var held_set: String  ## Whose weapon to show: `linked`, once the last weapon has been put away.
var weapon: String
var position: Vector3
var velocity: Vector3
var speed: float  ## Along the ground.
var aim_yaw: float  ## Without recoil.
var aim_pitch: float
var body_yaw: float
var yaw_offset: float  ## The aim, less the body's yaw.
var turning: int  ## -1, 0 or 1.
var recoil_yaw: float
var recoil_pitch: float
var spread: float
var ammo: int
var reloading: bool
var predicted: Vector3  ## Where a stop or pivot will come to rest.
var predicting: bool
var feet: Array[Vector3] = [Vector3.ZERO, Vector3.ZERO]  ## The balls of the feet, left then right.
var planted: Array[bool] = [false, false]
var ground: float  ## Its height under the character.
var step_offset: float  ## Metres from `position` up to the body, which lags on stairs and jumps. Add it to a camera.


## "" for a number past either end, which stands for none.
static func named(names: PackedStringArray, number: int) -> String:
	return names[number] if number >= 0 and number < names.size() else ""


func read(from: State, pack: Pack) -> void:
	var move := from.move
	var loco := from.locomotion
	var weapons := from.weapons
	var recoil := from.camera_recoil()
	state = States.STATE_NAMES[loco.state]
	gait = Slots.GAITS[from.gait]
	linked = named(pack.set_names, from.linked)
	held_set = named(pack.set_names, from.handling.shown_set(from.linked))
	weapon = named(pack.weapon_names, weapons.weapon)
	position = move.position
	velocity = move.velocity
	speed = move.speed
	aim_yaw = from.yaw
	aim_pitch = from.pitch
	yaw_offset = from.turn.offset
	body_yaw = Angles.wrapped(aim_yaw - yaw_offset)
	turning = from.turn.turning
	recoil_yaw = recoil.x
	recoil_pitch = recoil.y
	spread = WeaponView.spread(weapons, speed / from.rules.movement.jog_speed)
	ammo = weapons.rounds[weapons.weapon]
	reloading = weapons.reload_end != INF
	predicted = position + Vector3(loco.predicted.x, loco.predicted.y, 0.0)
	predicting = (loco.state == States.STOP or loco.state == States.PIVOT) and loco.predicted != Vector2.ZERO
	ground = move.ground
	step_offset = (from.ground.offset if from.ground else 0.0) - from.flight.lag
	for side in 2:
		var foot := from.feet.right if side else from.feet.left
		var shift := Vector3(0.0, 0.0, move.z - from.flight.lag)
		if from.ground:
			var under := from.ground.right if side else from.ground.left
			shift = Vector3(under.nudge.x, under.nudge.y, under.floor_z)
		feet[side] = Vector3(foot.x, foot.y, foot.lift) + shift
		planted[side] = from.feet.planted(foot) and (not move.airborne or from.flight.pushing)
