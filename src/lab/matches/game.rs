//! Plays one game: starts the processes, watches them, and collects the evidence.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::accounts::Replays;
use super::folder::{OPPONENT, REPLAY};
use super::launcher::{Launcher, Lobby, Player};
use super::outcome::{Ending, Evidence, GameResult};
use super::plan::{Fixture, Plan};
use super::processes::{Group, Process, logged};
use super::roster::{OUR_NAME, Program, file_name};
use super::truths::Figures;
use crate::summary::GameSummary;

const SUMMARY: &str = "bot.json";
const POLL: Duration = Duration::from_millis(20);
const HEAD_START: Duration = Duration::from_secs(2);
/// How long a process gets to save its files and exit once the game is over.
const GRACE: Duration = Duration::from_secs(20);
/// A game is over well within this many frames of a player's leaving.
const SLACK_FRAMES: i32 = 240;

#[derive(Debug, thiserror::Error)]
#[error("the game was cancelled")]
pub struct Cancelled;

pub struct Game<'a> {
    pub plan: &'a Plan,
    pub fixture: Fixture,
    /// Absolute, and already prepared.
    pub folder: &'a Path,
    pub cancel: &'a AtomicBool,
    pub on_frame: &'a dyn Fn(i32),
}

struct Table {
    ours: Launcher,
    bot: Process,
    theirs: Launcher,
    client: Option<Process>,
    /// `None` until the game starts.
    frame: Option<i32>,
}

impl Game<'_> {
    /// An error means that no game took place, so there is nothing to count.
    pub fn play(&self) -> anyhow::Result<GameResult> {
        let started = Instant::now();
        let group = Group::new()?;
        let mut table = self.seat(&group)?;
        let ending = self.watch(&mut table)?;
        let evidence = self.close(&mut table, ending)?;
        let (outcome, detail) = evidence.judge(self.plan.limit());
        Ok(GameResult {
            opponent: self.plan.opponent(self.fixture).name.clone(),
            game: self.fixture.round,
            side: self.fixture.side,
            map: file_name(self.plan.map(self.fixture)),
            outcome,
            detail,
            frames: evidence.frames,
            seconds: started.elapsed().as_secs_f64(),
            opponent_purchases: evidence.opponent_purchases,
            opponent_claims_win: evidence.theirs.is_some_and(|it| it.won),
            summary: evidence.summary,
            folder: self.folder.to_owned(),
            figures: Figures::Awaited,
        })
    }

    fn seat(&self, group: &Group) -> anyhow::Result<Table> {
        let lobby = Lobby {
            roster: &self.plan.roster,
            group,
            map: self.plan.map(self.fixture),
            // Not in the game's folder: a socket's path holds only 107 bytes.
            socket: format!("/tmp/skitter_match_{}", group.id()).into(),
        };
        group.remove_afterwards(&lobby.socket)?;
        let us = Player {
            name: OUR_NAME,
            race: "zerg",
            folder: self.folder,
            module: None,
        };
        let ours = self.launch(&lobby, &us)?;
        let opponent = self.plan.opponent(self.fixture);
        let them = Player {
            name: &opponent.name,
            race: opponent.race,
            folder: &self.folder.join(OPPONENT),
            module: match &opponent.program {
                Program::Module(module) => Some(module),
                Program::Client { .. } => None,
            },
        };
        let theirs = self.launch(&lobby, &them)?;
        let client = match &opponent.program {
            Program::Module(_) => None,
            Program::Client { path, args } => {
                let mut command = logged(path, them.folder, "client.log")?;
                let server = theirs.process.id().to_string();
                Some(group.spawn(command.args(args).env("RSBWAPI_SERVER_PID", server))?)
            }
        };
        // Ours joins once the bot has connected, and gives up on a lobby that is made but not yet listening.
        self.wait(HEAD_START, || lobby.socket.exists())?;
        self.pause()?;
        let bot = self.start_bot(group, &ours)?;
        Ok(Table {
            ours,
            bot,
            theirs,
            client,
            frame: None,
        })
    }

    fn launch(&self, lobby: &Lobby, player: &Player) -> anyhow::Result<Launcher> {
        let mut launcher = Launcher::start(lobby, player)?;
        if player.module.is_none() {
            self.wait(self.plan.roster.stall_limit, || {
                launcher.awaits_client() || launcher.process.has_exited()
            })?;
            if !launcher.awaits_client() {
                return Err(failed_start(&mut launcher, "opened no socket for a client"));
            }
        }
        Ok(launcher)
    }

    fn start_bot(&self, group: &Group, launcher: &Launcher) -> anyhow::Result<Process> {
        let contender = self.plan.contender(self.fixture.side);
        let mut command = logged(&contender.exe, self.folder, "bot.log")?;
        command
            .arg0("skitter")
            .args(["play", "--once", "--json", "--max-frames"])
            .arg(self.plan.limit().0.to_string())
            .args(contender.overrides.iter().flat_map(|set| ["--set", set]))
            .env("RSBWAPI_SERVER_PID", launcher.process.id().to_string())
            .env(
                "RUST_LOG",
                std::env::var_os("RUST_LOG").unwrap_or("info".into()),
            )
            .stdout(File::create(self.folder.join(SUMMARY))?);
        group.spawn(&mut command)
    }

    fn watch(&self, table: &mut Table) -> anyhow::Result<Ending> {
        let roster = &self.plan.roster;
        let started = Instant::now();
        let mut last_progress = started;
        let mut alone_since = None;
        loop {
            // Exits are noted before the frame is read, so a short game is not taken for none.
            let we_left = table.bot.has_exited() || table.ours.process.has_exited();
            let they_left = table.theirs.process.has_exited();
            let client_left = table.client.as_mut().is_some_and(Process::has_exited);
            if let Some(frame) = table.ours.frame().filter(|&now| table.frame != Some(now)) {
                table.frame = Some(frame);
                last_progress = Instant::now();
                (self.on_frame)(frame);
            }
            let stalled = last_progress.elapsed() > roster.stall_limit;
            if we_left {
                return Ok(Ending::Exit);
            }
            if they_left {
                alone_since = alone_since.or(table.frame);
            }
            match table.frame {
                None if table.client.is_some()
                    && (client_left || stalled)
                    && table.theirs.awaits_client() =>
                {
                    return Ok(Ending::NoShow);
                }
                None if stalled && table.ours.awaits_client() => return Ok(Ending::Stall),
                None if they_left => {
                    // It may have quit on frame 0, just before our launcher shows that frame.
                    let ours = &table.ours;
                    let begun = || ours.frame().is_some() || ours.replay().is_some();
                    if !self.wait(self.grace(), begun)? {
                        return Err(failed_start(&mut table.theirs, "did not join the game"));
                    }
                    table.frame = Some(0);
                }
                None if stalled => {
                    let cause = "did not join the game (does it wait for a client, module or not?)";
                    return Err(failed_start(&mut table.theirs, cause));
                }
                Some(frame)
                    if let Some(since) = alone_since
                        && frame > since + SLACK_FRAMES =>
                {
                    return Ok(Ending::OpponentGone(since));
                }
                Some(frame) if frame > self.plan.limit().0 + SLACK_FRAMES => {
                    return Ok(Ending::FrameLimit);
                }
                Some(_) if stalled => return Ok(Ending::Stall),
                Some(_) if started.elapsed() > roster.time_limit => return Ok(Ending::TimeLimit),
                Some(_) if client_left && !they_left => self.drop_leaderless(&mut table.theirs)?,
                _ => {}
            }
            self.pause()?;
        }
    }

    /// A launcher whose client has gone plays on with nobody at the controls, unless the client
    /// went because the game is over.
    fn drop_leaderless(&self, launcher: &mut Launcher) -> Result<(), Cancelled> {
        if !self.wait(Duration::from_secs(1), || launcher.replay().is_some())? {
            launcher.process.stop();
        }
        Ok(())
    }

    fn close(&self, table: &mut Table, ending: Ending) -> anyhow::Result<Evidence> {
        let Table {
            ours, bot, theirs, ..
        } = table;
        if ending == Ending::Exit {
            // A launcher whose bot has died would play on to a loss, so it is not waited for.
            self.wait(self.grace(), || {
                bot.has_exited() && (ours.process.has_exited() || self.summary().is_none())
            })?;
            // A launcher's death closes the bot's socket a moment before it can be seen.
            self.wait(POLL * 5, || ours.process.has_exited())?;
        }
        let started = table.frame.is_some() || ours.replay().is_some();
        if !started && ours.process.failure().is_some() {
            return Err(failed_start(ours, "did not start the game"));
        }
        // With ours gone, the bot prints its summary and their launcher wins and saves a replay.
        ours.process.stop();
        if started {
            self.wait(self.grace(), || {
                (bot.has_exited() || ending == Ending::Stall) && theirs.process.has_exited()
            })?;
        }
        bot.stop();
        theirs.process.stop();
        let mut client_failure = None;
        if let Some(client) = &mut table.client {
            self.wait(self.grace().min(Duration::from_secs(2)), || {
                !started || client.has_exited()
            })?;
            client_failure = client.failure();
        }

        let replays = Replays::collect(ours, theirs, &self.folder.join(REPLAY))?;
        let summary = self.summary();
        let reported = summary.as_ref().map(|summary| summary.frames);
        let frames = reported.max(table.frame).unwrap_or(0);
        // Their launcher may have been quick enough to lose the game without its client.
        let deserted = theirs
            .frame()
            .is_some_and(|last| last + SLACK_FRAMES < frames);
        Ok(Evidence {
            ending,
            frames,
            summary,
            bot_failure: bot.failure(),
            launcher_failure: ours.process.failure(),
            opponent_failure: client_failure.or_else(|| theirs.process.failure()),
            ours: replays.ours,
            theirs: replays.theirs.filter(|_| !deserted),
            opponent_purchases: replays.opponent_purchases,
            opponent_resigned: replays.opponent_resigned,
        })
    }

    fn summary(&self) -> Option<GameSummary> {
        let text = fs::read(self.folder.join(SUMMARY)).ok()?;
        let json: serde_json::Value = serde_json::from_slice(&text).ok()?;
        // Every key has a default, so an error report would pass for a summary.
        json.get("frames")?;
        let mut summary: GameSummary = serde_json::from_value(json).ok()?;
        summary.record = summary.record.map(|record| self.folder.join(record));
        Some(summary)
    }

    fn grace(&self) -> Duration {
        GRACE.min(self.plan.roster.stall_limit)
    }

    /// Whether `done` came true within `limit`.
    fn wait(&self, limit: Duration, mut done: impl FnMut() -> bool) -> Result<bool, Cancelled> {
        let started = Instant::now();
        while !done() {
            if started.elapsed() > limit {
                return Ok(false);
            }
            self.pause()?;
        }
        Ok(true)
    }

    fn pause(&self) -> Result<(), Cancelled> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Cancelled);
        }
        std::thread::sleep(POLL);
        Ok(())
    }
}

fn failed_start(launcher: &mut Launcher, cause: &str) -> anyhow::Error {
    let status = launcher.process.status();
    let status = status.map_or_else(String::new, |status| format!(" and ended with {status}"));
    let log = launcher.log();
    anyhow!("the launcher {cause}{status}; see {}", log.display())
}
