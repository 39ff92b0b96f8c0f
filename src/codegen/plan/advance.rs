//! `advance`, which turns frames of any length into whole ticks.

use super::context::{Context, at_least};
use super::statement::{
    CellId, Expr, FALSE, Literal, NO_TIME, Routine, Statement, TRUE, Type, Unary, declare, either,
    local, nanos, returns, set, when,
};
use crate::model::{Comparison, Datum, Nanos};

/// In one call, so that a hitch does not snowball.
const MOST_TICKS: i32 = 8;
/// Time that is this little short of a tick counts as one. Clocks round down: Unity's step of
/// 0.02 s is 7 ns short, and .NET counts in hundreds.
const SLACK: Nanos = 100;

pub struct Advance {
    /// It feeds the machine only through the setters and `tick`, and so serves the recorder too.
    pub routine: Routine,
    /// Reads the time left over.
    pub leftover: Routine,
}

impl Advance {
    /// Adds its cells to the machine.
    pub fn new(context: &mut Context) -> Self {
        let name = context.names.member_or_underscored("advance");
        let leftover = context.cells.add_between_ticks(context.machine, &mut context.names);
        let body = returns(Expr::from(leftover).then(Unary::Duration));
        let getter = Routine::query(&context.cells[leftover].name, &[], Type::Duration, body);
        let doc = "The time that has been advanced and is not yet a tick, to interpolate by.";
        Self { routine: advance(context, &name, leftover), leftover: getter.public(doc) }
    }
}

fn advance(context: &Context, name: &str, leftover: CellId) -> Routine {
    let length = context.machine.tick_length();
    let (time, ticks) = (local("time"), local("ticks"));
    let count = |number| Expr::from(Literal::Plain(Datum::Int(number)));
    let is_due = at_least(time.clone(), length - SLACK);
    let may_tick = ticks.clone().compared(Comparison::Less, count(MOST_TICKS));

    let mut round = tick_with_taps(context);
    round.push(set(time.clone(), time.clone().minus(nanos(length))));
    round.push(Statement::Increment(ticks.clone()));
    let given = local("dt").then(Unary::Nanos);
    let mut body = vec![
        declare("time", Type::Nanos, Expr::from(leftover).plus(given)),
        declare("ticks", Type::Count, count(0)),
        Statement::While(Expr::all([is_due.clone(), may_tick]), round),
    ];
    body.extend(either(is_due, vec![set(leftover, NO_TIME)], vec![set(leftover, time)]));
    body.extend(returns(ticks));

    let doc = format!(
        "Runs the whole ticks that `dt` and the time left over cover, and returns how many. After\n\
         {MOST_TICKS} it drops the rest. A button that went down and up since the last tick is down for one."
    );
    let parameters = [("dt", Type::Duration), ("hooks", Type::Hooks)];
    Routine::private(name, &parameters, body).returning(Type::Count).public(&doc)
}

/// One tick, for which each button that went down and is up again is held.
fn tick_with_taps(context: &Context) -> Vec<Statement> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (&id, &went_down) in &context.cells.went_down {
        let button = &context.names.variables[id.index()];
        let tapped = context.names.local("tapped", button);
        let is_tapped = Expr::all([went_down.into(), context.variable(id).negated()]);
        let hold = |is_held| vec![Statement::Call(button.affixed("set", ""), vec![is_held])];
        before.push(Statement::Let(tapped.clone(), Type::BOOL, is_tapped));
        before.extend(when(local(&tapped), hold(TRUE)));
        after.extend(when(local(&tapped), hold(FALSE)));
    }
    let dt = nanos(context.machine.tick_length()).then(Unary::Duration);
    let tick = Statement::Call(context.names.fixed("tick"), vec![dt, Expr::Hooks]);
    [before, vec![tick], after].concat()
}
