extends RefCounted
## Lists a state's numbers in the order of the Python runtime's fields, so that both write the same snapshots.

const State := preload("../../sim/step.gd")

# A line names a part of the state, and then fields of it. A part that ends in * is its `left` and its `right`, which
# take turns at each field. A vector or an array counts as its elements.
const AIM := ": tick ahead present yaw pitch"
const BODY := """: push gait linked
upper_body: layer
upper_body:inertia: sources ages:x ages:y ages:z weights:x weights:y weights:z speeds:x speeds:y speeds:z began duration
move: x y z vx vy vz speed travelled airborne jump_held ground slope_x slope_y ceiling room
turn: held easing velocity turning mode
locomotion: state entered slot:x slot:y slot:z clip time rate stride variant heading pivoted predicted switched
locomotion:inertia: sources ages weights speeds began duration
locomotion: idle_phase
warp: angle twist twist_velocity lean lean_velocity squat sink hips facing
feet:* x y yaw lift change:x change:y change:z change:w offset:x offset:y offset:z offset:w
feet:* drift:x drift:y drift:z drift:w step
feet: ik
legs: height velocity wanted drop
legs:* line:x line:y line:z rise knee swivel heel
flight: time push to_go lag
landing: time impact linked
weapons: keys weapon trigger reload_button stance sights_end rounds reserve reload_end firing pulled queued released
weapons: last_pull ready stowed_ready next_shot first_shot last_shot spray_shots shots tempo
weapons: phases phase_start phase_end progress progress_rate heat heat_rate side swing_from swing_time swing_left gain
weapons: carry carry_start carry_end shot_gain kick_weapon kick_from
handling: move start seconds
handling:inertia: sources ages:x ages:y ages:z weights:x weights:y weights:z speeds:x speeds:y speeds:z began duration
handling: shots shot_at held draw_at lag lag_speed"""
const GROUND := """ground: offset rise grade climb climbed wall
ground:* floor_z slope:x slope:y nudge:x nudge:y landing_nudge:x landing_nudge:y swung"""
const VECTOR_SIZES := {TYPE_VECTOR2: 2, TYPE_VECTOR3: 3, TYPE_VECTOR4: 4}

var _aim := _paths(AIM)
var _body := _paths(BODY)
var _ground := _paths(GROUND)


## One is shared by all characters of a pack.
func _init(_pack: RefCounted) -> void:
	pass


## Whether it has a target, a server's recoil, and ground.
static func shape_of(state: State) -> Array:
	return [state.target != State.Inputs.NONE, state.told_recoil != Vector2.INF, state.ground != null]


## A state of this shape, to be filled.
static func blank(rules: State.Rules, shape: Array) -> State:
	var state := State.new(rules, State.WeaponState.new(rules.arsenal))
	state.target = Vector3.ZERO if shape[0] else State.Inputs.NONE
	state.told_recoil = Vector2.ZERO if shape[1] else Vector2.INF
	state.ground = State.GroundState.new(state.move, rules.capsule) if shape[2] else null
	return state


## A state that shares nothing with this one. It takes several ticks' time.
func copied(state: State) -> State:
	var copy := blank(state.rules, shape_of(state))
	for path in _paths_of(state):
		var value: Variant = state.get_indexed(path)
		copy.set_indexed(path, value.duplicate() if typeof(value) > TYPE_ARRAY else value)
	for montage in state.montages:
		copy.montages.append(montage.copied())
	_finish(copy)
	return copy


## Appends the whole numbers and the reals. A montage's are its start and end.
func list(state: State, whole: PackedInt64Array, real: PackedFloat64Array) -> void:
	for path in _paths_of(state):
		var value: Variant = state.get_indexed(path)
		match typeof(value):
			TYPE_FLOAT:
				real.append(value)
			TYPE_INT, TYPE_BOOL:
				whole.append(int(value))
			TYPE_PACKED_INT64_ARRAY:
				whole.append_array(value)
			_:
				for number: int in _size(value):
					real.append(value[number])
	for montage in state.montages:
		real.append_array([montage.start, montage.end])


## The reverse of `list`.
func fill(state: State, whole: PackedInt64Array, real: PackedFloat64Array) -> void:
	var wholes := 0
	var reals := 0
	for path in _paths_of(state):
		var value: Variant = state.get_indexed(path)
		match typeof(value):
			TYPE_FLOAT:
				value = real[reals]
				reals += 1
			TYPE_INT, TYPE_BOOL:
				value = type_convert(whole[wholes], typeof(value))
				wholes += 1
			TYPE_PACKED_INT64_ARRAY:
				value = whole.slice(wholes, wholes + value.size())
				wholes += value.size()
			_:
				for number: int in _size(value):
					value[number] = real[reals]
					reals += 1
		state.set_indexed(path, value)
	for montage in state.montages:
		montage.start = real[reals]
		montage.end = real[reals + 1]
		reals += 2
	_finish(state)


static func _finish(state: State) -> void:
	state.weapons.time = (state.tick + state.ahead) / state.rules.tick_rate
	state.mix_clips(state.now)


static func _size(value: Variant) -> int:
	return VECTOR_SIZES[typeof(value)] if VECTOR_SIZES.has(typeof(value)) else value.size()


func _paths_of(state: State) -> Array[NodePath]:
	var shape := shape_of(state)
	var paths := _aim.duplicate()
	if shape[0]:
		paths.append(^"target")
	paths.append_array(_body)
	if shape[1]:
		paths.append(^"told_recoil")
	return paths + _ground if shape[2] else paths


static func _paths(lines: String) -> Array[NodePath]:
	var paths: Array[NodePath] = []
	for line in lines.split("\n"):
		var words := line.split(" ", false)
		for field in words.slice(1):
			for side: String in ["left:", "right:"] if words[0].ends_with("*") else [""]:
				paths.append(NodePath(words[0].trim_suffix("*") + side + field))
	return paths
