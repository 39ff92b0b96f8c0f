//! Second accounts of what a machine does, which the engine and the analysis are held to.

pub mod brute_force;
pub mod reference;
