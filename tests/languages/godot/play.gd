# Runs the tests of every generated file in the folder. For a game_N.gd, it also writes what was
# recorded and last saved.
extends SceneTree


func _init() -> void:
	var folder: Directory = Directory.new()
	var passes: bool = folder.open("res://") == OK and folder.list_dir_begin(true) == OK
	var file: String = folder.get_next()
	while file != "":
		if file.ends_with(".gd") and not file in ["play.gd", "game.gd"]:
			passes = _play(file) and passes
		file = folder.get_next()
	print("all passed" if passes else "some failed")
	quit()


func _play(file: String) -> bool:
	var game: Object = preload("game.gd").new()
	Engine.set_meta("game", game)
	var passes: bool = load("res://" + file).new().run_tests()
	Engine.remove_meta("game")
	if file.begins_with("game_"):
		_write(file.trim_prefix("game_").replace(".gd", ".sim"), game.recording)
		_write(file.trim_prefix("game_").replace(".gd", ".json"), game.json)
	if not passes:
		print("in ", file)
	return passes


func _write(path: String, text: String) -> void:
	var file: File = File.new()
	if file.open("res://" + path, File.WRITE) == OK:
		file.store_string(text)
		file.close()
