extends SceneTree
## Poses each snapshot of each case. As a skeleton does, it takes only the joints that a pose says have changed.

const Archive := preload("res://addons/aimstride/formats/pack/archive.gd")
const Kinematics := preload("res://addons/aimstride/posing/kinematics.gd")
const Pose := preload("res://addons/aimstride/model/pose.gd")
const Simulation := preload("res://addons/aimstride/play/simulation.gd")
const Skeleton := preload("res://addons/aimstride/model/skeleton.gd")


func _init() -> void:
	for case: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])):
		_play(case)
	quit()


func _play(case: Dictionary) -> void:
	var simulation := Simulation.new(Archive.load_pack(case.pack))
	var skeleton := Skeleton.new(simulation.pack.tables.travel.rig.skeleton.parents)
	var shown := Pose.new(skeleton.parents.size())
	var model := Pose.new(skeleton.parents.size())
	var found := PackedFloat32Array()
	simulation.configure({}, {}, case.play)
	for number in case.layers.size():
		simulation.override_layer(case.layers[number], _twisted.bind(number))
	for snapshot: String in case.snapshots:
		simulation.load_snapshot(snapshot.hex_decode())
		var muzzle := simulation.muzzle()
		var pose := simulation.pose()
		for joint in pose.turned:
			shown.rotations[joint] = pose.rotations[joint]
		for joint in pose.moved:
			shown.positions[joint] = pose.positions[joint]
		Kinematics.to_model(skeleton.parents, skeleton.order, shown, model)
		muzzle.resize(2)
		for turn in model.rotations:
			found.append_array([turn.w, turn.x, turn.y, turn.z])
		found += (model.positions + muzzle + simulation.hitboxes()).to_byte_array().to_float32_array()
	FileAccess.open(case.found, FileAccess.WRITE).store_buffer(found.to_byte_array())


## The twin of `twisted` in test_posing.py.
func _twisted(pose: Pose, status: Simulation.Status, number: int) -> Pose:
	for joint in range(1 + number, pose.rotations.size(), 5):
		pose.rotations[joint] *= Quaternion(Vector3.RIGHT, 0.1 + 0.02 * status.speed)
		pose.positions[joint].z += 0.01
	return pose
