//! `Tuning`, and the arithmetic of rolls and knobs.

use super::syntax::{TypeScript, write_doc, write_inner_doc};
use crate::codegen::code::Code;
use crate::codegen::plan::statement::Expr;
use crate::codegen::printer::Printer;

/// Each is written if the code before it calls it.
pub const HELPERS: [(&str, &str); 9] = [
    (
        "mixed(",
        "
        /** The output of Mulberry32, from its state. */
        function mixed(state: number): number {
          let bits = Math.imul(state ^ (state >>> 15), state | 1);
          bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
          return (bits ^ (bits >>> 14)) >>> 0;
        }",
    ),
    (
        "scaled(",
        "
        /** `roll * span / 2 ** 32`, rounded down, in parts that a number holds exactly. */
        function scaled(roll: number, span: number): number {
          const low = span % 2 ** 32;
          const rest = (roll >>> 16) * low + Math.floor(((roll & 0xffff) * low) / 2 ** 16);
          return roll * Math.floor(span / 2 ** 32) + Math.floor(rest / 2 ** 16);
        }",
    ),
    ("ofSeed(", "const ofSeed = (seed: number): number => seed >>> 0;"),
    ("ofWeight(", "const ofWeight = (weight: number): number => weight;"),
    (
        "oddsOf(",
        "const oddsOf = (fraction: number): number => Math.floor(Math.max(fraction, 0) * 2 ** 32 + 0.5);",
    ),
    ("fractionOf(", "const fractionOf = (odds: number): number => odds / 2 ** 32;"),
    (
        "isNumber(",
        r#"const isNumber = (value: number): boolean => typeof value === "number" && !Number.isNaN(value);"#,
    ),
    (
        "sumWithin(",
        "
        function sumWithin(one: number, other: number, min: number, max: number): number {
          return Math.min(Math.max(one + other, min), max) | 0;
        }",
    ),
    (
        "differenceWithin(",
        "
        function differenceWithin(one: number, other: number, min: number, max: number): number {
          return Math.min(Math.max(one - other, min), max) | 0;
        }",
    ),
];

pub fn write(script: TypeScript, code: &mut Code) {
    write_doc("A value for each knob. It is no part of a save.", code);
    code.block("export interface Tuning", |code| {
        for knob in script.plan.knobs() {
            write_inner_doc(&knob.doc, code);
            code.line(format!("readonly {}: {};", knob.name, script.type_name(knob.of_type)));
        }
    });
    write_doc("The defaults, and each preset.", code);
    code.block_with("export const Tuning =", ";", |code| {
        for tuning in script.plan.named_tunings() {
            write_inner_doc(&tuning.doc, code);
            code.line(format!(
                "{}: {} as Tuning,",
                tuning.name,
                script.expr(&Expr::Tuning(tuning.values))
            ));
        }
    });
}
