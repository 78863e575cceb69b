//! Shares each frame's work among the jobs that want it.

mod backstop;
mod scheduler;
mod work;

pub use backstop::Backstop;
pub use scheduler::{Job, Progress, Scheduler};
pub use work::Work;
