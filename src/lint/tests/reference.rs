//! Keeps docs/rules.md current. `FSM_BLESS=1 cargo test` rewrites it.

use std::fs;

use crate::lint::registry::{self, About};

const INTRODUCTION: &str = "\
# Rules

`fsm explain RULE` prints the same text as this page.

A *run* is anything the game can do: set parameters within their ranges and `assume`, send events,
tick at `tick_rate`, and travel to `external` states. Inputs are *held still* when no parameter
changes, no event or travel comes, and no trigger or cue is set again.

When a finding says \"never\", no run contradicts it. When it says that something can happen, it has a
*witness*: a script that `fsm sim` replays. Notes are looked for only with `--notes`,
`--fail-on note` or `--deny`. To silence a rule, see [Lint in CI](ci.md#choosing-what-is-reported).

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
