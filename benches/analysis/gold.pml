/* machines/gold.fsm.yaml for Spin, which reports the transitions that no run takes. */
mtype = { town, shop, exact_change };
mtype state = town;
int gold;

active proctype game() {
    do
    :: d_step { state == town -> gold = (gold < 99990 -> gold + 10 : 100000) }
    :: d_step { state == town -> gold = (gold < 99750 -> gold + 250 : 100000) }
    :: d_step { state == town -> state = shop }
    :: d_step { state == shop && gold >= 30 -> gold = gold - 30 }
    :: d_step { state == shop && gold == 995 -> state = exact_change }
    :: d_step { state != town -> state = town }
    od
}
