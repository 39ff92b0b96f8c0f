//! What the resolver gives an editor.

use super::index::Sort;
use super::resolve_for_editing;
use crate::formats::yaml;

#[test]
fn a_definition_with_mistakes_still_has_a_machine_and_an_index() {
    let source = "
initial: idle
consts: {fast: 3}
params: {speed: float}
states: {idle: {plays: rest}, run: {enter: puff}}
transitions:
  - {from: idle, to: rnu, when: fast < speed and tired, after: fast ms}
  - {from: run, to: idle, on: stop, when: speed <}
";
    let (draft, _) = yaml::read(source, "a").drafts.remove(0);
    let resolution = resolve_for_editing(&draft);

    let blamed: Vec<_> = resolution.problems.iter().map(|it| &source[it.span.range()]).collect();
    assert_eq!(blamed, ["rnu", "tired", "<"]);
    assert_eq!((resolution.machine.states.len(), resolution.machine.transitions.len()), (2, 2));

    let mut found = Vec::new();
    for passage in &resolution.index.passages {
        for mention in &passage.mentions {
            let written = &source[passage.text.locate(mention.part).range()];
            assert_eq!(written, mention.name);
            found.push((mention.sort, written, mention.is_declaration));
        }
    }
    let expected = [
        (Sort::State, "idle", false),
        (Sort::Const, "fast", true),
        (Sort::Param, "speed", true),
        (Sort::State, "idle", true),
        (Sort::Animation, "rest", false),
        (Sort::State, "run", true),
        (Sort::Hook, "puff", false),
        (Sort::State, "idle", false),
        (Sort::Const, "fast", false),
        (Sort::Param, "speed", false),
        (Sort::Const, "fast", false),
        (Sort::State, "run", false),
        (Sort::State, "idle", false),
        (Sort::Event, "stop", false),
    ];
    assert_eq!(found, expected);
}
