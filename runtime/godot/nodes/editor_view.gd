@tool
extends Node
## In the editor, shows its parent standing as its inputs say. No pose is saved with the scene.

const HeldGun := preload("held_gun.gd")
const Inputs := preload("../sim/inputs.gd")
const Setup := preload("setup.gd")
const Simulation := preload("../play/simulation.gd")
const SkeletonWriter := preload("skeleton_writer.gd")

const SHOWN: Array[StringName] = [&"pack", &"weapon", &"pitch", &"ads", &"crouch"]

var _shown := []
var _skeleton: Skeleton3D


func _process(_delta: float) -> void:
	var character := get_parent()
	var now := SHOWN.map(character.get)
	if now == _shown and is_instance_valid(_skeleton):
		return
	_shown = now
	_skeleton = Setup.find_skeleton(character)
	if not _skeleton or Setup.pack_problem(character.pack):
		return
	var simulation := Simulation.new(character.pack.compiled)
	var inputs := Inputs.new()
	inputs.weapon = Setup.weapon_index(simulation.pack, character.weapon)
	inputs.pitch = character.pitch
	inputs.ads = character.ads
	inputs.crouch = character.crouch
	simulation.reset(inputs)
	var writer := SkeletonWriter.new(simulation.pack, _skeleton)
	writer.take(simulation.pose())
	writer.write(1.0)
	HeldGun.new(character).show(simulation.status().held_set)


func _notification(what: int) -> void:
	if what == NOTIFICATION_EDITOR_PRE_SAVE and is_instance_valid(_skeleton):
		_skeleton.reset_bone_poses()
		_shown = []
