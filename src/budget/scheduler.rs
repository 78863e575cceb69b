//! Decides which job runs next, and for how long.

use std::cmp::Reverse;

use super::{Backstop, Work};
use crate::config::BudgetConfig;

/// The most work between two looks at the backstop: about a millisecond.
const SLICE: u32 = 100_000;

/// The bot's heavy work, highest priority first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    Threat,
    Routes,
    Influence,
}

/// What a job says after a slice of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Nothing is left for this frame.
    Done,
    More,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    job: Job,
    /// Work that is kept for it in each frame.
    share: u32,
    /// Frames it may go without a slice before it goes first.
    deadline: i32,
    waited: i32,
    spent: u32,
    progress: Progress,
}

/// Each frame, gives every job its share in order of priority, and then what is left in that order.
///
/// Overdrafts and the backstop can leave a job with nothing. Once that has lasted until its
/// deadline it goes first, and the frame's first slice always runs, so no job starves.
#[derive(Clone, Debug)]
pub struct Scheduler {
    frame_work: u32,
    entries: [Entry; 3],
}

impl Scheduler {
    pub fn new(config: &BudgetConfig) -> Self {
        let frame_work = config.frame_work as u32;
        // The job, its share, and its deadline in frames.
        let terms = [
            (Job::Threat, config.threat_share, 1),
            (Job::Routes, config.routes_share, 2),
            (Job::Influence, config.influence_share, 8),
        ];
        let shares: i32 = terms.iter().map(|(_, share, _)| share).sum();
        Self {
            frame_work,
            entries: terms.map(|(job, share, deadline)| Entry {
                job,
                share: (u64::from(frame_work) * share as u64).div_ceil(shares as u64) as u32,
                deadline,
                waited: 0,
                spent: 0,
                progress: Progress::More,
            }),
        }
    }

    /// Runs one frame's work. `slice` works on a job until it is done or the allowance is spent.
    pub fn run(
        &mut self,
        backstop: &mut Backstop,
        mut slice: impl FnMut(Job, &mut Work) -> Progress,
    ) {
        for entry in &mut self.entries {
            entry.waited += 1;
            (entry.spent, entry.progress) = (0, Progress::More);
        }
        self.entries.sort_unstable_by_key(|entry| {
            (Reverse((entry.waited - entry.deadline).max(0)), entry.job)
        });
        let mut frame = Work::new(self.frame_work);
        for only_shares in [true, false] {
            for entry in &mut self.entries {
                let limit = if only_shares { entry.share } else { u32::MAX };
                while entry.progress == Progress::More && entry.spent < limit {
                    if frame.is_spent() || (frame.spent() > 0 && backstop.poll()) {
                        return;
                    }
                    let mut work = Work::new(frame.left().min(limit - entry.spent).min(SLICE));
                    entry.progress = slice(entry.job, &mut work);
                    // A job that wants more but spends nothing must not hold the frame up.
                    let stalled = entry.progress == Progress::More && work.spent() == 0;
                    let spent = if stalled { work.left() } else { work.spent() };
                    frame.spend(spent);
                    (entry.spent, entry.waited) = (entry.spent.saturating_add(spent), 0);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFIG: BudgetConfig = BudgetConfig {
        frame_work: 1000,
        threat_share: 5,
        routes_share: 4,
        influence_share: 1,
        backstop_ms: 30,
    };

    /// The work that each job gets done in one frame, when it has this much waiting.
    fn frame(waiting: [u32; 3]) -> [u32; 3] {
        let mut done = [0; 3];
        Scheduler::new(&CONFIG).run(&mut Backstop::recorded(None), |job, work| {
            let job = job as usize;
            work.spend(work.left().min(waiting[job] - done[job]));
            done[job] += work.spent();
            if done[job] < waiting[job] {
                Progress::More
            } else {
                Progress::Done
            }
        });
        done
    }

    /// The frames, out of 40, in which each job runs when all are endless and overdraw this much.
    fn frames_served(overdraft: u32, backstop: Option<u32>) -> [Vec<i32>; 3] {
        let mut scheduler = Scheduler::new(&CONFIG);
        let mut served = [vec![], vec![], vec![]];
        for frame in 0..40 {
            scheduler.run(&mut Backstop::recorded(backstop), |job, work| {
                work.spend(work.left() + overdraft);
                served[job as usize].push(frame);
                Progress::More
            });
        }
        served
    }

    #[test]
    fn busy_jobs_get_their_shares() {
        assert_eq!(frame([9999; 3]), [500, 400, 100]);
    }

    #[test]
    fn unused_work_goes_to_the_highest_priority_that_wants_it() {
        assert_eq!(frame([100, 9999, 9999]), [100, 800, 100]);
        assert_eq!(frame([9999, 50, 9999]), [850, 50, 100]);
    }

    #[test]
    fn no_job_starves_when_only_one_slice_runs_a_frame() {
        for served in [frames_served(5000, None), frames_served(0, Some(0))] {
            assert_eq!(served.iter().map(Vec::len).sum::<usize>(), 40);
            for (frames, longest_wait) in served.iter().zip([3, 4, 11]) {
                assert!(frames.len() >= 3);
                assert!(
                    frames
                        .windows(2)
                        .all(|pair| pair[1] - pair[0] <= longest_wait)
                );
            }
        }
    }

    #[test]
    fn job_that_makes_no_progress_does_not_hang_the_frame() {
        let mut slices = 0;
        Scheduler::new(&CONFIG).run(&mut Backstop::recorded(None), |_, _| {
            slices += 1;
            Progress::More
        });
        assert_eq!(slices, 3);
    }
}
