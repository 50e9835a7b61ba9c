//! Mathematics that knows nothing of networks.

pub(crate) mod descent;
pub(crate) mod lanes;
pub(crate) mod linalg;
pub(crate) mod order;
pub(crate) mod polygon;
pub(crate) mod polyhedron;
pub(crate) mod random;
pub(crate) mod simplex;
