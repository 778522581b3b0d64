extends "match/host.gd"
## One character, played from a pack, in the runtime's axes: Z is up, and yaw 0 faces -Y.
##
## A point's (x, y, z) here is Godot's (-x, z, y). Respawns, snapshots, ammunition and hits are in its base class.

const Bullets := preload("match/bullets.gd")
const Events := preload("events.gd")
const Montage := preload("../sim/montage.gd")
const MontageClips := preload("montage_clips.gd")
const Pose := preload("../model/pose.gd")
const Status := preload("status.gd")
const Weights := preload("weights.gd")

## Of the last `step` or `advance`. The next one reuses it.
var events := Events.new()
## What answers rays, as `model/level.gd` says. With none, the ground is an endless floor at height 0.
var level: Callable:
	get:
		return rules.capsule.level
	set(value):
		rules.capsule.level = value

var _shots := events.shots
var _notices := events.notices
var _links := events.links
var _clock := Clock.new()
var _weapon_count: int
var _announced: int  # the linked set, as of the last events
var _status := Status.new()
var _status_version := -1


## The pack must have no `error`. `first` numbers the character for its random draws.
func _init(played: Pack, seed_number := 0, tick_rate := Clock.USUAL_TICK_RATE, first := 0, rays := Callable()) -> void:
	if not (tick_rate >= 10.0 and tick_rate <= 10_000.0):
		_refuse("tick_rate is %s, but must be from 10 to 10,000." % tick_rate)
		tick_rate = Clock.USUAL_TICK_RATE
	pack = played
	rules = Rules.new(pack, tick_rate)
	level = rays
	_weapon_count = pack.weapon_names.size()
	_seed = seed_number
	_number = first
	reset()
	_announced = state.linked


## Runs exactly one tick. The aim is the one at its end; the rest holds from its start.
func step(inputs: Inputs) -> Events:
	start_step(inputs)
	_rest.finish()
	return events


## As `step`, but it leaves the clips and the legs for `finish_in_turns`, or for whatever needs them first.
func start_step(inputs: Inputs) -> Events:
	if _begin(inputs):
		_tick(inputs)
	return events


## Finishes the tick in deferred calls, as `turns.gd` says, and ends with `then`.
func finish_in_turns(then: Callable) -> void:
	_rest.finish_in_turns(then)


## Runs as many ticks as `dt` seconds complete. What is left over counts toward the next call.
func advance(dt: float, inputs: Inputs) -> Events:
	if not _begin(inputs):
		return events
	if dt >= 0.0 and dt <= Clock.LONGEST:
		for each in _clock.advance(dt, rules.tick_rate, inputs):
			_tick(each)
		_rest.finish()
	else:
		_refuse("the time step is %s, but must be from 0 to %d seconds." % [dt, Clock.LONGEST])
	return events


## Stands the character at rest, with no time passing and no blend: for a spawn or a teleport.
## It stays where it is, and its legs face the aim, unless told otherwise.
func place(inputs := Inputs.new(), position := Inputs.NONE, body_yaw := INF) -> Error:
	if _refuses(inputs, Vector3.ZERO if position == Inputs.NONE else position) != OK:
		return ERR_INVALID_PARAMETER
	var new := State.new(rules, state.weapons)
	new.tick = state.tick
	new.ahead = state.ahead
	new.linked = state.linked
	new.locomotion.idle_phase = state.locomotion.idle_phase
	new.move.x = state.move.x
	new.move.y = state.move.y
	new.move.z = state.move.z
	if position != Inputs.NONE:
		new.move.put(position)
	new.stand(inputs, body_yaw if is_finite(body_yaw) else INF)
	return _become(new)


## Each joint relative to its parent, in the frame of the legs: to be turned by `state.body_yaw`. The next call reuses
## it, and lists the joints that may have changed. Entries past the rig's last joint are not joints.
func pose() -> Pose:
	return _posed().pose()


## Works out `pose` in deferred calls, and ends with `then`. `pose` may still be asked for at any time.
func pose_in_turns(then: Callable) -> void:
	(_poser if _poser else _posed()).begin(state, version, true)
	_poser.finish_in_turns(then)


## Every joint in that frame. The next call reuses it.
func model_pose() -> Pose:
	return _posed().model_pose()


## Where the muzzle is in the world, and which way it points. Empty while no aim grid is held.
func muzzle() -> PackedVector3Array:
	return _posed().muzzle()


## The next call reuses it.
func status() -> Status:
	if _status_version != version:
		_status.read(state, pack)
		_status_version = version
	return _status


## The clips in the pose, the current one first. Each has `clip`, `time` and `weight`.
func playing() -> Array[Dictionary]:
	return Weights.playing(pack.tables.sources, state.clip_mix)


## Has `layer(pose, status)` give this layer's pose, in place and facing -Y. An empty Callable undoes that.
##
## The pose has `rotations` and `positions`, by [method joint]. A layer named after a state blends in and out with it.
## The others, in order: `skeletal_controls` is the leg IK, `additives` the recovery from a landing, `aiming` all aiming
## and the kick, and `left_hand` the support hand. Unlike a [SkeletonModifier3D], a layer moves hitboxes and the muzzle.
func override_layer(name: String, layer: Callable) -> Error:
	if name not in Layers.names():
		return _refuse('there is no layer "%s". The layers are: %s.' % [name, ", ".join(Layers.names())])
	if not _layers:
		_layers = Layers.new(pack)
	if layer:
		_layers.overridden[name] = layer
	else:
		_layers.overridden.erase(name)
	rules.leg_ik = "skeletal_controls" not in _layers.overridden
	if _poser:
		_poser.override(_layers)
	version += 1
	return OK


## A bone's number in a pose, or -1.
func joint(bone: String) -> int:
	return pack.tables.body.skeleton.names.find(bone)


## Plays another set, until a change of weapon links its own. The next events report it.
func link(set_name: String) -> Error:
	if set_name and not set_name in pack.set_names:
		return _refuse('the pack has no animation set "%s". It has: %s.' % [set_name, ", ".join(pack.set_names)])
	state.linked = pack.set_names.find(set_name) if set_name else pack.set_names.size()
	version += 1
	return OK


## Plays no set, which shows the reference pose.
func unlink() -> void:
	link("")


## Plays a clip of the pack once, in place of whatever is in the montage slot. The `options` are `mask` (from
## bones to the weights of their branches), `rate`, `blend_in`, `blend_out`, `weight` and `hold_last_frame`.
func play_montage(clip: String, slot := "upper_body", options := {}) -> Error:
	var montage := Montage.new()
	var cue := montage.cue()
	for key: Variant in options:
		if key in Montage.CUE.slice(2):
			cue[Montage.CUE.find(key)] = options[key]
		elif str(key) != "hold_last_frame":
			return _refuse('a montage has no option "%s".' % key)
	var mask: Variant = cue[2]
	if mask is Dictionary:
		mask = mask.keys().map(func(bone: Variant) -> Array: return [str(bone), cue[2][bone]])
	var clips: MontageClips = pack.shared(MontageClips)
	var bones: Array = pack.tables.body.skeleton.names
	var problem := montage.take_cue([clip, slot, mask] + cue.slice(3), clips.among(clip), bones)
	if problem:
		return _refuse(problem)
	var seconds := clips.duration(clip) / montage.rate
	seconds = INF if options.get("hold_last_frame") else maxf(seconds, montage.blend_in + montage.blend_out)
	montage.start = state.now
	montage.end = state.now + seconds
	stop_montage(slot)
	state.montages.append(montage)
	return OK


func stop_montage(slot := "upper_body") -> Error:
	if not slot in Montage.MONTAGE_SLOTS:
		return _refuse(Montage.NO_SLOT % slot)
	for montage in state.montages:
		if montage.slot == slot:
			montage.end = minf(montage.end, state.now + montage.blend_out)
	version += 1
	return OK


## Changes settings while playing. Each table has some keys of docs/settings.md, and their new values.
func configure(movement := {}, turn := {}, play := {}) -> Error:
	for key: String in [rules.movement.misfit(movement), rules.turn.misfit(turn), rules.techniques.misfit(play)]:
		if key:
			return _refuse('"%s" is not a setting there, or cannot have that value.' % key)
	rules.take(movement, turn, play)
	version += 1
	return OK


# Empties the events, and gives whether the inputs can be played.
func _begin(inputs: Inputs) -> bool:
	if _shots or _notices or _links:
		events.clear()
		_links.clear()
	var problem := TickInputs.check_inputs(inputs, _weapon_count)
	if problem:
		_refuse(problem)
		return false
	if started.linked != _announced:
		_announce()
	return true


func _tick(inputs: Inputs) -> void:
	var shots := _shots.size()
	var notices := _notices.size()
	state.step(inputs, events)
	_rest.start(started.rest)
	version += 1
	if _past and _layers and _layers.overridden:
		_past.remember_whole(state, pack.shared(Columns))
	elif _past:
		_past.remember(state)
	if _shots.size() > shots:  # no move of the weapon may bend a bullet off its target
		Bullets.start(events.shots.slice(shots), state, _posed(state, state.target == Inputs.NONE).muzzle())
	if started.ahead:  # events are on the simulation's clock
		for event: RefCounted in events.shots.slice(shots) + events.notices.slice(notices):
			event.time -= state.ahead / rules.tick_rate
	if started.linked != _announced:
		_announce()


func _announce() -> void:
	_announced = started.linked
	events.links.append(Status.named(pack.set_names, _announced))
