//! Keeps rsbwapi's connection messages off standard output, which belongs to the result.

use std::io::{self, Write};

/// While it lives, whatever is printed goes to standard error.
pub(super) struct StdoutToStderr(platform::Saved);

impl StdoutToStderr {
    pub(super) fn new() -> io::Result<Self> {
        platform::redirect().map(Self)
    }
}

impl Drop for StdoutToStderr {
    fn drop(&mut self) {
        if let Err(error) = io::stdout()
            .flush()
            .and_then(|()| platform::restore(&self.0))
        {
            log::error!("could not restore standard output: {error}");
        }
    }
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};

    pub(super) type Saved = OwnedFd;

    pub(super) fn redirect() -> io::Result<Saved> {
        let saved = io::stdout().as_fd().try_clone_to_owned()?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(saved)
    }

    pub(super) fn restore(saved: &Saved) -> io::Result<()> {
        Ok(rustix::stdio::dup2_stdout(saved)?)
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::os::windows::io::{AsRawHandle, RawHandle};

    use winapi::um::processenv::SetStdHandle;
    use winapi::um::winbase::STD_OUTPUT_HANDLE;

    pub(super) type Saved = RawHandle;

    pub(super) fn redirect() -> io::Result<Saved> {
        let saved = io::stdout().as_raw_handle();
        restore(&io::stderr().as_raw_handle())?;
        Ok(saved)
    }

    pub(super) fn restore(saved: &Saved) -> io::Result<()> {
        // SAFETY: the call only stores the handle.
        if unsafe { SetStdHandle(STD_OUTPUT_HANDLE, saved.cast()) } == 0 {
            Err(io::Error::last_os_error())
        } else {
            Ok(())
        }
    }
}
