## Seconds as whole nanoseconds, rounded up so that `n` steps of `1 / n` make a second.
static func to_nanos(seconds: float) -> int:
	if seconds > 0.0:
		return int((seconds if seconds < 1e8 else 1e8) * 1e9 + 0.999)
	return 0


# `hooks` has the name of each method, and how many arguments it gets.
static func _fsm_has_hooks(host: Object, hooks: Dictionary) -> bool:
	var faults: String = ""
	for method in hooks:
		if host == null or not host.has_method(method):
			faults += " It lacks `func %s(%s)`." % [method, "delta" if hooks[method] > 0 else ""]
	if OS.is_debug_build() and faults == "" and host.get_script() != null:
		for method in host.get_script().get_script_method_list():
			var most: int = method["args"].size()
			var given: int = hooks.get(method["name"], most)
			if given > most or given < most - method["default_args"].size():
				var wanted: String = "`delta` alone" if given > 0 else "nothing"
				faults += " Its `%s` has to take %s." % [method["name"], wanted]
	if faults != "":
		push_error("%s cannot own this machine.%s" % [host, faults])
	return faults == ""


# A copy of `defaults`, with what is given in their place.
static func _fsm_filled(defaults: Dictionary, given: Dictionary) -> Dictionary:
	var filled: Dictionary = defaults.duplicate()
	for key in given:
		var wanted: int = typeof(defaults.get(key))
		if typeof(given[key]) == wanted and defaults.has(key):
			filled[key] = given[key]
		elif typeof(given[key]) == TYPE_INT and wanted == typeof(0.0):
			filled[key] = given[key] * 1.0
		elif typeof(given[key]) == typeof(0.0) and wanted == TYPE_INT:
			filled[key] = _fsm_whole(given[key], -0x80000000, 0x7fffffff)
		else:
			push_error("`%s: %s` does not fit %s." % [key, given[key], defaults])
	return filled


static func _fsm_require(given: Dictionary, keys: Array) -> void:
	for key in keys:
		if not given.has(key):
			push_error("The state needs `%s`." % key)


func _fsm_write_value(before: String, value: String) -> void:
	_fsm_line += before + value


func _fsm_end_line(text: String) -> void:
	var line: String = _fsm_line + text + "\n"
	_fsm_line = ""
	if _fsm_is_recording:
		emit_signal("recorded", line)


static func _fsm_label(text: String) -> String:
	return text if text.is_valid_identifier() else _fsm_quoted(text)


static func _fsm_quoted(text: String) -> String:
	var escaped: String = text.replace("\\", "\\\\").replace("\"", "\\\"")
	for code in range(1, 32):
		escaped = escaped.replace(char(code), "\\u{%x}" % code)
	return "\"" + escaped + "\""


static func _fsm_seconds(nanos: int) -> String:
	var digits: String = str(nanos).pad_zeros(10)
	return digits.insert(digits.length() - 9, ".")


# `str` may lose digits.
static func _fsm_number(value: float) -> String:
	var finite: float = _fsm_finite(value)
	if Color(float(str(finite)), 0, 0).r == finite:
		return str(finite)
	var exponent: int = int(floor(log(abs(finite)) / log(10.0))) - 10
	return str(int(round(finite / pow(10.0, exponent)))) + "e" + str(exponent)


# Scripts and saves have no way to spell NaN or infinity.
static func _fsm_finite(value: float) -> float:
	if abs(value) < 3.4028235e38:
		return Color(value, 0, 0).r
	return 0.0 if is_nan(value) else Color(3.4028235e38 * sign(value), 0, 0).r


func _fsm_records(list) -> Array:
	var records: Array = []
	if typeof(list) == TYPE_ARRAY:
		for record in list:
			records.append(_fsm_read(record, {}))
	elif list != null:
		_fsm_refuse("`%s` is not a list" % [list])
	return records


func _fsm_map(map) -> Dictionary:
	return {} if map == null else _fsm_read(map, {})


func _fsm_animation(value):
	var place: int = _fsm_read(value, _FSM_ANIMATIONS)
	return _FSM_ANIMATIONS[place] if _fsm_refusal == "" else null


# `kind` is a value of the wanted type, or the names that are allowed.
func _fsm_read(value, kind):
	if typeof(kind) == TYPE_ARRAY:
		if typeof(value) == TYPE_STRING and kind.has(value):
			return kind.find(value)
		_fsm_refuse("`%s` is not a known name" % [value])
		return 0
	if typeof(value) == TYPE_INT and typeof(kind) == typeof(0.0):
		return Color(value, 0, 0).r
	if typeof(value) in [TYPE_INT, typeof(0.0)] and typeof(kind) == TYPE_INT:
		return _fsm_whole(value, kind, _FSM_LONGEST)
	if typeof(value) != typeof(kind):
		_fsm_refuse("a part is missing" if value == null else "`%s` is of the wrong type" % [value])
		return kind
	return Color(value, 0, 0).r if typeof(kind) == typeof(0.0) else value


# Loading goes on to its end, and is then thrown away.
func _fsm_refuse(cause: String):
	if _fsm_refusal == "":
		_fsm_refusal = cause


static func _fsm_whole(number, least: int, most: int) -> int:
	if number < least or number > most:
		return least if number < least else most
	return int(number) if number >= least else 0


static func _fsm_plus(time: int, more: int) -> int:
	return time + more if time < _FSM_LONGEST - more else _FSM_LONGEST


# The output of Mulberry32, from its state.
static func _fsm_mixed(state: int) -> int:
	var bits: int = _fsm_times(state ^ (state >> 15), state | 1)
	bits ^= (bits + _fsm_times(bits ^ (bits >> 7), bits | 61)) & 0xffffffff
	return bits ^ (bits >> 14)


static func _fsm_times(one: int, other: int) -> int:
	return ((one & 0xffff) * other + ((((one >> 16) * other) & 0xffff) << 16)) & 0xffffffff


# `roll * span / 2 ** 32`, rounded down, in parts that an int holds.
static func _fsm_scaled(roll: int, span: int) -> int:
	var low: int = span & 0xffffffff
	return roll * (span >> 32) + (((roll >> 16) * low + (((roll & 0xffff) * low) >> 16)) >> 16)


static func _fsm_of_seed(number: int) -> int:
	return number & 0xffffffff


static func _fsm_of_weight(weight: int) -> int:
	return weight


static func _fsm_odds_of(fraction: float) -> int:
	return int((fraction if fraction < 1.0 else 1.0) * 0x100000000 + 0.5) if fraction > 0.0 else 0


static func _fsm_fraction_of(odds: int) -> float:
	return odds * 1.0 / 0x100000000


static func _fsm_is_number(value: float) -> bool:
	return not is_nan(value)


static func _fsm_sum_within(one: int, other: int, least: int, most: int) -> int:
	return int(clamp(one + other, least, most))


static func _fsm_difference_within(one: int, other: int, least: int, most: int) -> int:
	return int(clamp(one - other, least, most))


# Godot 3 and 4 have no spelling of this in common.
static func _fsm_connect(source, signal_name: String, target, method: String) -> void:
	if Engine.get_version_info()["major"] == 3:
		source.connect(signal_name, target, method)
	else:
		source.connect(signal_name, target.get(method))
