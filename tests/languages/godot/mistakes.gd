# Loads what the other languages saved, and makes the mistakes that a game can.
# mistakes.txt has the output.
extends SceneTree

const Siege = preload("siege.gd")


class Forgetful:
	func _on_step(_delta: float) -> void:
		pass


class Muddled:
	func _on_step() -> void:
		pass

	func _on_cry(_delta: float) -> void:
		pass


class Host:
	extends Forgetful

	func _on_cry() -> void:
		printerr("cry")


func _init() -> void:
	var machine: Siege = Siege.new()
	for language in ["rust", "csharp", "typescript"]:
		for moment in ["marching", "paused", "truce"]:
			var file: File = File.new()
			assert(file.open("res://%s-%s.json" % [language, moment], File.READ) == OK)
			var is_loaded: bool = machine.load_save(parse_json(file.get_as_text()), Host.new())
			printerr(is_loaded, " ", Siege.STATE_NAMES[machine.get_state()], " ", machine.get_wind())
	for save in [
		{},
		{"active": {"state": "gone", "time_ns": 0}},
		{"active": {"state": "truce", "time_ns": 0}},
		{"active": {"state": "hold", "time_ns": 0}, "values": {"wind": "strong"}, "suspended": 3},
	]:
		printerr(machine.load_save(save, Forgetful.new()), " ", machine.get_state() == Siege.State.TRUCE)

	Siege.new().start(Forgetful.new())
	Siege.new().start(Muddled.new())
	machine.travel(Siege.State.BATTLE)
	machine.send(Siege.Event.STRUCK, {"damage": 11.0, "side": Siege.SideValue.REAR})
	machine.send(Siege.Event.STRUCK, {"damge": 11})
	machine.travel(Siege.State.TRUCE, {"days": 4})
	machine.set_wind(NAN)
	printerr(machine.get_data()["days"], " ", machine.get_wind())
	machine.start(Host.new())
	var other: Siege = Siege.new()
	other.start(Host.new())
	printerr("starts anew: ", to_json(machine.save()) == to_json(other.save()))
	printerr(machine.run_tests())
	quit()
