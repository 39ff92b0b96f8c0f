use super::prelude::*;
use crate::model::{Move, Origin, StateId, TransitionId};

pub const ABOUT: About = About {
    rule: Rule::TrapState,
    severity: Severity::Warning,
    summary: "Once a state is active, no transition ever makes another one active.",
    explanation: "Add a way out, or mark the state `final: true` if it is meant to be the end. States \
        that are `external`, and machines of one state, are left alone. In Unity and Godot files, \
        where scripts can jump out of any state, it is a note.",
    example: "\
initial: closed
states: [closed, opening, open]
transitions:
  - {from: closed, on: use, to: opening}
  - {from: opening, to: open, when: anim_done}
",
    check: Check::AllRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let is_suspect = |&state: &StateId| {
        let is_excused =
            machine[state].is_final || machine[state].external || machine[state].is_implied;
        !is_excused && machine.states.len() > 1 && cx.runs.reaches_unscripted(state)
    };
    machine
        .state_ids()
        .filter(is_suspect)
        .filter(|&state| !is_ever_left(cx, state))
        .map(|state| finding(cx, state))
        .collect()
}

fn is_ever_left(cx: &Context, state: StateId) -> bool {
    let leads_away =
        |id: TransitionId| cx.machine[id].movement.target().is_some_and(|target| target != state);
    let pieces = cx.runs.sites_of(state).flat_map(|site| &site.pieces);
    let mut pops = pieces
        .flat_map(|&piece| cx.runs.steps_from(piece, |it| cx.choices.movement(it) == Move::Pop));
    cx.runs.sites_of(state).any(|site| cx.runs.taken_at(site).into_iter().any(leads_away))
        || pops.any(|step| cx.runs.destination(&step) != state)
}

fn finding(cx: &Context, state: StateId) -> Finding {
    let machine = cx.machine;
    let mut ways_out = machine[state].outgoing.iter().map(|&id| machine[id].movement);
    let cause = if ways_out.any(|it| it != Move::Internal && it.target() != Some(state)) {
        "no transition out of it is ever taken"
    } else {
        "no transition leads out of it"
    };
    let help = match machine.origin {
        Origin::Native => "add a way out, or mark it `final: true` if it is meant to be the end",
        _ => "add a way out, or name it with `--external` if game code moves on from it",
    };
    Finding::new(ABOUT.rule, format!("{} is never left: {cause}", cx.name(state)))
        .label(machine[state].span, "the machine stays here for good")
        .help(help)
        .states([state])
        .note_if(machine.origin.is_scripted())
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn a_way_out_has_to_be_taken_and_lead_elsewhere() {
        for exit in ["to: open", "do: creak", "to: closed, when: false"] {
            let added = format!("anim_done}}\n  - {{from: open, on: use, {exit}}}");
            assert_eq!(messages(&ABOUT, &[("anim_done}", &added)]).len(), 1, "{exit}");
        }
    }

    #[test]
    fn near_misses() {
        quiet_with(
            &ABOUT,
            &[("[closed, opening, open]", "{closed: , opening: , open: {final: true}}")],
        );
        quiet_with(
            &ABOUT,
            &[("anim_done}", "anim_done}\n  - {from: \"*\", on: slam, to: closed}")],
        );
        quiet_with(
            &ABOUT,
            &[
                ("to: opening", "push: opening"),
                ("anim_done}", "anim_done}\n  - {from: open, after: 1, pop: true}"),
            ],
        );
    }
}
