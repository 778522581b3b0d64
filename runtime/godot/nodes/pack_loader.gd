@tool
class_name AimstridePackLoader
extends ResourceFormatLoader
## Makes each .aimpack an [AimstridePack], so that scenes can refer to it and a game's export takes it along.
##
## Godot finds this class by its name, so there is no plug-in to enable.

const PackResource := preload("pack_resource.gd")


# The editor lists a project's files before it has first found this class. So once it has imported the model, it is
# told of the packs that it passed over. Its classes are not named here, since an exported game lacks them.
func _init() -> void:
	if Engine.is_editor_hint():
		var files: Object = Engine.get_singleton(&"EditorInterface").get_resource_filesystem()
		if files:
			files.resources_reimported.connect(_on_imported.bind(files), CONNECT_ONE_SHOT)


func _get_recognized_extensions() -> PackedStringArray:
	return ["aimpack"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension() == "aimpack" else ""


func _get_resource_script_class(path: String) -> String:
	return "AimstridePack" if path.get_extension() == "aimpack" else ""


# A pack is known by its path alone. The editor would give it an id that its first export leaves out.
func _get_resource_uid(_path: String) -> int:
	return ResourceUID.INVALID_ID


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	var pack := PackResource.new()
	pack.file = path
	return pack


func _on_imported(_paths: PackedStringArray, files: Object) -> void:
	_list_packs(files, files.get_filesystem())


static func _list_packs(files: Object, folder: Object) -> void:
	for file in DirAccess.get_files_at(folder.get_path()):
		if file.get_extension() == "aimpack" and folder.find_file_index(file) < 0:
			files.update_file(folder.get_path().path_join(file))
	for index: int in folder.get_subdir_count():
		_list_packs(files, folder.get_subdir(index))
