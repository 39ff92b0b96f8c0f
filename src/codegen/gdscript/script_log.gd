# The host of a script's machine. It keeps what expectations ask about.
class FsmScriptLog:
	var passes: bool = true
	var rolls: Array = []
	var lists: Dictionary = {"path": [], "actions": []}
	var calls: Dictionary = {}

	func step(machine):
		lists["actions"].clear()
		return machine

	func note(hook: String) -> void:
		lists["actions"].append(hook)
		calls[hook] = calls.get(hook, 0) + 1

	func queue_rolls(more: Array) -> void:
		for roll in more:
			rolls.append(roll)

	func expect(machine, holds: bool, line: String) -> void:
		check(holds, line, STATE_NAMES[machine.get_state()])

	func expect_list(list: String, expected: Array, line: String) -> void:
		check(lists[list] == expected, line, lists[list])

	func expect_calls(hook: String, expected: int, line: String) -> void:
		check(calls.get(hook, 0) == expected, line, calls.get(hook, 0))

	func expect_suspended(machine, states: Array, line: String) -> void:
		var layers: Array = machine.get_suspended()
		check(layers.size() == states.size(), line, layers.size())
		for place in range(layers.size() if passes else 0):
			check(layers[place].is_in(states[place]), line, STATE_NAMES[layers[place].get_state()])

	func check(holds: bool, line: String, found) -> void:
		if passes and not holds:
			passes = false
			printerr("FAILED %s (found %s)" % [line, found])
