//! Keeps docs/rules.md current. `FSM_BLESS=1 cargo test` rewrites it.

use std::fs;

use crate::lint::about::About;
use crate::lint::registry;

const INTRODUCTION: &str = "\
# Rules

| What players see | Look at |
|---|---|
| It never leaves its start state | [`dead-transition`](#dead-transition), [`never-set`](#never-set), [`unknown-in-script`](#unknown-in-script), [`endless-wait`](#endless-wait) |
| Something never happens | [`unreachable-state`](#unreachable-state), [`dead-transition`](#dead-transition), [`stepped-over`](#stepped-over) |
| It flickers | [`flicker`](#flicker), [`chatter`](#chatter), [`one-frame-state`](#one-frame-state), [`held-button`](#held-button) |
| The game is stuck | [`soft-lock`](#soft-lock), [`trap-state`](#trap-state), [`endless-wait`](#endless-wait), [`stack-misuse`](#stack-misuse) |
| The input is lost, or comes late | [`lost-release`](#lost-release), [`stale-trigger`](#stale-trigger) |
| It does the wrong thing | [`overlapping-conditions`](#overlapping-conditions), [`order-dependent`](#order-dependent), [`wildcard-escape`](#wildcard-escape) |
| An effect or a sound stays on | [`unbalanced-lifecycle`](#unbalanced-lifecycle), [`stranded-state`](#stranded-state) |

For a fault of your own game, write what must not be under `never`, and lint proves it or reports
[`invariant-violated`](#invariant-violated). With `for`, it says \"this must not last\":

```yaml
never:
  - {when: in(move) and jumping, for: 2 ticks}
```

`fsm explain RULE` prints the same text as the sections below.

A *run* is anything the game can do: set parameters within their ranges and `assume`, send events,
tick at one of the machine's [frame rates](time.md#frame-rates), and travel to `external` states. Inputs are *held still* when no parameter
changes, no event or travel comes, and no trigger or cue is set again.

When a finding says \"never\", no run contradicts it. When it says that something can happen, it has a
*witness*: a script that `fsm sim` replays. Notes are looked for only with `--notes`,
`--fail-on note` or `--deny`, and the human format shows three of a rule in each machine. A finding
that holds at only some of the rates names them. To silence a rule, see [Lint in CI](ci.md#choosing-what-is-reported).

| Rule | Level | Means |
|---|---|---|
";

fn page() -> String {
    let row = |it: &About| {
        format!("| [`{0}`](#{0}) | {1} | {2} |\n", it.rule, it.severity.name(), it.summary)
    };
    let section = |it: &About| format!("\n## {}\n\n{}\n\n{}", it.rule, it.summary, it.markdown());
    INTRODUCTION.to_owned()
        + &registry::all().map(row).chain(registry::all().map(section)).collect::<String>()
}

#[test]
fn the_page_of_rules_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("FSM_BLESS").is_some() {
        fs::write(path, page()).unwrap();
    }
    let saved = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(saved == page(), "docs/rules.md is stale: run `FSM_BLESS=1 cargo test page_of_rules`");
}
