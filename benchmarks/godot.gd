extends Node
## Times frames of 50 characters, in turns: played by Aimstride in several ways, and by an AnimationTree.

const COUNT := 50
const ROUNDS := 20
const WARM_UP := 2  # rounds
const FRAMES := 10  # in a turn: short, so that every kind meets the same load on the machine
const SETTLING := 2  # of those, which are not timed
const CYCLES := {"Fwd": Vector2(0, 1), "Bwd": Vector2(0, -1), "Left": Vector2(-1, 0), "Right": Vector2(1, 0)}
const CAMERAS := {"far": Vector3(54, 2, 130), "unseen": Vector3(0, 2, -50)}  # looking along -Z
const KINDS := ["empty", "tree", "no_level", "level", "fighting", "far", "unseen", "server"]

## From the benchmark: the names of the clips, and the aim's blend space.
var _names: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
var _crowds := {}
var _kind := "empty"
var _tick := 0


func _ready() -> void:
	var stages := KINDS.map(_stage)
	var times := {}
	for turn in WARM_UP + ROUNDS:
		for stage: Node in stages:
			_kind = stage.name
			_tick = turn * FRAMES
			var spent := await _time(stage)
			times[_kind] = times.get(_kind, 0.0) + (spent / ROUNDS if turn >= WARM_UP else 0.0)
	print("FOUND ", JSON.stringify(times))
	get_tree().quit()


## Everyone jogs and turns, changes direction every second, and aims up and down.
## In a fight they also fire half the time, and go into or out of ADS every second.
func _physics_process(_delta: float) -> void:
	_tick += 1
	for number: int in _crowds[_kind].size():
		var move := Vector2.from_angle(number + 2.0 * floorf((_tick + number) / 60.0))
		var aim := Vector2(40.0 * sin(_tick / 50.0 + number), 30.0 * sin(_tick / 40.0 + number))
		var each: Node = _crowds[_kind][number]
		if each is AnimationTree:
			each.set(&"parameters/Legs/blend_position", move)
			each.set(&"parameters/Aim/blend_position", aim)
		else:
			each.move = move
			each.yaw = aim.x
			each.pitch = aim.y
			if _kind == "fighting":
				each.fire = (_tick + 7 * number) % 60 < 30
				each.ads = (_tick + 11 * number) % 120 < 60


## A crowd on its floor. While it is disabled, its bodies are out of the physics world.
func _stage(kind: String) -> Node:
	var stage := Node3D.new()
	stage.name = kind
	stage.process_mode = PROCESS_MODE_DISABLED
	add_child(stage)
	if kind != "no_level":
		stage.add_child(_floor())
	_crowds[kind] = []
	for number in 0 if kind == "empty" else COUNT:
		_crowds[kind].append(_tree(stage) if kind == "tree" else _character(stage, number, kind))
	return stage


## Microseconds a character a frame.
func _time(stage: Node) -> float:
	var camera := Camera3D.new()
	if _kind in CAMERAS:
		camera.position = CAMERAS[_kind]
		stage.add_child(camera)
	stage.process_mode = PROCESS_MODE_INHERIT
	var began := 0.0
	for frame in FRAMES:
		if frame == SETTLING:
			began = _cpu_time()
		await get_tree().process_frame
	var spent := _cpu_time() - began
	stage.process_mode = PROCESS_MODE_DISABLED
	camera.free()
	return spent / (FRAMES - SETTLING) / COUNT


## Microseconds that the main thread has run, as Linux counts them.
static func _cpu_time() -> float:
	OS.delay_usec(1)  # the count is brought up to date as the thread yields
	return (
		FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_float() / 1000
	)


func _character(stage: Node, number: int, kind: String) -> Node:
	var character: AimstrideCharacter = load("res://hero.tscn").instantiate()
	character.number = number
	character.position = Vector3(number % 10 * 12, 0, floori(number / 10.0) * 12)
	if kind == "server":
		character.posing = AimstrideCharacter.Posing.ON_DEMAND
	stage.add_child(character)
	if kind != "fighting":  # or bullets would be tested against every crowd
		character.remove_from_group(AimstrideCharacter.Bullets.CHARACTERS)
	return character


## A blend space of cycles, an additive aim, and IK for the support arm. It does not move, and casts no ray.
func _tree(stage: Node) -> Node:
	var model: Node = load("res://plain/hero.glb").instantiate()
	stage.add_child(model)
	var legs := AnimationNodeBlendSpace2D.new()
	legs.add_blend_point(_clip(_names.reference), Vector2.ZERO)
	for way: String in CYCLES:
		legs.add_blend_point(_clip(_names[way]), CYCLES[way])
	var graph := AnimationNodeBlendTree.new()
	graph.add_node(&"Legs", legs)
	graph.add_node(&"Aim", load(_names.aim))
	graph.add_node(&"Reference", _clip(_names.reference))
	graph.add_node(&"Sub", AnimationNodeSub2.new())
	graph.add_node(&"Add", AnimationNodeAdd2.new())
	for link: Array in [["Sub", 0, "Aim"], ["Sub", 1, "Reference"], ["Add", 0, "Legs"], ["Add", 1, "Sub"]]:
		graph.connect_node(link[0], link[1], link[2])
	graph.connect_node(&"output", 0, &"Add")
	var tree := AnimationTree.new()
	tree.tree_root = graph
	tree.anim_player = ^"../AnimationPlayer"
	model.add_child(tree)
	tree.set(&"parameters/Sub/sub_amount", 1.0)
	tree.set(&"parameters/Add/add_amount", 1.0)
	var arm: Node = ClassDB.instantiate(&"TwoBoneIK3D")  # Godot 4.6
	model.find_child("Skeleton3D").add_child(arm)
	arm.setting_count = 1
	arm.set_root_bone_name(0, "upperarm_l")
	arm.set_middle_bone_name(0, "lowerarm_l")
	arm.set_end_bone_name(0, "hand_l")
	arm.set_target_node(0, arm.get_path_to(model.find_child("rifle_Support")))
	arm.set_pole_node(0, arm.get_path_to(model))
	return tree


static func _clip(name: String) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = name
	return node


static func _floor() -> Node:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(400, 2, 400)
	shape.position.y = -1
	var body := StaticBody3D.new()
	body.add_child(shape)
	return body
