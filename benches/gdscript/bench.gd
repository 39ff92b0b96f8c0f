# Gives each version the same inputs, and prints its best time of several rounds.
extends SceneTree

const STEPS: int = 20_000
const ROUNDS: int = 30
const TICK: int = 16_666_667
const TOUR: Array = [0, 2, 4, 1, 3, 4, 5, 1, 0, 1]


func _init() -> void:
	var random: Array = []
	var predictable: Array = []
	var frames: Array = []
	var speed: float = 0.0
	for step in range(STEPS):
		random.append([randi() % 6, randf() < 0.5, randi() % 40])
		predictable.append([TOUR[step % TOUR.size()], true, 30])
		speed = randf() * 20.0 if randf() < 0.05 else speed
		frames.append([speed, randf() < 0.9, randf() < 0.02])
	print("| Job | Code | ns a step | Ratio |\n|---|---|--:|--:|")
	_compare("Random events", "fighter", "_send", random)
	_compare("Predictable events", "fighter", "_send", predictable)
	_compare("A hero's ticks", "hero", "_tick", frames)
	quit()


func _compare(job: String, machine: String, driver: String, inputs: Array) -> void:
	var versions: Array = [
		["hand-written `match`", machine, driver],
		["`fsm gen`", machine + "_fsm", driver],
		["hand-written, with fields for setters", machine, driver + "_by_fields"],
	]
	var times: Array = [INF, INF, INF]
	var traces: Dictionary = {}
	for _round in range(ROUNDS):
		for place in range(versions.size()):
			var subject: Object = load("res://%s.gd" % versions[place][1]).new()
			if subject.has_method("start"):
				subject.start()
			var began: int = OS.get_ticks_usec()
			traces[call(versions[place][2], subject, inputs)] = true
			times[place] = min(times[place], OS.get_ticks_usec() - began)
	if traces.size() > 1:
		print("FAILED: the traces differ")
	for place in range(versions.size()):
		var figures: Array = [times[place] * 1000.0 / STEPS, times[place] / times[0]]
		print("| %s | %s | %.0f | %.2f |" % ([job, versions[place][0]] + figures))


func _send(fighter: Object, inputs: Array) -> int:
	var trace: int = 0
	for input in inputs:
		fighter.set_grounded(input[1])
		fighter.set_stamina(input[2])
		fighter.send(input[0])
		trace += fighter.get_state()
	return trace


func _send_by_fields(fighter: Object, inputs: Array) -> int:
	var trace: int = 0
	for input in inputs:
		fighter.grounded = input[1]
		fighter.stamina = input[2]
		fighter.send(input[0])
		trace += fighter.get_state()
	return trace


func _tick(hero: Object, inputs: Array) -> int:
	var trace: int = 0
	for input in inputs:
		hero.set_speed(input[0])
		hero.set_grounded(input[1])
		if input[2]:
			hero.set_jump()
		hero.tick_nanos(TICK)
		trace += hero.get_state()
	return trace


func _tick_by_fields(hero: Object, inputs: Array) -> int:
	var trace: int = 0
	for input in inputs:
		hero.speed = input[0]
		hero.grounded = input[1]
		if input[2]:
			hero.jump = true
		hero.tick_nanos(TICK)
		trace += hero.get_state()
	return trace
