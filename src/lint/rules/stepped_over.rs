use super::prelude::*;
use crate::analysis::reach::Escape;
use crate::analysis::traversal::Bounds;
use crate::lint::shared::Miss;
use crate::model::name::{as_word, code};
use crate::model::{Comparison, Condition, Kind, Machine, Origin, Value, VariableId};

pub const ABOUT: About = About {
    rule: Rule::SteppedOver,
    severity: Severity::Warning,
    summary: "The only way to a state needs a number to equal one value, and the number can jump past it.",
    explanation: "Two hits on one frame take `lives` from 1 to -1, and `lives == 0` never holds. Compare \
        with `<=` or `>=`, or give the number a bound at that value.\n\nIt is reported only if no \
        other transition tests the number for equality, as those of a dial or an index do. For a \
        parameter the value has to be 0, and unless the state is `final`, the parameter has to start \
        above that. For a var, the state has to be `final`, and no run may enter it afterwards. In \
        engine files it is a note.",
    example: "\
initial: playing
params: {lives: {type: int, default: 3}}
states: {playing: , over: {final: true}}
transitions:
  - {from: playing, to: over, when: lives == 0}
",
    check: Check::Here(check),
};

/// A state, and the value that every way into it needs.
struct Gate {
    end: StateId,
    ways_in: Vec<TransitionId>,
    number: VariableId,
    value: Value,
}

fn check(cx: &Context) -> Vec<Finding> {
    misses(cx).iter().map(|miss| miss.finding.clone()).collect()
}

pub fn misses<'c>(cx: &'c Context) -> &'c [Miss] {
    cx.shared.stepped_over.get_or_init(|| {
        let machine = cx.machine;
        let mut ways_in: Vec<(StateId, TransitionId)> = Vec::new();
        for id in machine.transition_ids() {
            let entered = machine[id]
                .movement
                .target()
                .into_iter()
                .flat_map(|target| machine.lineage(target));
            let is_entered = |&state: &StateId| {
                machine[state].is_final
                    || machine.sources(id).any(|it| it == state || !machine.is_within(it, state))
            };
            ways_in.extend(entered.filter(is_entered).map(|end| (end, id)));
        }
        ways_in.sort_unstable();
        let search = |ways: &[(StateId, TransitionId)]| {
            let (end, ways_in) = (ways[0].0, ways.iter().map(|&(_, id)| id).collect());
            cx.decide(ABOUT.rule, Subject::State(end), || {
                Gate::of(cx, end, ways_in)?.map_or(Ok(None), |gate| gate.miss(cx))
            })
        };
        ways_in.chunk_by(|a, b| a.0 == b.0).filter_map(search).collect()
    })
}

/// The numbers that a transition tests for equality, each with the value.
fn equalities(machine: &Machine, id: TransitionId) -> Vec<(VariableId, Value)> {
    let mut found = Vec::new();
    machine[id].guard.condition.for_each_term(&mut |term| match *term {
        Condition::Compare(number, comparison, value) if comparison.is_equality() => {
            found.push((number, value))
        }
        _ => {}
    });
    found.retain(|&(number, _)| {
        matches!(machine[number].kind, Kind::Int { .. } | Kind::Float { .. })
            && !machine[number].is_field
    });
    found
}

impl Gate {
    fn of(cx: &Context, end: StateId, ways_in: Vec<TransitionId>) -> Decided<Option<Self>> {
        let machine = cx.machine;
        let is_entered_unnamed = machine[end].parent.map_or(machine.initial == end, |it| {
            machine[it].parallel || machine[it].initial == Some(end)
        });
        if is_entered_unnamed || cx.environment.is_external(end) {
            return Ok(None);
        }
        let gate = first_answer(equalities(machine, ways_in[0]), |(number, value)| {
            let is_other_test = |id: TransitionId| {
                !ways_in.contains(&id) && equalities(machine, id).iter().any(|it| it.0 == number)
            };
            let runs_down =
                !machine[number].is_var && machine[number].default.compare(value).is_gt();
            if !machine[number].is_var && value.rank() != 0
                || !machine[end].is_final && !runs_down
                || machine.transition_ids().any(is_other_test)
            {
                return Ok(None);
            }
            let system = cx.system()?;
            let is_equal =
                system.condition(&Condition::Compare(number, Comparison::Equal, value))?;
            let has_other_way = holds_for_any(&ways_in, |&id| Ok(!system.requires(id, is_equal)?))?;
            Ok((!has_other_way).then_some((number, value)))
        })?;
        Ok(gate.map(|(number, value)| Self { end, ways_in, number, value }))
    }

    fn side(&self, comparison: Comparison) -> Condition {
        Condition::Compare(self.number, comparison, self.value)
    }

    fn miss(&self, cx: &Context) -> Decided<Option<Miss>> {
        let (machine, number) = (cx.machine, &cx.machine[self.number]);
        let directions = match number.default.compare(self.value) {
            std::cmp::Ordering::Less => [Comparison::Greater, Comparison::Less],
            _ => [Comparison::Less, Comparison::Greater],
        };
        // A var begins on one side, so only the other is past the value.
        let tried = if number.is_var || !machine[self.end].is_final {
            &directions[..usize::from(number.default != self.value)]
        } else {
            &directions
        };
        let search = |&past: &Comparison| {
            let witness = if number.is_var {
                self.var_passes(cx, past)?
            } else {
                self.parameter_passes(cx, past)?
            };
            Ok(witness.map(|witness| (past, witness)))
        };
        let Some((past, mut witness)) = first_answer(tried, search)? else { return Ok(None) };
        let reached = number.spell(witness.runner().value(self.number));
        witness.expect_that(self.side(past));
        witness.expect_that(Condition::In(self.end).negated());

        let (name, value) = (cx.variable(self.number), number.spell(self.value));
        let fix = if past == Comparison::Less { "<=" } else { ">=" };
        let fix = code(&format!("{} {fix} {value}", as_word(&number.name)));
        let message = format!(
            "{name} can get to {reached} without {} being entered, which needs it to be just {value}",
            cx.name(self.end)
        );
        let finding = ABOUT.finding(message).help(format!("write {fix}")).states([self.end]);
        let finding = self
            .ways_in
            .iter()
            .fold(finding, |it, &id| it.label(machine[id].span, format!("holds only at {value}")));
        let finding = finding.transitions(self.ways_in.iter().copied()).subject(&number.name);
        let stuck_in = self
            .ways_in
            .iter()
            .flat_map(|&id| machine.sources(id))
            .filter(|_| number.is_var)
            .collect();
        let finding =
            finding.note_if(!machine[self.end].is_final && machine.origin != Origin::Native);
        Ok(Some(Miss { finding: finding.witness(cx.script(witness)?), stuck_in }))
    }

    /// A step with the parameter on one side, and then one with it `past` the value, in a source.
    fn parameter_passes<'c, 'm>(
        &self,
        cx: &'c Context<'m>,
        past: Comparison,
    ) -> Decided<Option<Witness<'c, 'm>>> {
        let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
        let (near, far) =
            (system.condition(&self.side(past.mirrored()))?, system.condition(&self.side(past))?);
        let act = Act::answered_by(&machine[self.ways_in[0]]).next().unwrap_or(Act::Tick);
        let sources = system.any_active(self.ways_in.iter().flat_map(|&id| machine.sources(id)))?;
        let (near, far) = (system.and(near, system.assumed)?, system.and(far, system.assumed)?);
        if near.is_empty() || far.is_empty() {
            return Ok(None);
        }
        let Some(run) = reach.find(sources, None)? else { return Ok(None) };
        let mut witness = Witness::new(reach, run);
        witness.step(act, near)?;
        witness.step(act, far)?;
        Ok(Some(witness))
    }

    /// A run that takes the var `past` the value, after which the end is out of reach.
    fn var_passes<'c, 'm>(
        &self,
        cx: &'c Context<'m>,
        past: Comparison,
    ) -> Decided<Option<Witness<'c, 'm>>> {
        let (reach, system) = (cx.reach()?, cx.system()?);
        let far = system.minus(system.condition(&self.side(past))?, system.active(self.end)?)?;
        if reach.find(far, None)?.is_none() {
            return Ok(None);
        }
        let escape = Escape {
            from: far,
            goal: reach.entering(&[self.end])?,
            bounds: Bounds::of(cx.environment, cx.machine),
        };
        let Some((run, lost)) = reach.find_lost(escape, |set| reach.find(set, None))? else {
            return Ok(None);
        };
        let mut witness = Witness::new(reach, run);
        witness.prepare(Act::Tick, lost)?;
        Ok(Some(witness))
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with, witness};

    const VAR: [(&str, &str); 2] = [
        (
            "params: {lives: {type: int, default: 3}}",
            "vars: {lives: {type: int, min: -9, max: 3, default: 3}}",
        ),
        ("== 0}", "== 0}\n  - {from: playing, on: hit, do: lives -= 1}"),
    ];

    #[test]
    fn a_parameter_jumps_past_zero() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["`lives` can get to -1 without over being entered, which needs it to be just 0"]
        );
        assert_eq!(
            witness(&ABOUT, &[]),
            "tick\nset lives = -1\ntick\nexpect that lives < 0\nexpect that not in(over)\n"
        );
    }

    #[test]
    fn the_state_need_not_be_final() {
        assert_eq!(messages(&ABOUT, &[("{final: true}", "")]).len(), 1);
    }

    #[test]
    fn a_var_passes_it_between_two_ticks() {
        assert!(witness(&ABOUT, &VAR).contains("send hit"));
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("==", "<=")]);
        quiet_with(&ABOUT, &[("default: 3", "default: 3, min: 0")]);
        quiet_with(&ABOUT, &[("== 0", "== 7")]);
        quiet_with(&ABOUT, &[("{final: true}", ""), ("default: 3", "default: 0")]);
        quiet_with(&ABOUT, &[("{final: true}", ""), ("default: 3", "default: 3, min: 0")]);
        quiet_with(&ABOUT, &[("== 0}", "== 0}\n  - {from: playing, when: lives == 1, do: warn}")]);
        quiet_with(
            &ABOUT,
            &[VAR[0], VAR[1], ("-= 1}", "-= 1}\n  - {from: playing, on: heal, do: lives += 1}")],
        );
    }
}
