//! What a save holds, and how it is put back. Its shape has to stay loadable for ever, so it goes
//! by the names of the definition and not by the machine's cells.
//!
//! A layer is saved as a *visit* to its first leaf, with its cues and, if states nest, with the
//! visits to its other active states. So a flat machine's save loads in its nested rewrite.

mod maps;
mod packing;
mod saver;
mod unpacking;

use self::maps::Maps;
pub use self::saver::SaveNames;
use self::saver::Saver;
use super::lifecycle::Moves;
use super::queries::Describer;
use super::statement::{Record, Routine, Shape};

pub struct Saves {
    /// One of each shape, for a printer to declare its type.
    pub records: Vec<Record>,
    /// Returns the save. It empties the stack, so a printer calls it on a copy of the machine.
    pub pack: String,
    /// Takes a save. A printer calls it on a machine whose cells have their initial values.
    pub unpack: String,
    /// Those two, and all that they call.
    pub routines: Vec<Routine>,
}

impl Saves {
    pub fn new(moves: Moves, describer: Describer, names: SaveNames) -> Self {
        let context = moves.context;
        let saver = Saver { context, moves, describer, maps: Maps::new(context), names };
        Self {
            records: saver.records(),
            routines: [saver.packing(), saver.unpacking()].concat(),
            pack: saver.names.pack_all,
            unpack: saver.names.unpack_all,
        }
    }

    pub fn record(&self, shape: Shape) -> Option<&Record> {
        self.records.iter().find(|record| record.shape == shape)
    }
}
