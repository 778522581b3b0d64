extends RefCounted
## Shows a simulation on a model: its place, its pose and the gun that it holds, at any display rate.
##
## What is shown has a clock of its own, which lags the ticks by as little as keeps it between the last two. A display
## that runs at the tick rate needs no lag, and so no blend.

const Axes := preload("axes.gd")
const HeldGun := preload("held_gun.gd")
const Simulation := preload("../play/simulation.gd")
const SkeletonWriter := preload("skeleton_writer.gd")

const SAME_RATE := 0.02  # of a tick: a frame this close to one lasts one
const CATCH_UP := 0.02  # of a tick, each frame

var writer: SkeletonWriter
## From 0 at the tick before the last, to 1 at the last.
var share := 1.0

var _simulation: Simulation
var _model: Node3D
var _gun: HeldGun
var _held := -2
var _tick_length: float
var _tick := -1  # the last one followed
var _now: float  # its time
var _time: float  # that is shown
var _frame_tick: int
var _pose_life := INF
## Whether the last frame showed exactly its one tick. The next tick can then be shown without waiting for a frame.
var _in_step := true
## Whether it had one tick at most, so that a pose of the next will be wanted.
var _keeps_up := true
## The capsule's position in Godot's axes, then the body's yaw: at the last tick, and at the one before.
var _place: Vector4
var _last_place: Vector4
## Metres from the capsule up to the body, which takes stairs on a spring.
var _step := 0.0
var _last_step := 0.0
var _posed_step := 0.0
var _posed_version := -1
var _posed_time := -INF
var _last_posed_time := -INF
var _placed_at := -INF


func _init(simulation: Simulation, model: Node3D, skeleton: Skeleton3D) -> void:
	_simulation = simulation
	_model = model
	_tick_length = 1.0 / simulation.rules.tick_rate
	writer = SkeletonWriter.new(simulation.pack, skeleton)
	model.top_level = true
	model.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_gun = HeldGun.new(model)
	jump()


## Call this in each physics frame.
func follow(state: Simulation.State, position: Vector3) -> void:
	if state.tick == _tick:
		return
	_take(state, position)
	if _keeps_up and _now - _posed_time >= _pose_life and _pose_life < INF:
		_simulation.pose_in_turns(_show_tick if _in_step else Callable())
	elif _in_step and _pose_life < INF:
		_show_tick.call_deferred()


## Go to the simulation's state with no blend, as after a teleport.
func jump() -> void:
	for both in 2:
		_take(_simulation.state, Axes.SWAP * _simulation.state.move.position)
	_time = _now
	_frame_tick = _tick
	_posed_time = -INF
	_posed_version = -1
	_placed_at = -INF


## Call this once a frame. With an infinite `pose_life`, nothing is shown.
func advance(delta: float, pose_life: float) -> void:
	var same_rate := _tick == _frame_tick + 1 and absf(delta - _tick_length) < SAME_RATE * _tick_length
	_keeps_up = _tick <= _frame_tick + 1
	_frame_tick = _tick
	_pose_life = pose_life
	_time = clampf(_time + (delta + CATCH_UP * _tick_length if same_rate else delta), _now - _tick_length, _now)
	share = 1.0 - (_now - _time) / _tick_length
	_in_step = same_rate and _time == _now
	if pose_life < INF and not (_in_step and _placed_at == _now):
		show(share, pose_life)


## Show the model at `at`, a share as `share` is. It keeps a pose that is not yet `pose_life` seconds old.
func show(at: float, pose_life: float) -> void:
	var time := _now - (1.0 - at) * _tick_length
	if _now - _posed_time >= pose_life and _simulation.version != _posed_version:
		_pose()
	elif time == _placed_at:
		return
	_placed_at = time
	var blends := (
		at < 1.0 and pose_life == 0.0 and _posed_time - _last_posed_time < INF and _posed_time > _last_posed_time
	)
	writer.write(clampf(inverse_lerp(_last_posed_time, _posed_time, time), 0.0, 1.0) if blends else 1.0)
	var place := _last_place.lerp(_place, at)
	if not blends:  # the pose has its own tick's step offset in it
		place.y += lerpf(_last_step, _step, at) - _posed_step
	var yaw := lerp_angle(deg_to_rad(_last_place.w), deg_to_rad(_place.w), at)
	_model.set_transform(Transform3D(Basis(Vector3.UP, PI - yaw), Vector3(place.x, place.y, place.z)))


## Under the body, as it is shown: smooth between ticks, and on stairs.
func position() -> Vector3:
	var place := _last_place.lerp(_place, share)
	return Vector3(place.x, place.y + lerpf(_last_step, _step, share), place.z)


func _show_tick() -> void:
	show(1.0, _pose_life)


func _take(state: Simulation.State, position: Vector3) -> void:
	var ground := state.ground
	_tick = state.tick
	_now = _tick * _tick_length
	_last_place = _place
	_last_step = _step
	_place = Vector4(position.x, position.y, position.z, state.body_yaw)
	_step = (ground.offset if ground else 0.0) - state.flight.lag


func _pose() -> void:
	writer.take(_simulation.pose())
	_posed_version = _simulation.version
	_last_posed_time = _posed_time
	_posed_time = _now
	_posed_step = _step
	var state := _simulation.started
	var held: int = state.handling.shown_set(state.linked)
	if held != _held:
		_held = held
		_gun.show(_simulation.pack.set_names[held] if held < _simulation.pack.set_names.size() else "")
