//! Bounds on input, far above real use. They keep time and memory in proportion to its size.

/// Bytes in a definition, an engine file or a script.
pub const FILE_BYTES: usize = 32 * 1024 * 1024;
/// Bytes in a Unity scene or prefab that is read for what it says of a project.
pub const ASSET_BYTES: usize = 512 * 1024 * 1024;
/// Bytes in a C# script or a GDScript whose calls are looked at.
pub const PARSED_SCRIPT_BYTES: usize = 1024 * 1024;
/// Levels of nesting in YAML, in a condition, or of `repeat` and `include`.
pub const NESTING: usize = 64;
/// Levels of nesting in XML, where a scene's own tree counts too.
pub const XML_NESTING: usize = 256;
/// Attributes of one XML element, and namespaces declared in one file.
pub const XML_ATTRIBUTES: usize = 256;
/// Scalars, lists and maps in a YAML file, after aliases are expanded.
pub const YAML_NODES: usize = 5_000_000;
/// Bytes in all scalars of a YAML file, after aliases are expanded.
pub const YAML_BYTES: usize = 2 * FILE_BYTES;
/// Items of one YAML list, or keys of one map.
pub const LIST_ITEMS: usize = 1_000_000;
pub const STATES: usize = 1_000_000;
pub const TRANSITIONS: usize = 1_000_000;
/// Pairs of a source and a transition in one file, after `"*"` and lists are expanded.
pub const EDGES: usize = 10_000_000;
/// States, sub-state machines and transitions in one Unity or Godot file, once it is flattened.
pub const ENGINE_ITEMS: usize = 100_000;
/// Bytes that such a file comes to, with each part counted every time it is used.
pub const ENGINE_BYTES: usize = 4 * FILE_BYTES;
/// Levels of states within states.
pub const STATE_DEPTH: usize = 16;
/// Parameters, vars, knobs, timers and the fields of events together.
pub const VARIABLES: usize = 4_096;
pub const ENUM_VALUES: usize = 4_096;
/// Bytes in a name, which output may repeat for each of its uses.
pub const NAME_BYTES: usize = 4_096;
/// Values that one state holds.
pub const FIELDS: usize = 256;
/// Names and comparisons in one condition.
pub const CONDITION_TERMS: usize = 10_000;
pub const TICK_RATE: u32 = 1_000_000;
/// Each is a whole analysis.
pub const FRAME_RATES: usize = 8;
/// Each is an analysis at every rate.
pub const PRESETS: usize = 256;
/// Of one weighted `to`.
pub const TARGETS: usize = 256;
pub const WEIGHT: f64 = 1_000_000.0;
/// Rolls that one run has queued and not yet made.
pub const QUEUED_ROLLS: usize = 10_000_000;
/// An `after`, a `wait` or a `dt`: a little over three years.
pub const DURATION_SECONDS: u64 = 100_000_000;
/// Ticks that one line of a script asks for, or one `repeat` with all that it holds.
pub const TICKS: u64 = 1_000_000_000;
/// Ticks of one line that change something, and so have to be run one by one.
pub const BUSY_TICKS: u64 = 10_000_000;
/// Files that one script includes, each counted every time.
pub const INCLUDES: usize = 1_000;
/// A line of a recording that the studio follows.
pub const LINE_BYTES: usize = 1024 * 1024;
/// Recordings that the studio follows at once.
pub const LIVE_RUNS: usize = 1_000;
/// Of those, the ones that are posted to its feed. Each keeps a file open.
pub const FED_RUNS: usize = 200;
pub const FED_BYTES: u64 = 4 << 30;
/// Entries that the studio keeps in the log of a game, and of a run that is played by hand.
pub const LIVE_LOG: usize = 500;
pub const PLAY_LOG: usize = 100_000;
/// Mistakes reported for one file.
pub const PROBLEMS: usize = 1_000;
/// Findings of one rule that are listed for one machine.
pub const FINDINGS: usize = 10_000;
/// States that can be suspended at once. This one is part of how machines behave.
pub const STACK_DEPTH: usize = 8;
