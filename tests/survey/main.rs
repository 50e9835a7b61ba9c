//! Surveys of many victims, and runs that wait for a search to run out. They take minutes:
//! `cargo test --release --test survey -- --ignored --nocapture` runs them and prints the counts.

mod assumptions;
mod claims;
#[path = "../engine/common.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod common;
mod paper;
mod plane;
mod space;
#[path = "../engine/unusual.rs"]
mod unusual;
