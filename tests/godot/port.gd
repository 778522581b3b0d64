extends SceneTree
## Plays each case's inputs and calls, and writes down each tick's state, events and joints.

const Archive := preload("res://addons/aimstride/formats/pack/archive.gd")
const Replication := preload("res://addons/aimstride/play/replication.gd")
const Simulation := preload("res://addons/aimstride/play/simulation.gd")

const FLAGS: Array[String] = ["fire", "ads", "walk", "crouch", "jump", "reload", "sprint"]
const ROW := 22

var _planes: PackedFloat64Array  # six a block: a normal and an offset


func _initialize() -> void:
	quit()
	var folder := OS.get_cmdline_user_args()[0]
	var case: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder + "/case.json"))
	var rows := FileAccess.get_file_as_bytes(folder + "/inputs").to_float64_array()
	_planes = FileAccess.get_file_as_bytes(folder + "/planes").to_float64_array()
	var pack := Archive.load_pack(folder + "/hero.aimpack")
	var simulation := Simulation.new(pack, case.seed, case.tick_rate, 3, _level if _planes else Callable())
	var replica := Replication.Replica.new(simulation)
	var whole := PackedInt64Array()
	var real := PackedFloat64Array()
	var found := {"shots": [], "notices": [], "links": [], "status": [], "messages": [], "playing": [], "joints": []}
	for tick in case.calls.size():
		var inputs := _inputs(rows.slice(ROW * tick, ROW * tick + ROW))
		for call: Array in case.calls[tick]:
			if call[0] == "receive":
				replica.receive(call[1])
			else:
				simulation.callv(call[0], [inputs] if call[0] in ["place", "reset"] else call.slice(1))
		_note(replica.step(inputs), found)
		pack.shared(Simulation.Columns).list(simulation.state, whole, real)
		real.resize(real.size() - 2 * simulation.state.montages.size())
		if tick % int(case.every) == 0:
			found.status.append(case.status.map(simulation.status().get).map(_plain))
			found.playing.append(simulation.playing())
			found.messages.append(Replication.aim_message(simulation))
			var turn := Basis(Simulation.State.Angles.yaw_rotation(simulation.state.body_yaw))
			found.joints.append(
				_plain(Transform3D(turn, simulation.status().position) * simulation.model_pose().positions)
			)
	found.snapshot = simulation.snapshot().hex_encode()
	FileAccess.open(folder + "/whole", FileAccess.WRITE).store_buffer(whole.to_byte_array())
	FileAccess.open(folder + "/real", FileAccess.WRITE).store_buffer(real.to_byte_array())
	FileAccess.open(folder + "/found.json", FileAccess.WRITE).store_string(JSON.stringify(found, "", false, true))


static func _inputs(row: PackedFloat64Array) -> Simulation.Inputs:
	var inputs := Simulation.Inputs.new()
	inputs.move = Vector2(row[0], row[1])
	inputs.yaw = row[2]
	inputs.pitch = row[3]
	for number in FLAGS.size():
		inputs.set(FLAGS[number], row[4 + number] != 0.0)
	inputs.weapon = int(row[11])
	inputs.target = Vector3(row[12], row[13], row[14])
	inputs.position = Vector3(row[15], row[16], row[17])
	inputs.velocity = Vector3(row[18], row[19], row[20])
	inputs.ground = row[21]
	inputs.normal = Vector3(0.25, 0.0, 1.0)
	return inputs


func _note(events: Simulation.Events, found: Dictionary) -> void:
	for shot in events.shots:
		found.shots.append([shot.time, shot.weapon, shot.yaw, shot.pitch, shot.spread] + _plain(shot.origin))
	for notice in events.notices:
		found.notices.append([notice.time, notice.weapon, notice.kind, notice.seconds])
	found.links += events.links


func _plain(value: Variant) -> Variant:
	if value is Vector3:
		return [value.x, value.y, value.z]
	return Array(Array(value), TYPE_NIL, "", null).map(_plain) if typeof(value) >= TYPE_ARRAY else value


## The twin of `block_level` in tests/oracles/levels.py.
func _level(origin: Vector3, direction: Vector3, reach: float) -> Vector4:
	var nearest := INF
	var hit := 0
	for block in range(0, _planes.size(), 24):
		var enter := -INF
		var leave := reach
		var face := block
		for at in range(block, block + 24, 4):
			var outside := (
				_planes[at] * origin.x + _planes[at + 1] * origin.y + _planes[at + 2] * origin.z - _planes[at + 3]
			)
			var closing := -(_planes[at] * direction.x + _planes[at + 1] * direction.y + _planes[at + 2] * direction.z)
			var time := outside / closing if closing != 0.0 else INF if outside > 0.0 else -INF
			if closing < 0.0:
				leave = minf(leave, time)
			elif time > enter:
				enter = time
				face = at
			if enter > leave:
				break
		if enter >= 0.0 and enter <= leave and enter < nearest:
			nearest = enter
			hit = face
	return (
		Vector4(_planes[hit], _planes[hit + 1], _planes[hit + 2], nearest) if nearest < INF else Vector4(0, 0, 0, INF)
	)
