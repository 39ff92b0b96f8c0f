//! How a game gives a tick its time, which is in the language's own `Duration`.

use super::context::Context;
use super::statement::{Expr, Routine, Type, Unary, declare, local, returns};

/// The public forms of a `tick` that takes `nanos`.
pub fn routines(context: &Context, mut tick: Routine) -> Vec<Routine> {
    if context.names.conventions.has_exact_durations {
        tick.parameters[0] = ("dt".to_owned(), Type::Duration);
        tick.body.insert(0, declare("nanos", Type::Nanos, local("dt").then(Unary::Nanos)));
        return vec![tick];
    }
    let (name, arguments) = exact_call(context, local("seconds").then(Unary::Nanos));
    let mut rounding =
        Routine { body: returns(Expr::Query(name.clone(), arguments)), ..tick.clone() };
    rounding.parameters[0] = ("seconds".to_owned(), Type::Duration);
    let doc =
        format!("As `{}`, for a whole number of nanoseconds that is not negative.", tick.name);
    vec![rounding, Routine { name, ..tick }.public(&doc)]
}

/// The routine and the arguments for a tick of just so many nanoseconds.
pub fn exact_call(context: &Context, nanos: Expr) -> (String, Vec<Expr>) {
    match context.names.conventions.has_exact_durations {
        true => (context.names.fixed("tick"), vec![nanos.then(Unary::Duration), Expr::Hooks]),
        false => (context.names.fixed("tick nanos"), vec![nanos, Expr::Hooks]),
    }
}
