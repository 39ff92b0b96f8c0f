/* machines/score.fsm.yaml for Spin, which reports the transitions that no run takes. */
int score;
bool won;

active proctype game() {
end:
    do
    :: d_step { !won -> score = (score < 999999 -> score + 1 : score) }
    :: d_step { !won && score >= 100 -> won = true }
    :: d_step { !won && score > 5 && score < 3 -> won = true }
    od
}
