//! A file mapping, a named pipe, and an entry in BWAPI's game table.
//!
//! A client takes the table's first entry that is not connected, so only one server may wait at a
//! time: arenas queue on a mutex, and give way to a real StarCraft.

use std::ffi::CString;
use std::io::{self, ErrorKind};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bwapi_wrapper::{
    BWAPI_GameData as GameData, BWAPI_GameInstance as GameInstance, BWAPI_GameTable as GameTable,
};
use winapi::shared::minwindef::{BOOL, DWORD, FALSE, TRUE};
use winapi::shared::winerror::{ERROR_IO_PENDING, ERROR_PIPE_CONNECTED};
use winapi::um::fileapi::{ReadFile, WriteFile};
use winapi::um::handleapi::INVALID_HANDLE_VALUE;
use winapi::um::ioapiset::{CancelIoEx, GetOverlappedResult};
use winapi::um::memoryapi::{FILE_MAP_WRITE, MapViewOfFile, UnmapViewOfFile};
use winapi::um::minwinbase::OVERLAPPED;
use winapi::um::namedpipeapi::ConnectNamedPipe;
use winapi::um::synchapi::{CreateEventA, CreateMutexA, ReleaseMutex, WaitForSingleObject};
use winapi::um::sysinfoapi::GetTickCount;
use winapi::um::winbase::{
    CreateFileMappingA, CreateNamedPipeA, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX,
    PIPE_READMODE_MESSAGE, PIPE_REJECT_REMOTE_CLIENTS, PIPE_TYPE_MESSAGE, WAIT_ABANDONED,
    WAIT_OBJECT_0,
};
use winapi::um::winnt::{HANDLE, PAGE_READWRITE};

use super::{FRAME_READY, TURN_DONE};

/// Set in an arena's id, and in no process id.
const ARENA_BIT: u32 = 1 << 31;
const PROCESS_BITS: u32 = 22;
const QUEUE_PATIENCE_MS: DWORD = 120_000;
const PIPE_BUFFER_BYTES: DWORD = 4096;
static OPENED: AtomicU32 = AtomicU32::new(0);

/// Takes the result of a call that has just made a handle.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle.cast()) })
}

fn raw(handle: &OwnedHandle) -> HANDLE {
    handle.as_raw_handle().cast()
}

/// Named shared memory that holds a `T`, for which zeroes are valid.
struct Mapping<T> {
    view: NonNull<T>,
    _handle: OwnedHandle,
}

impl<T> Mapping<T> {
    fn open(name: &str) -> io::Result<Self> {
        let (name, size) = (CString::new(name)?, size_of::<T>());
        // SAFETY: the name is a NUL-terminated string, and the security attributes may be null.
        let handle = owned(unsafe {
            CreateFileMappingA(
                INVALID_HANDLE_VALUE,
                ptr::null_mut(),
                PAGE_READWRITE,
                0,
                size as DWORD,
                name.as_ptr(),
            )
        })?;
        // SAFETY: the handle is a file mapping; the call fails if it is smaller than `size`.
        let view = unsafe { MapViewOfFile(raw(&handle), FILE_MAP_WRITE, 0, 0, size) };
        Ok(Self {
            view: NonNull::new(view.cast()).ok_or_else(io::Error::last_os_error)?,
            _handle: handle,
        })
    }

    fn get(&mut self) -> &mut T {
        // SAFETY: the view lives as long as `self`, and processes take turns to write to it.
        unsafe { self.view.as_mut() }
    }
}

impl<T> Drop for Mapping<T> {
    fn drop(&mut self) {
        // SAFETY: this is the view made in `open`, and no borrow of it outlives `self`.
        unsafe { UnmapViewOfFile(self.view.as_ptr().cast()) };
    }
}

/// The right to be the one arena that waits for a client. It belongs to the thread that took it.
struct Turn(OwnedHandle);

impl Turn {
    fn take() -> io::Result<Self> {
        // SAFETY: the name is a NUL-terminated string, and the security attributes may be null.
        let mutex = owned(unsafe {
            CreateMutexA(
                ptr::null_mut(),
                FALSE,
                c"Local\\skitter_arena_waiting".as_ptr(),
            )
        })?;
        // SAFETY: the handle is open.
        match unsafe { WaitForSingleObject(raw(&mutex), QUEUE_PATIENCE_MS) } {
            WAIT_OBJECT_0 | WAIT_ABANDONED => Ok(Self(mutex)),
            _ => Err(io::Error::other(
                "another arena is still waiting for its bot",
            )),
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { ReleaseMutex(raw(&self.0)) };
    }
}

pub struct Transport {
    id: u32,
    memory: Mapping<GameData>,
    table: Mapping<GameTable>,
    entry: usize,
    pipe: OwnedHandle,
    done: OwnedHandle,
    /// Held until a client connects.
    turn: Option<Turn>,
}

// SAFETY: the views and handles belong to this value alone, whichever thread has it.
unsafe impl Send for Transport {}

impl Transport {
    pub fn open() -> io::Result<Self> {
        let turn = Turn::take()?;
        let mut table = Mapping::<GameTable>::open("Local\\bwapi_shared_memory_game_list")?;
        let entries = &mut table.get().gameInstances;
        for waiting in entries
            .iter_mut()
            .filter(|entry| entry.serverProcessID != 0 && !entry.isConnected)
        {
            if waiting.serverProcessID & ARENA_BIT == 0 {
                return Err(io::Error::other(
                    "StarCraft is waiting for a bot, and would be given this one; close it first",
                ));
            }
            // No living arena waits without the turn.
            waiting.serverProcessID = 0;
        }
        let entry = entries
            .iter()
            .position(|entry| entry.serverProcessID == 0)
            .ok_or_else(|| io::Error::other("BWAPI's game table is full"))?;

        let count = OPENED.fetch_add(1, Ordering::Relaxed);
        let id = ARENA_BIT | count << PROCESS_BITS | std::process::id();
        let memory = Mapping::open(&format!("Local\\bwapi_shared_memory_{id}"))?;
        let name = CString::new(format!("\\\\.\\pipe\\bwapi_pipe_{id}"))?;
        let (access, mode) = (
            PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED,
            PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE | PIPE_REJECT_REMOTE_CLIENTS,
        );
        // SAFETY: the name is a NUL-terminated string, and the security attributes may be null.
        let pipe = owned(unsafe {
            CreateNamedPipeA(
                name.as_ptr(),
                access,
                mode,
                1,
                PIPE_BUFFER_BYTES,
                PIPE_BUFFER_BYTES,
                0,
                ptr::null_mut(),
            )
        })?;
        // SAFETY: an event needs neither attributes nor a name.
        let done = owned(unsafe { CreateEventA(ptr::null_mut(), TRUE, FALSE, ptr::null()) })?;
        let mut transport = Self {
            id,
            memory,
            table,
            entry,
            pipe,
            done,
            turn: Some(turn),
        };
        transport.list(id, false);
        Ok(transport)
    }

    /// The id changes, since a client finds the server through the table.
    pub fn reopen(self) -> io::Result<Self> {
        drop(self);
        Self::open()
    }

    fn list(&mut self, id: u32, connected: bool) {
        // SAFETY: the call has no preconditions.
        let now = unsafe { GetTickCount() };
        self.table.get().gameInstances[self.entry] = GameInstance {
            serverProcessID: id,
            isConnected: connected,
            lastKeepAliveTime: now,
        };
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn data(&mut self) -> &mut GameData {
        self.memory.get()
    }

    /// Takes a client that is waiting, if there is one.
    pub fn try_accept(&mut self) -> io::Result<bool> {
        if self.turn.is_some() {
            // SAFETY: `finish` passes an open pipe and a structure that outlives the operation.
            match self.finish(Duration::ZERO, |pipe, state| unsafe {
                ConnectNamedPipe(pipe, state)
            }) {
                Err(error) if error.kind() == ErrorKind::TimedOut => return Ok(false),
                Err(error) if error.raw_os_error() != Some(ERROR_PIPE_CONNECTED as i32) => {
                    return Err(error);
                }
                _ => {}
            }
            self.list(self.id, true);
            self.turn = None;
        }
        Ok(true)
    }

    /// Gives the client its turn and waits for it to end, or fails with `TimedOut`.
    pub fn exchange(&mut self, patience: Duration) -> io::Result<()> {
        self.list(self.id, true);
        let mut byte = FRAME_READY;
        // SAFETY: `finish` returns only when the operation is over, so the byte outlives it.
        self.finish(patience, |pipe, state| unsafe {
            WriteFile(pipe, (&raw const byte).cast(), 1, ptr::null_mut(), state)
        })?;
        while byte != TURN_DONE {
            // SAFETY: as above.
            self.finish(patience, |pipe, state| unsafe {
                ReadFile(pipe, (&raw mut byte).cast(), 1, ptr::null_mut(), state)
            })?;
        }
        Ok(())
    }

    /// Starts an operation on the pipe, and returns when it has ended or been cancelled.
    fn finish(
        &self,
        patience: Duration,
        start: impl FnOnce(HANDLE, *mut OVERLAPPED) -> BOOL,
    ) -> io::Result<()> {
        let pipe = raw(&self.pipe);
        let mut state = OVERLAPPED {
            hEvent: raw(&self.done),
            ..OVERLAPPED::default()
        };
        if start(pipe, &raw mut state) != FALSE {
            return Ok(());
        }
        let error = io::Error::last_os_error();
        if error.raw_os_error() != Some(ERROR_IO_PENDING as i32) {
            return Err(error);
        }
        let mut bytes = 0;
        // SAFETY: the handles are open, and the last call waits until the system is done with `state`.
        let (late, succeeded) = unsafe {
            let late = WaitForSingleObject(
                state.hEvent,
                patience.as_millis().min(DWORD::MAX.into()) as DWORD,
            ) != WAIT_OBJECT_0;
            if late {
                CancelIoEx(pipe, &raw mut state);
            }
            (
                late,
                GetOverlappedResult(pipe, &raw mut state, &raw mut bytes, TRUE) != FALSE,
            )
        };
        match (succeeded, late) {
            (true, _) => Ok(()),
            (false, true) => Err(ErrorKind::TimedOut.into()),
            (false, false) => Err(io::Error::last_os_error()),
        }
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        self.list(0, false);
    }
}
