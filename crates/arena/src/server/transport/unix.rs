//! POSIX shared memory and a socket. The shared game table is never touched.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bwapi_wrapper::BWAPI_GameData as GameData;

use super::{FRAME_READY, TURN_DONE};

/// An id holds the process id in its low bits and a count above them. The top bit is set, so that
/// it is never a real server's, which is a process id.
const PROCESS_BITS: u32 = 22;
const IDS_A_PROCESS: u32 = 1 << (31 - PROCESS_BITS);
static OPENED: AtomicU32 = AtomicU32::new(0);

/// The names under which a client finds the server. Dropping them removes them.
struct Names {
    memory: CString,
    socket: String,
}

impl Drop for Names {
    fn drop(&mut self) {
        // SAFETY: the name is a NUL-terminated string.
        unsafe { libc::shm_unlink(self.memory.as_ptr()) };
        let _ = std::fs::remove_file(&self.socket);
    }
}

enum Link {
    Waiting {
        listener: UnixListener,
        _names: Names,
    },
    Connected(UnixStream),
}

pub struct Transport {
    id: u32,
    memory: NonNull<GameData>,
    link: Link,
}

// SAFETY: the mapping belongs to this value alone within the process, whichever thread has it.
unsafe impl Send for Transport {}

impl Transport {
    pub fn open() -> io::Result<Self> {
        // A killed process that had the same id may have left its names behind.
        for _ in 0..IDS_A_PROCESS {
            let count = OPENED.fetch_add(1, Ordering::Relaxed) % IDS_A_PROCESS;
            match Self::open_as(1 << 31 | count << PROCESS_BITS | std::process::id()) {
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::AlreadyExists | ErrorKind::AddrInUse
                    ) => {}
                opened => return opened,
            }
        }
        Err(io::Error::other(
            "every server id of this process is in use",
        ))
    }

    pub fn reopen(self) -> io::Result<Self> {
        let id = self.id;
        drop(self);
        Self::open_as(id)
    }

    fn open_as(id: u32) -> io::Result<Self> {
        let name = CString::new(format!("/bwapi_shared_memory_{id}"))?;
        // SAFETY: the name is a NUL-terminated string.
        let descriptor = unsafe {
            libc::shm_open(
                name.as_ptr(),
                libc::O_RDWR | libc::O_CREAT | libc::O_EXCL,
                0o600,
            )
        };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor was just opened, and nothing else owns it.
        let file = unsafe { File::from_raw_fd(descriptor) };
        let names = Names {
            memory: name,
            socket: format!("/tmp/bwapi_socket_{id}"),
        };
        file.set_len(size_of::<GameData>() as u64)?;
        let listener = UnixListener::bind(&names.socket)?;
        listener.set_nonblocking(true)?;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: this maps a file of the right size at an address of the system's choosing.
        let address = unsafe {
            libc::mmap(
                ptr::null_mut(),
                size_of::<GameData>(),
                access,
                libc::MAP_SHARED,
                file.as_raw_fd(),
                0,
            )
        };
        let memory = NonNull::new(address.cast())
            .filter(|_| address != libc::MAP_FAILED)
            .ok_or_else(io::Error::last_os_error)?;
        Ok(Self {
            id,
            memory,
            link: Link::Waiting {
                listener,
                _names: names,
            },
        })
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn data(&mut self) -> &mut GameData {
        // SAFETY: the mapping lives as long as `self`, zeroes are a valid `GameData`, and the
        // client has its turn only inside `exchange`, which also borrows `self`.
        unsafe { self.memory.as_mut() }
    }

    /// Takes a client that is waiting, if there is one.
    pub fn try_accept(&mut self) -> io::Result<bool> {
        if let Link::Waiting { listener, .. } = &self.link {
            match listener.accept() {
                Ok((stream, _)) => {
                    stream.set_nonblocking(false)?;
                    // A client maps the memory before it connects, so the names can go now.
                    self.link = Link::Connected(stream);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// Gives the client its turn and waits for it to end, or fails with `TimedOut`.
    pub fn exchange(&mut self, patience: Duration) -> io::Result<()> {
        let Link::Connected(stream) = &mut self.link else {
            return Err(ErrorKind::NotConnected.into());
        };
        stream.set_read_timeout(Some(patience))?;
        stream.write_all(&[FRAME_READY])?;
        let mut answer = [0];
        while answer != [TURN_DONE] {
            match stream.read_exact(&mut answer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    return Err(ErrorKind::TimedOut.into());
                }
                result => result?,
            }
        }
        Ok(())
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        // SAFETY: this is the mapping made in `open_as`, and no borrow of it outlives `self`.
        unsafe { libc::munmap(self.memory.as_ptr().cast(), size_of::<GameData>()) };
    }
}
