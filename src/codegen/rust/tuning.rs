//! `Tuning`, and the arithmetic of rolls and knobs.

use super::syntax::{Rust, start_item, write_doc, write_inner_doc};
use crate::codegen::code::Code;
use crate::codegen::plan::statement::Expr;
use crate::codegen::printer::Printer;

const HELPERS: &str = "
    /// The output of Mulberry32, from its state.
    pub fn mixed(state: u64) -> u64 {
        let mut bits = state as u32;
        bits = (bits ^ bits >> 15).wrapping_mul(bits | 1);
        bits ^= bits.wrapping_add((bits ^ bits >> 7).wrapping_mul(bits | 61));
        (bits ^ bits >> 14) as u64
    }

    pub fn scaled(roll: u64, span: u64) -> u64 {
        ((roll as u128 * span as u128) >> 32) as u64
    }

    pub const fn of_seed(seed: u32) -> u64 {
        seed as u64
    }

    pub const fn of_weight(weight: i32) -> u64 {
        weight as u64
    }

    pub fn odds_of(fraction: f64) -> u64 {
        (fraction * 4_294_967_296.0 + 0.5) as u64
    }

    pub const fn fraction_of(odds: u64) -> f64 {
        odds as f64 / 4_294_967_296.0
    }

    pub fn is_number(value: f64) -> bool {
        !value.is_nan()
    }

    pub fn sum_within(one: i32, other: i32, min: i32, max: i32) -> i32 {
        one.saturating_add(other).clamp(min, max)
    }

    pub fn difference_within(one: i32, other: i32, min: i32, max: i32) -> i32 {
        one.saturating_sub(other).clamp(min, max)
    }";

pub fn write(rust: Rust, code: &mut Code) {
    if rust.plan.machine.has_knobs() {
        write_tuning(rust, code);
    }
    if rust.plan.needs_helpers() {
        start_item("", code);
        code.block("mod numbers", |code| code.lines(HELPERS));
    }
}

fn write_tuning(rust: Rust, code: &mut Code) {
    start_item("A value for each knob. It is no part of a save.", code);
    code.line("#[derive(Clone, Copy, Debug, PartialEq)]");
    if rust.plan.saves.is_some() {
        code.line("#[derive(serde::Serialize, serde::Deserialize)]");
        code.line("#[serde(default)]");
    }
    code.block("pub struct Tuning", |code| {
        for knob in rust.plan.knobs() {
            write_inner_doc(&knob.doc, code);
            code.line(format!("pub {}: {},", knob.name, rust.type_name(knob.of_type)));
        }
    });
    start_item("", code);
    code.block("impl Tuning", |code| {
        for tuning in rust.plan.named_tunings() {
            write_doc(&tuning.doc, code);
            code.line(format!(
                "pub const {}: Self = {};",
                tuning.name,
                rust.expr(&Expr::Tuning(tuning.values))
            ));
        }
    });
    start_item("", code);
    code.block("impl Default for Tuning", |code| {
        code.block("fn default() -> Self", |code| code.line("Self::DEFAULT"));
    });
}
