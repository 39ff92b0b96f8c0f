//! One exit and one entry for all the transitions of `send` that do nothing else.
//!
//! Each of them only notes its target. That leaves `send` small enough for a JIT to inline, which
//! on Node more than halves its time.

use super::context::Context;
use super::lifecycle::{FIRST, Moves};
use super::statement::{
    Expr, FALSE, Literal, NONE, Routine, Statement, TRUE, Type, declare, local, set, state, when,
};
use crate::model::StateId;

/// With the target unknown, each state's `enter` or `exit` costs a test.
const MOST_STATES_WITH_ACTIONS: usize = 3;
const FEWEST_TRANSITIONS: usize = 3;

pub fn share(moves: Moves, send: Routine) -> Routine {
    let mut shared = send.clone();
    let [choice @ Statement::OnEvent(_), ..] = &mut shared.body[..] else { return send };
    if !is_cheap_to_move(moves.context) || defer_moves(moves, choice) < FEWEST_TRANSITIONS {
        return send;
    }
    let locals = [declare("moves", Type::BOOL, FALSE), declare("next", Type::State, state(FIRST))];
    shared.body.splice(1..1, when(local("moves"), move_to(moves, local("next")).to_vec()));
    shared.body.splice(0..0, locals);
    shared
}

/// What stands for a move, until the choice is over.
pub fn note_of_move(target: Expr) -> [Statement; 2] {
    [set(local("next"), target), set(local("moves"), TRUE)]
}

/// The target, if that is all that `body` does.
pub fn noted_target(body: &[Statement]) -> Option<StateId> {
    let [Statement::Set(_, target @ Expr::Literal(Literal::State(id))), _] = body else {
        return None;
    };
    (*body == note_of_move(target.clone())).then_some(*id)
}

fn is_cheap_to_move(context: &Context) -> bool {
    let states = &context.machine.states;
    let entered = states.iter().filter(|it| !it.enter.is_empty()).count();
    let exited = states.iter().filter(|it| !it.exit.is_empty()).count();
    !context.is_nested() && !context.has_data() && entered.max(exited) <= MOST_STATES_WITH_ACTIONS
}

fn move_to(moves: Moves, target: Expr) -> [Statement; 3] {
    [moves.exit(FIRST), moves.enter(FIRST, target, NONE), Statement::Return(TRUE)]
}

/// In the blocks of a choice that nothing follows. Returns how many there were.
fn defer_moves(moves: Moves, choice: &mut Statement) -> usize {
    let mut count = 0;
    for block in choice.blocks_mut() {
        match &mut block[..] {
            [.., Statement::Call(_, arguments), Statement::Return(_)] => {
                let Some(target) = arguments.first().cloned() else { continue };
                if block.ends_with(&move_to(moves, target.clone())) {
                    block.splice(block.len() - 3.., note_of_move(target));
                    count += 1;
                }
            }
            [.., inner @ (Statement::If(..) | Statement::Choose(..))] => {
                count += defer_moves(moves, inner)
            }
            _ => {}
        }
    }
    count
}
