//! Keeps the man pages current.
