//! Refuses a large script that is past a limit, by reading only the lines that could be.

use super::{Parser, lines};
use crate::model::resolve::scope::Scope;
use crate::model::scanner::Scanner;
use crate::model::{Problem, Rule, expression, limits};

pub fn check(text: &str, scope: Scope) -> Result<(), Problem> {
    for (start, line) in lines(text).filter(|(_, line)| may_pass_limits(line)) {
        let mut parser = Parser { scanner: Scanner::with_comments(line), scope };
        if let Some(problem) = parser.line().err().filter(|it| it.rule == Rule::LimitExceeded) {
            return Err(Problem { span: problem.span.shifted(start), ..problem });
        }
    }
    Ok(())
}

fn may_pass_limits(line: &str) -> bool {
    /// At the highest tick rate, a `wait` of more would be too many ticks.
    const SAFE_AMOUNT: u64 = limits::TICKS / limits::TICK_RATE as u64;
    let mut words = line.split_ascii_whitespace();
    let command = words.next().unwrap_or_default();
    if !command.eq_ignore_ascii_case("tick") && !command.eq_ignore_ascii_case("wait") {
        return expression::may_pass_limits(line);
    }
    let is_safe = |word: &str| {
        let amount =
            word.strip_prefix("dt=").unwrap_or(word).trim_end_matches(['m', 's']).parse::<f64>();
        matches!(word, "dt" | "=" | "ticks") || amount.is_ok_and(|it| it <= SAFE_AMOUNT as f64)
    };
    !words.take_while(|word| !word.starts_with('#')).all(is_safe)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::machine_from;
    use crate::model::resolve::scope::Names;
    use crate::sim::parse::parse;

    #[test]
    fn it_finds_what_reading_every_line_finds() {
        let machine = machine_from(
            "{initial: s, states: s, params: {a: bool}, tick_rate: 1000000, consts: {ages: 1e12}}",
        );
        let scope = Scope { machine: &machine, names: &Names::of(&machine) };
        let sound = "tick\ntick 1000000000 dt=1e8 # 1e99\nwait 1000\nwait 5 ticks\nset a\n";
        assert_eq!(check(sound, scope), Ok(()));
        for line in [
            "tick 1000000001",
            " TICK ages",
            "tick 2 dt = 100000001s",
            "wait 1000.001",
            "wait 1000001ms",
            "wait ages ticks # long",
            &format!("expect that {}a", "!".repeat(65)),
            &format!("expect that a{}", " or a".repeat(10_000)),
        ] {
            let text = format!("{sound}{line}\n");
            assert_eq!(vec![check(&text, scope).unwrap_err()], parse(&text, &machine).unwrap_err());
        }
    }
}
