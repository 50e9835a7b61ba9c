//! The attacks, the audit and the command, from outside. One program, since each takes long to link.

mod assumptions;
mod audit;
mod boxed;
mod claims;
mod cli;
mod common;
mod defended;
mod following;
mod mnist;
mod ordinary;
mod paper;
mod plane;
mod smooth;
mod space;
mod training;
mod unusual;
mod wall;
