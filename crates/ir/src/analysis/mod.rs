//! What passes and back ends need to know of a body's shape.

mod cfg;
mod schedule;

pub use cfg::{Cfg, Loop, LoopData};
pub use schedule::Schedule;
