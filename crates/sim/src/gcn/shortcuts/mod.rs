//! Quick ways to run the commonest instructions in their plainest forms, a whole row at a time.
//!
//! Each declines whatever is unusual, and whatever would be a fault: the general way then does it, or reports it.

mod arithmetic;
mod loads;

pub use arithmetic::Plain;
