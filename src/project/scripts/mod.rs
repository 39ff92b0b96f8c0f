//! A project's scripts. They are read, never run.
//!
//! tree-sitter parses about 3 MB a second, which is too slow for every script of a game. So each is
//! skimmed for its words and strings, and parsed only if it names a call that matters or declares
//! something that such a call uses.

mod collection;
mod csharp;
mod gdscript;
mod language;
mod meaning;
mod outline;
mod script;
pub mod skim;

pub use self::collection::Scripts;
pub use self::language::Language;
pub use self::meaning::{Meaning, Name};
pub use self::outline::{Call, Expression, INDEXING};
pub use self::script::Script;
