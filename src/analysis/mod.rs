//! Conditions as logic, the search over runs, witnesses and equivalence.
