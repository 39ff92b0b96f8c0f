//! Tests that run the `fsm` binary as a user would. A file a feature.

mod config;
mod convert;
mod crossfire;
mod diff;
mod docs;
mod dot;
mod engines;
mod files;
mod generate;
mod godot;
mod godot_project;
mod limits;
mod lint;
mod loading;
mod merge;
mod new;
mod release;
mod rename;
mod schema;
mod scripts;
mod sim;
mod support;
mod test;
mod traces;
mod unity;
mod unity_project;
