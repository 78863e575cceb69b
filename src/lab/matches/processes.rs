//! The processes of one game, and what they leave in `/tmp` and `/dev/shm`.

use std::fs::{self, File};
use std::io::Write;
use std::mem::offset_of;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::Context;
use bwapi_wrapper::{BWAPI_GameInstance, BWAPI_GameTable};

use super::outcome::Failure;

/// Collects paths until its input closes, then removes them and kills its process group.
const JANITOR: &str =
    r#"while read -r path; do set -- "$@" "$path"; done; rm -f -- "$@"; kill -s KILL 0"#;

/// Where every launcher on the machine announces itself.
const GAME_TABLE: &str = "/dev/shm/bwapi_shared_memory_game_list";

/// A process group that cannot outlive us. Its leader is a shell that cleans up when our end of a
/// pipe closes, which also happens when we are killed outright. Drop the members first.
pub struct Group {
    janitor: Child,
}

impl Group {
    pub fn new() -> anyhow::Result<Self> {
        let janitor = Command::new("/bin/sh")
            .args(["-c", JANITOR])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("starting /bin/sh")?;
        Ok(Self { janitor })
    }

    pub fn id(&self) -> u32 {
        self.janitor.id()
    }

    pub fn remove_afterwards(&self, path: &Path) -> anyhow::Result<()> {
        let mut pipe = self.janitor.stdin.as_ref().context("the group has ended")?;
        Ok(writeln!(pipe, "{}", path.display())?)
    }

    pub fn spawn(&self, command: &mut Command) -> anyhow::Result<Process> {
        let child = command
            .stdin(Stdio::null())
            .process_group(self.id() as i32)
            .spawn()
            .with_context(|| format!("starting {}", command.get_program().display()))?;
        Ok(Process {
            child,
            stopped: false,
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the pipe.
        if let Err(error) = self.janitor.wait() {
            log::warn!("cleaning up after a game: {error}");
        }
        remove_abandoned_game_table();
    }
}

/// A launcher removes the table when it exits, but not when it is killed.
fn remove_abandoned_game_table() {
    let Ok(table) = fs::read(GAME_TABLE) else {
        return;
    };
    let mut launchers = table
        .chunks_exact(size_of::<BWAPI_GameInstance>())
        .filter_map(|entry| entry[offset_of!(BWAPI_GameInstance, serverProcessID)..].first_chunk())
        .map(|&id| PathBuf::from(format!("/proc/{}", u32::from_ne_bytes(id))));
    if table.len() == size_of::<BWAPI_GameTable>() && !launchers.any(|process| process.exists()) {
        // Another game may have got there first.
        fs::remove_file(GAME_TABLE).ok();
    }
}

/// Killed when dropped.
pub struct Process {
    child: Child,
    stopped: bool,
}

impl Process {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub fn has_exited(&mut self) -> bool {
        self.status().is_some()
    }

    pub fn stop(&mut self) {
        if !self.has_exited() {
            self.stopped = true;
            if let Err(error) = self.child.kill().and_then(|()| self.child.wait()) {
                log::warn!("stopping process {}: {error}", self.id());
            }
        }
    }

    /// Being stopped by us is no failure, and a broken pipe is the failure of its other end.
    pub fn failure(&mut self) -> Option<Failure> {
        let status = self.status()?;
        let blameless = status.success() || self.stopped || status.signal() == Some(libc::SIGPIPE);
        (!blameless).then(|| Failure {
            status: status.to_string(),
            by_signal: status.signal().is_some(),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Runs `program` in `folder` with both outputs in the file `log` there.
pub fn logged(program: &Path, folder: &Path, log: &str) -> anyhow::Result<Command> {
    let path = folder.join(log);
    let log = File::create(&path).with_context(|| path.display().to_string())?;
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .stdout(log.try_clone()?)
        .stderr(log);
    Ok(command)
}
