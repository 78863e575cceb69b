//! BWAPI in and out. No other module holds an rsbwapi handle.

mod clock;
mod issue;
mod observe;
mod quiet;
mod session;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use rsbwapi::client::Client;
use session::Session;

use crate::invocation::{Invocation, Report};
use crate::summary::GameSummary;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Args {
    /// Exit after one match, or when the game is gone
    #[arg(long)]
    pub once: bool,
    /// Leave a match that lasts this many frames
    #[arg(long, value_name = "N")]
    pub max_frames: Option<u32>,
}

/// Plays matches until told to stop; with `--once`, reports on the one it played.
pub fn run(args: &Args, invocation: &Invocation) -> anyhow::Result<Report> {
    let _quiet = quiet::StdoutToStderr::new()?;
    log_panics();
    loop {
        // rsbwapi panics on a stale entry in the game table.
        let Ok(mut client) = catch_unwind(Client::default) else {
            anyhow::ensure!(!args.once, "the game went away before a match began");
            std::thread::sleep(Duration::from_secs(1));
            continue;
        };
        loop {
            let (summary, connected) = play_match(&mut client, args, invocation);
            match summary {
                Some(summary) if args.once => return Report::new(&summary, describe(&summary)),
                Some(summary) => log::info!("{}", describe(&summary)),
                None => anyhow::ensure!(!args.once, "the game went away before a match began"),
            }
            if !connected {
                break;
            }
        }
    }
}

/// Waits for a match and plays it with fresh state. Also says whether the game is still there.
fn play_match(
    client: &mut Client,
    args: &Args,
    invocation: &Invocation,
) -> (Option<GameSummary>, bool) {
    let mut session = Session::new(invocation.config.clone(), args.max_frames);
    let mut connected = true;
    while connected && !session.is_over() {
        // rsbwapi panics when the pipe closes.
        connected = catch_unwind(AssertUnwindSafe(|| client.update(&mut session))).is_ok();
        session.end_turn();
    }
    (session.finish(), connected)
}

fn describe(summary: &GameSummary) -> String {
    let result = match (summary.finished, summary.won) {
        (false, _) => "Lost the connection",
        (true, true) => "Won",
        (true, false) => "Lost",
    };
    let GameSummary {
        opponent,
        map,
        frames,
        runbys,
        ..
    } = summary;
    format!(
        "{result} against {opponent} on {map} after {frames} frames, with {} runbys",
        runbys.len()
    )
}

/// Sends panics to the log, ever more rarely, so that one on every frame cannot flood it.
fn log_panics() {
    use std::sync::atomic::{AtomicU32, Ordering};
    static COUNT: AtomicU32 = AtomicU32::new(0);
    std::panic::set_hook(Box::new(|panic| {
        if panic
            .payload_as_str()
            .is_some_and(|message| message.starts_with("Pipe closed"))
        {
            log::info!("the game closed the connection");
            return;
        }
        let count = COUNT.fetch_add(1, Ordering::Relaxed) + 1;
        if count <= 16 || count.is_power_of_two() {
            log::error!("{}", panic.to_string().replace('\n', " "));
        }
    }));
}
