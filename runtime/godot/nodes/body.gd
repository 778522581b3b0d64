@tool
class_name AimstrideBody
extends CharacterBody3D
## The part of [AimstrideCharacter] that keeps a physics body and a simulation in the same place.
##
## It does nothing alone. Use an [AimstrideCharacter].

const Axes := preload("axes.gd")
const Gait := preload("../sim/gait.gd")
const Inputs := preload("../sim/inputs.gd")
const PhysicsLevel := preload("physics_level.gd")
const Simulation := preload("../play/simulation.gd")

const FASTEST_NUDGE := 2.0  # times the sprint's speed: a faster change of position is a teleport

## The game always moves the body, as with [method CharacterBody3D.move_and_slide], and the legs follow its position
## and velocity. While this is off, the character moves itself, but for ticks in which the game has moved it.
@export var moved_by_game := false

## The runtime itself, for montages, snapshots and status. It works in Blender's axes. Null until the node is ready.
var simulation: Simulation

var _inputs := Inputs.new()
var _level: PhysicsLevel
var _capsule: CollisionShape3D
var _crouched := false
# As the last tick left them.
var _position: Vector3
var _velocity: Vector3
var _was_moved := false


# Tell the simulation where the game has put the body. Returns whether that was a teleport.
func _read_body(delta: float) -> bool:
	var here := get_global_position()
	_level.set_collision_mask(get_collision_mask())
	if _level.stand_in > -INF:
		_stand_in(here)
	var moved := here != _position
	if not (moved or moved_by_game or _was_moved):
		return false
	var pace := (here - _position) / delta
	var teleported := pace.length() > FASTEST_NUDGE * simulation.rules.movement.sprint_speed + velocity.length()
	_was_moved = moved_by_game or (moved and not teleported)
	if _was_moved or not (moved or _inputs.move):  # a body that is let go stops where it is
		_inputs.position = Axes.SWAP * here
		_inputs.velocity = Axes.SWAP * (velocity if teleported or velocity != _velocity or _is_told(pace) else pace)
	elif teleported:
		simulation.place(_inputs, Axes.SWAP * here)
	return teleported


# Whether `velocity` is the game's own word, though it has not changed. It is steadier than the change of position.
func _is_told(pace: Vector3) -> bool:
	return moved_by_game and velocity != Vector3.ZERO and velocity.dot(pace) >= 0.0


# Put the body where the simulation is, facing its aim.
func _write_body(state: Simulation.State) -> void:
	var place: Vector3
	if _inputs.position == Inputs.NONE:
		var move := state.move
		place = Axes.SWAP * Vector3(move.x, move.y, move.z)
		set_velocity(Axes.SWAP * Vector3(move.vx, move.vy, move.vz))
	else:
		place = get_global_position()
		_inputs.position = Inputs.NONE
		_inputs.velocity = Inputs.NONE
	set_global_transform(Transform3D(Basis(Vector3.DOWN, deg_to_rad(state.yaw)), place))
	_position = get_global_position()
	_velocity = get_velocity()
	if _crouched != (state.gait == Gait.CROUCH):
		_crouched = not _crouched
		_fit_capsule()


func _fit_capsule() -> void:
	if _capsule and _capsule.shape is CapsuleShape3D:
		var size := simulation.rules.capsule
		_capsule.shape.radius = size.radius
		_capsule.shape.height = maxf(size.tallness(_crouched), 2.0 * size.radius)
		_capsule.position.y = _capsule.shape.height / 2.0


# Until there is ground under it, as in an empty scene or a level that is still loading, the body keeps its height.
func _stand_in(here: Vector3) -> void:
	if here != _position:
		_level.stand_in = here.y if not moved_by_game else minf(here.y, _level.stand_in)
	_level.look_for_ground(here + Vector3.UP * simulation.rules.capsule.height / 2.0)
	var wanted := _level.cast if _level.stand_in == -INF else _level.cast_over_stand_in
	if _level.stand_in == 0.0:
		wanted = Callable()  # the runtime's own endless floor
	if simulation.level != wanted:
		simulation.level = wanted
