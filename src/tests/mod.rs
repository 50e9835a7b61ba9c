//! Tests of whole runs that need to see inside: their events, and their repairs.

mod events;
mod repairs;
