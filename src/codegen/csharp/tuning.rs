//! `Tuning`, and the arithmetic of rolls and knobs.

use super::syntax::{CSharp, write_doc};
use crate::codegen::code::{BREAK, Code};
use crate::codegen::plan::statement::Expr;
use crate::codegen::printer::Printer;

/// For the class `Nanos`.
pub const HELPERS: &str = "
    /// <summary>The output of Mulberry32, from its state.</summary>
    internal static ulong Mixed(ulong state) {
        unchecked {
            uint bits = (uint)state;
            bits = (bits ^ bits >> 15) * (bits | 1);
            bits ^= bits + (bits ^ bits >> 7) * (bits | 61);
            return bits ^ bits >> 14;
        }
    }

    internal static ulong Scaled(ulong roll, ulong span) => roll * (span >> 32) + (roll * (span & uint.MaxValue) >> 32);

    internal static ulong OfSeed(uint seed) => seed;

    internal static ulong OfWeight(int weight) => (ulong)weight;

    internal static ulong OddsOf(double fraction) =>
        fraction > 0 ? (ulong)(long)((fraction < 1 ? fraction : 1) * 4_294_967_296.0 + 0.5) : 0;

    internal static double FractionOf(ulong odds) => odds / 4_294_967_296.0;

    internal static bool IsNumber(double value) => !double.IsNaN(value);

    internal static int SumWithin(int one, long other, int min, int max) =>
        (int)global::System.Math.Max(min, global::System.Math.Min(one + other, max));

    internal static int DifferenceWithin(int one, long other, int min, int max) => SumWithin(one, -other, min, max);";

/// A class, so that a new one has the defaults, in Unity's Inspector too.
pub fn write(sharp: CSharp, code: &mut Code) {
    let tunings = sharp.plan.named_tunings();
    write_doc("A value for each knob. It is no part of a save.", code);
    code.line("[global::System.Serializable]");
    code.block("public sealed class Tuning", |code| {
        for (knob, default) in sharp.plan.knobs().iter().zip(&tunings[0].values) {
            write_doc(&knob.doc, code);
            code.line(format!(
                "public {} {} = {};",
                sharp.type_name(knob.of_type),
                knob.name,
                sharp.expr(default)
            ));
        }
        for tuning in &tunings {
            let value = if tuning.values == tunings[0].values {
                "new Tuning()".to_owned()
            } else {
                sharp.expr(&Expr::Tuning(tuning.values.clone()))
            };
            write_doc(&tuning.doc, code);
            code.line(format!("public static Tuning {} =>{BREAK}{value};", tuning.name));
        }
    });
}
