//! Tests that need to see inside: the order of the modules, and the events and repairs of whole runs.

mod events;
mod layers;
mod repairs;
