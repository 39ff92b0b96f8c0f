//! What is made from a machine: diagrams, a page that replays a run, and Rust.
