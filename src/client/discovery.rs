//! Whether a game is waiting for a bot. rsbwapi must not be asked to connect before one is: it
//! would never give up, and on Windows it would print, spin and leak address space meanwhile.

pub(super) use platform::look;

pub(super) enum Server {
    Absent,
    Waiting,
}

#[cfg(unix)]
mod platform {
    use std::path::Path;

    use rustix::io::Errno;
    use rustix::process::{Pid, test_kill_process};

    use super::Server;
    use crate::invocation::BadInput;

    const ID_VARIABLE: &str = "RSBWAPI_SERVER_PID";
    /// A process id fits in these bits of a server's id. The arena numbers its games above them.
    const PROCESS_MASK: u32 = (1 << 22) - 1;

    /// Fails if the environment names a server whose process has ended.
    pub fn look() -> anyhow::Result<Server> {
        let Ok(text) = std::env::var(ID_VARIABLE) else {
            // rsbwapi watches the game table properly here.
            return Ok(Server::Waiting);
        };
        let id: u32 = text
            .parse()
            .map_err(|_| BadInput(format!("{ID_VARIABLE} must be a number, and is {text:?}")))?;
        let process = Pid::from_raw((id & PROCESS_MASK) as i32);
        let has_ended = process.is_none_or(|pid| test_kill_process(pid) == Err(Errno::SRCH));
        anyhow::ensure!(!has_ended, "the game in {ID_VARIABLE}={id} is gone");
        Ok(if Path::new(&format!("/tmp/bwapi_socket_{id}")).exists() {
            Server::Waiting
        } else {
            Server::Absent
        })
    }
}

#[cfg(windows)]
mod platform {
    use std::io;

    use bwapi_wrapper::BWAPI_GameTable as GameTable;
    use winapi::shared::minwindef::FALSE;
    use winapi::shared::winerror::{ERROR_FILE_NOT_FOUND, ERROR_SEM_TIMEOUT};
    use winapi::um::handleapi::CloseHandle;
    use winapi::um::memoryapi::{FILE_MAP_WRITE, MapViewOfFile, UnmapViewOfFile};
    use winapi::um::winbase::{OpenFileMappingA, WaitNamedPipeA};

    use super::Server;

    #[expect(clippy::unnecessary_wraps, reason = "the Unix one can fail")]
    pub fn look() -> anyhow::Result<Server> {
        let name = c"Local\\bwapi_shared_memory_game_list";
        // SAFETY: the name ends in NUL, the view has the table's size, and it is not used after
        // it is unmapped.
        unsafe {
            let mapping = OpenFileMappingA(FILE_MAP_WRITE, FALSE, name.as_ptr());
            if mapping.is_null() {
                return Ok(Server::Absent);
            }
            let view = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size_of::<GameTable>());
            let mut server = Server::Absent;
            if let Some(table) = view.cast::<GameTable>().as_mut() {
                server = look_in(table);
                UnmapViewOfFile(view);
            }
            CloseHandle(mapping);
            Ok(server)
        }
    }

    fn look_in(table: &mut GameTable) -> Server {
        let entries = &mut table.gameInstances;
        let Some(first) = entries.iter().position(|entry| {
            entry.serverProcessID != 0 && !entry.isConnected && has_free_pipe(entry.serverProcessID)
        }) else {
            return Server::Absent;
        };
        // A game that was killed leaves its entry, and rsbwapi tries only the first. A game that
        // is alive after all writes this flag again on every frame.
        for stale in &mut entries[..first] {
            stale.isConnected |= stale.serverProcessID != 0;
        }
        Server::Waiting
    }

    /// In doubt it says yes, since a game that is never tried is lost.
    fn has_free_pipe(id: u32) -> bool {
        let name = format!("\\\\.\\pipe\\bwapi_pipe_{id}\0");
        // SAFETY: the name ends in NUL.
        let is_free = unsafe { WaitNamedPipeA(name.as_ptr().cast(), 1) } != FALSE;
        let cause = io::Error::last_os_error().raw_os_error().unwrap_or(0);
        is_free || ![ERROR_FILE_NOT_FOUND, ERROR_SEM_TIMEOUT].contains(&(cause as u32))
    }
}
