//! One connection to a game, which lasts for any number of matches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use rsbwapi::AiModule;
use rsbwapi::client::Client;

use super::discovery::{self, Server};
use super::memory::SharedMemory;
use super::panics;

const POLL_PERIOD: Duration = Duration::from_millis(50);
const RETRY_PERIOD: Duration = Duration::from_secs(1);
const HINT_AFTER: Duration = Duration::from_secs(10);
const HINT: &str = "still waiting for StarCraft. Start it with the BWAPI 4.4.0 injector. BWAPI takes \
    a bot only before a match begins, and if the game runs as administrator, Skitter must too";

pub(super) struct Connection {
    /// Declared first, so that it is dropped before the memory that it reads.
    client: Client,
    memory: SharedMemory,
}

/// The side of a connection that takes turns with the game.
pub(super) struct Link<'a>(&'a mut Client);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Done,
    /// rsbwapi choked on an event and left the rest of the turn undone.
    Panicked,
    Closed,
}

impl Connection {
    /// Waits for a game for as long as one may come.
    pub(super) fn open() -> anyhow::Result<Self> {
        let _hint = hint_unless_dropped();
        loop {
            match discovery::look()? {
                Server::Absent => thread::sleep(POLL_PERIOD),
                // rsbwapi panics if the game goes away during the handshake.
                Server::Waiting => match catch_unwind(Client::default) {
                    Ok(client) => {
                        // SAFETY: `split` lends the client out only along with the memory.
                        let memory = unsafe { SharedMemory::adopt(client.get_game()) };
                        return Ok(Self { client, memory });
                    }
                    Err(_) => thread::sleep(RETRY_PERIOD),
                },
            }
        }
    }

    pub(super) fn split(&mut self) -> (Link<'_>, &SharedMemory) {
        (Link(&mut self.client), &self.memory)
    }
}

impl Link<'_> {
    /// Ends the last turn, waits for the next, and gives `module` its events.
    pub(super) fn take_turn(&mut self, module: &mut impl AiModule) -> Turn {
        match catch_unwind(AssertUnwindSafe(|| self.0.update(module))) {
            Ok(()) => Turn::Done,
            Err(panic) if panics::is_closed_pipe(&*panic) => Turn::Closed,
            Err(_) => Turn::Panicked,
        }
    }
}

/// On a thread of its own, since the handshake blocks for as long as the game is in a match.
fn hint_unless_dropped() -> Sender<()> {
    let (sender, receiver) = mpsc::channel();
    drop(thread::Builder::new().spawn(move || {
        if receiver.recv_timeout(HINT_AFTER) == Err(RecvTimeoutError::Timeout) {
            log::warn!("{HINT}");
        }
    }));
    sender
}
