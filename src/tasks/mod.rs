//! What joins several of the other folders, for any front end. Nothing here prints or exits.

pub mod breaches;
pub mod configured;
pub mod convert;
mod error;
pub mod fix;
mod git;
pub mod input;
pub mod lint;
pub mod machine_line;
pub mod merge;
pub mod paths;
pub mod play;
pub mod rename;
pub mod review;
pub mod rewrite;
pub mod test;

pub use self::error::Error;
