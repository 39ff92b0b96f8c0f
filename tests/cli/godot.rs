//! godot
