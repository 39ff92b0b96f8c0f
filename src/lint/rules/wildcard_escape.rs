use super::prelude::*;
use super::trap_state::step_out;
use crate::model::Machine;

pub const ABOUT: About = About {
    rule: Rule::WildcardEscape,
    severity: Severity::Warning,
    summary: "A state with no transition of its own is left through `\"*\"`.",
    explanation: "Other states have their own ways out and this one has none, so it was probably meant \
        to be the end. But `\"*\"` covers it too, and the dead get up. Mark it `final: true`, or list \
        it under `except`. The initial state is left alone.\n\nIt is only a note if the way out is a \
        `push` or a `pop`, or leads back to where the machine starts, and in engine files.",
    example: "\
initial: idle
states: [idle, jump, dead]
transitions:
  - {from: idle, on: die, to: dead}
  - {from: \"*\", on: jump, to: jump}
  - {from: jump, on: land, to: idle}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let (machine, wants_notes) = (cx.machine, cx.wants_notes(ABOUT.rule));
    if machine.wildcards.len() == machine.transitions.len() {
        return Vec::new();
    }
    let looks_like_an_end = |&state: &StateId| {
        let own = &machine[state];
        own.is_leaf() && own.transitions.is_empty() && !own.is_implied && state != machine.initial
    };
    let suspects = machine.top_level_states().filter(looks_like_an_end);
    let escape = |state: StateId| {
        let covers = |&id: &TransitionId| {
            machine.wildcard_covers(id, state) && !cx.allows(ABOUT.rule, &[state], &[id])
        };
        let mut ways: Vec<TransitionId> =
            machine.wildcards.iter().copied().filter(covers).collect();
        ways.retain(|&id| wants_notes || !is_likely_meant(machine, id));
        ways.sort_by_key(|&id| is_likely_meant(machine, id));
        first_answer(ways, |id| finding(cx, state, id))
    };
    suspects
        .filter_map(|state| cx.decide(ABOUT.rule, Subject::State(state), || escape(state)))
        .collect()
}

/// A pause, a way back from one, or a new game.
fn is_likely_meant(machine: &Machine, id: TransitionId) -> bool {
    let is_initial = |state: StateId| {
        machine[state]
            .parent
            .map_or(machine.initial == state, |it| machine[it].initial.is_none_or(|it| it == state))
    };
    match machine[id].movement {
        Move::To(target) | Move::Reset(target) => {
            machine.lineage(target).all(is_initial) || machine.is_within(machine.initial, target)
        }
        Move::Push(_) | Move::Pop | Move::Internal => true,
    }
}

fn finding(cx: &Context, state: StateId, id: TransitionId) -> Decided<Option<Finding>> {
    let machine = cx.machine;
    let Some(step) = step_out(cx, id, state, state)? else { return Ok(None) };
    let mut witness = Witness::through(cx.reach()?, step)?;
    witness.expect_path(state)?;
    let message = format!(
        "{} has no transition of its own, yet {} leaves it",
        cx.name(state),
        machine.describe(id)
    );
    let finding = ABOUT
        .finding(message)
        .label(machine[state].span, "looks like an end")
        .label(machine[id].span, "covers it too")
        .help(cx.profile.help.wildcard_escape)
        .states([state])
        .transitions([id])
        .note_if(is_likely_meant(machine, id));
    Ok(Some(finding.witness(cx.script(witness)?)))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages_in, only_a_note_with, quiet_with, witness};

    #[test]
    fn the_dead_get_up() {
        assert_eq!(witness(&ABOUT, &[]), "send die\nsend jump\nexpect path idle -> dead -> jump\n");
    }

    #[test]
    fn a_pop_returns_to_a_state_with_the_cue_that_its_push_needed() {
        let yaml = "
initial: fight
params: {combo: cue}
states: [fight, finisher]
transitions:
  - {from: fight, when: combo, push: finisher}
  - {from: \"*\", on: done, pop: true}";
        assert_eq!(messages_in(&ABOUT, yaml).len(), 1);
    }

    #[test]
    fn near_misses() {
        only_a_note_with(&ABOUT, &[("jump, to: jump", "jump, push: jump")]);
        only_a_note_with(&ABOUT, &[("jump, to: jump", "restart, to: idle")]);
        quiet_with(&ABOUT, &[("on: jump", "except: dead, on: jump")]);
        quiet_with(&ABOUT, &[("from: idle", "from: \"*\""), ("from: jump", "from: \"*\"")]);
    }
}
