//! Sets of values, so that no combination of them ever has to be listed.

mod describe;
mod order;
mod register;
mod sets;
mod space;
mod table;
mod update;

pub use register::{Register, role};
pub use sets::{Bits, Logic, Set};
pub use space::{Space, translate};
pub use update::Update;
