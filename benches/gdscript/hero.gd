# fixtures/hero.fsm.yaml by hand, with the same signals. It neither looks for NaN nor rounds.
signal entered(state)
signal exited(state)

enum State { IDLE, RUN, JUMP }

var speed: float = 0.0
var grounded: bool = true
var jump: bool = false
var _state: int = State.IDLE
var _nanos: int = 0


func set_speed(value: float) -> void:
	speed = value


func set_grounded(value: bool) -> void:
	grounded = value


func set_jump() -> void:
	jump = true


func get_state() -> int:
	return _state


func tick_nanos(nanos: int) -> void:
	_nanos += nanos
	match _state:
		State.IDLE:
			if speed > 10.0:
				_change(State.RUN)
			elif jump:
				jump = false
				_change(State.JUMP)
		State.RUN:
			if speed <= 10.0:
				_change(State.IDLE)
			elif jump:
				jump = false
				_change(State.JUMP)
		State.JUMP:
			if grounded and _nanos >= 100_000_000:
				_change(State.IDLE)


func _change(state: int) -> void:
	emit_signal("exited", _state)
	_state = state
	_nanos = 0
	emit_signal("entered", state)
