/* fixtures/hero.fsm.yaml for Spin, which reports the transitions that no run takes. */
mtype = { idle, running, jump };
mtype state = idle;
byte ticks;
bool fast, grounded = true, jump_set;

active proctype hero() {
    do
    :: fast = !fast
    :: grounded = !grounded
    :: jump_set = true
    :: atomic {
        if
        :: ticks < 6 -> ticks++
        :: else
        fi;
        if
        :: state == idle && fast -> state = running; ticks = 0
        :: state == running && !fast -> state = idle; ticks = 0
        :: state == idle && !fast && jump_set -> state = jump; jump_set = false; ticks = 0
        :: state == running && fast && jump_set -> state = jump; jump_set = false; ticks = 0
        :: state == jump && grounded && ticks >= 6 -> state = idle; ticks = 0
        :: else
        fi
    }
    od
}
