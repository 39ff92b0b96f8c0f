//! What a configuration says.

use globset::GlobSet;

use crate::model::{Rule, Text};

pub struct Settings {
    pub(super) exclude: GlobSet,
    pub allow: Vec<Rule>,
    pub deny: Vec<Rule>,
    pub(super) machines: Vec<MachineSettings>,
}

pub struct MachineSettings {
    pub(super) files: GlobSet,
    pub(super) patterns: Vec<Text>,
    pub(super) machine: Option<Text>,
    pub(super) assume: Vec<Text>,
    pub(super) never: Vec<Text>,
    pub(super) external: Vec<Text>,
    pub(super) allow: Vec<Rule>,
}
