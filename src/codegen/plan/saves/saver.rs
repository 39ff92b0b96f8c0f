//! What the routines of saves are planned from.

use super::maps::Maps;
use crate::codegen::plan::context::Context;
use crate::codegen::plan::lifecycle::Moves;
use crate::codegen::plan::queries::Describer;

pub struct Saver<'a> {
    pub context: &'a Context<'a>,
    pub moves: Moves<'a>,
    pub describer: Describer<'a>,
    pub maps: Maps,
    pub names: SaveNames,
}

pub struct SaveNames {
    pub pack_all: String,
    pub pack_layer: String,
    pub pack_data: String,
    pub unpack_all: String,
    pub unpack_layer: String,
    pub unpack_visit: String,
    pub select: String,
}

impl SaveNames {
    pub fn new(context: &mut Context) -> Self {
        let names = &mut context.names;
        Self {
            pack_all: names.member("pack all"),
            pack_layer: names.member("pack layer"),
            pack_data: names.member("pack data"),
            unpack_all: names.member("unpack all"),
            unpack_layer: names.member("unpack layer"),
            unpack_visit: names.member("unpack visit"),
            select: names.member("select state"),
        }
    }
}
