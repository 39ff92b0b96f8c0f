//! Times generated code against other ways to write the same machines, and prints a table.

mod events;
mod heroes;
mod nested;

use std::env;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

/// The contenders take turns, and each one's best round counts.
const ROUNDS: usize = 100;

/// One job, and the ways to do it. The first is the baseline.
struct Contest {
    name: &'static str,
    /// Events sent or machines ticked in one round.
    steps: usize,
    contenders: Vec<Contender>,
}

struct Contender {
    name: &'static str,
    /// Runs a round, and returns a digest of the states that it went through.
    round: Box<dyn FnMut() -> u64>,
}

fn main() {
    let mut contests =
        [events::random(), events::predictable(), heroes::contest(), nested::contest()];
    let numbers: Vec<usize> = env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    if let [contest, contender, rounds] = numbers[..] {
        let round = &mut contests[contest].contenders[contender].round;
        return (0..rounds).for_each(|_| _ = black_box(round()));
    }

    println!("| Job | Code | ns a step | Ratio | Instructions a step | Ratio |");
    println!("|---|---|--:|--:|--:|--:|");
    for (place, contest) in contests.iter_mut().enumerate() {
        let times = best_times(contest);
        let steps = contest.steps as f64;
        let counts: Vec<_> = (0..times.len()).map(|it| instructions(place, it)).collect();
        for ((contender, time), count) in contest.contenders.iter().zip(&times).zip(&counts) {
            let counted = match count.zip(counts[0]) {
                Some((count, baseline)) => {
                    format!("{:.1} | {:.2}", count / steps, count / baseline)
                }
                None => "- | -".to_owned(),
            };
            let (job, code, ratio) = (contest.name, contender.name, time / times[0]);
            println!("| {job} | {code} | {:.2} | {ratio:.2} | {counted} |", time / steps);
        }
    }
}

/// Nanoseconds a round, by contender. Fails if they ever disagree on what happened.
fn best_times(contest: &mut Contest) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; contest.contenders.len()];
    for _ in 0..ROUNDS {
        let mut expected = None;
        for (contender, best) in contest.contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let trace = (contender.round)();
            *best = best.min(start.elapsed().as_nanos() as f64);
            assert_eq!(trace, *expected.get_or_insert(trace), "{} differs", contender.name);
        }
    }
    best
}

/// Instructions a round: what two more rounds add to a run under valgrind, halved.
fn instructions(contest: usize, contender: usize) -> Option<f64> {
    let total = |rounds: usize| -> Option<f64> {
        let output = Command::new("valgrind")
            .args(["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"])
            .arg(env::current_exe().ok()?)
            .args([contest, contender, rounds].map(|it| it.to_string()))
            .output()
            .ok()?;
        let report = String::from_utf8_lossy(&output.stderr).into_owned();
        let count = report.lines().find(|line| line.contains("refs:"))?.split(' ').next_back()?;
        count.replace(',', "").parse().ok()
    };
    Some((total(3)? - total(1)?) / 2.0)
}

/// Adds a state to a trace. It is cheap, so that the machines are what is measured.
#[inline]
fn digest(trace: u64, state: u8) -> u64 {
    trace.rotate_left(5).wrapping_add(u64::from(state))
}
