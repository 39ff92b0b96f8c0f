//! Sets of values, so that no combination of them ever has to be listed.

mod describe;
mod register;
mod sets;
mod space;
mod update;

pub use register::{Register, role};
pub use sets::{Logic, Set};
pub use space::{Space, translate};
pub use update::Update;
