//! Saves, as dictionaries for JSON or `store_var`.

use super::class::{function, host_parameter, write_adoption, write_fresh, write_routine};
use super::syntax::{GdScript, private};
use crate::codegen::code::{Code, GAP};
use crate::codegen::plan::Saves;
use crate::codegen::plan::statement::{Part, Shape, Type};
use crate::codegen::printer::{Printer, SaveSyntax};
use crate::model::DataType;

const LOAD_DOC: &str =
    "Becomes what was saved, in place of `start` or after it, and calls no hooks.
If the save does not fit, it reports why, changes nothing and returns false.";

const REFUSAL: &str = r#"
    if fresh._fsm_refusal != "":
        push_error("Cannot load the save: %s." % fresh._fsm_refusal)
        return false"#;

pub fn write(script: GdScript, saves: &Saves, code: &mut Code) {
    function(
        "The machine as plain data, in the shape that the other languages use too.",
        "save() -> Dictionary",
        code,
        |code| {
            code.line("var copy = clone()");
            code.line(format!("return copy.{}()", private(&saves.pack)));
        },
    );
    let head = format!("load_save(the_save: Dictionary, {}) -> bool", host_parameter(script, true));
    function(LOAD_DOC, &head, code, |code| {
        write_fresh(script, code);
        code.line(format!("fresh.{}(the_save)", private(&saves.unpack)));
        code.lines(REFUSAL);
        write_adoption(script, code);
        code.lines("copy_from(fresh)\nreturn true");
    });
    saves.routines.iter().for_each(|routine| write_routine(script, routine, code));
}

impl GdScript<'_> {
    /// For a whole number, the kind is the least that it may be.
    fn read(self, value: &str, of_type: Type) -> String {
        let kind = match of_type {
            Type::Plain(DataType::Bool) => "false",
            Type::Plain(DataType::Int) => "-0x80000000",
            Type::Plain(DataType::Float) => "0.0",
            Type::Plain(DataType::Text) => r#""""#,
            Type::Nanos => "0",
            Type::Saved(_) => "{}",
            Type::List(..) => return format!("_fsm_records({value})"),
            Type::Animation => return format!("_fsm_animation({value})"),
            _ => &self.enum_names(of_type)[1],
        };
        format!("_fsm_read({value}, {kind})")
    }

    fn read_or(self, map: &str, key: &str, of_type: Type, otherwise: &str) -> String {
        let value = format!("{map}.get({})", self.string(key));
        format!("{}{GAP}if {value} != null else {otherwise}", self.read(&value, of_type))
    }
}

impl SaveSyntax for GdScript<'_> {
    fn saved_type(&self, _: Shape) -> String {
        "Dictionary".to_owned()
    }

    fn stored(&self, _: Shape, part: &Part) -> String {
        let value = self.expr(&part.value);
        let value = match part.of_type {
            Type::Plain(DataType::Float) => format!("_fsm_finite({value})"),
            Type::State | Type::Enum(_) => format!("{}[{value}]", self.enum_names(part.of_type)[1]),
            _ => value,
        };
        match &part.only_if {
            Some(test) => {
                format!("{}: {value}{GAP}if {} else null", self.string(&part.key), self.expr(test))
            }
            None => format!("{}: {value}", self.string(&part.key)),
        }
    }

    fn record(&self, _: Shape, parts: String) -> String {
        parts
    }

    fn part(&self, record: &str, key: &str, of_type: Type) -> String {
        match of_type {
            Type::Optional(&inner) => self.read_or(record, key, inner, "null"),
            Type::Saved(Shape::Map(_)) => format!("_fsm_map({record}.get({}))", self.string(key)),
            _ => self.read(&format!("{record}.get({})", self.string(key)), of_type),
        }
    }

    fn entry(&self, _: Shape, map: &str, part: &Part, otherwise: &str) -> String {
        self.read_or(map, &part.key, part.of_type, otherwise)
    }

    fn refusal(&self, cause: &str) -> String {
        format!("_fsm_refuse({})", self.string(cause))
    }

    fn each(&self, name: &str, _: Shape, list: &str) -> String {
        format!("for {name} in {list}")
    }

    fn prepend(&self, list: &str, item: &str) -> String {
        format!("{list}.push_front({item})")
    }
}
