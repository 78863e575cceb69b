//! Shares each frame's work among the jobs that want it.

mod backstop;

pub use backstop::Backstop;
