//! Chooses the file that a new record overwrites.
//!
//! A ladder copies `write` over `read` and never deletes anything, so the names are a fixed set, and
//! the only way to free space is to write an empty file under a name that `read` holds.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::format::{Outcome, Preamble};

const SLOTS: u32 = 40;
const TOTAL_BYTES: u64 = 30_000_000;
pub const MAX_RECORD_BYTES: u64 = 10_000_000;
/// The latest wins count as losses do, so that there are some to compare with.
const WINS_KEPT: usize = 3;

pub struct Slot {
    pub path: PathBuf,
    pub serial: u32,
}

struct Occupant {
    path: PathBuf,
    bytes: u64,
    serial: u32,
    is_wanted: bool,
}

/// Finds a name, and room for a record of the largest size. Wins go first, oldest first.
pub fn claim(data_dir: &Path) -> io::Result<Slot> {
    fs::create_dir_all(data_dir.join("write"))?;
    let (mut free, mut taken): (Vec<_>, Vec<_>) = (0..SLOTS)
        .map(|number| occupant(data_dir, &format!("skitter-{number:02}.skr")))
        .partition(|slot| slot.bytes == 0);
    taken.sort_by_key(|slot| slot.serial);
    let serial = taken.last().map_or(0, |slot| slot.serial).saturating_add(1);
    let wins = taken.iter_mut().rev();
    for win in wins
        .filter(|slot| !slot.is_wanted && slot.serial > 0)
        .take(WINS_KEPT)
    {
        win.is_wanted = true;
    }
    taken.sort_by_key(|slot| slot.is_wanted);

    let mut bytes: u64 = taken.iter().map(|slot| slot.bytes).sum();
    for victim in taken {
        if !free.is_empty() && bytes + MAX_RECORD_BYTES <= TOTAL_BYTES {
            break;
        }
        File::create(&victim.path)?;
        bytes -= victim.bytes;
        free.push(victim);
    }
    Ok(Slot {
        path: free.swap_remove(0).path,
        serial,
    })
}

/// What is in `write` hides what is in `read`, since it is about to replace it.
fn occupant(data_dir: &Path, name: &str) -> Occupant {
    let path = data_dir.join("write").join(name);
    let file = File::open(&path).or_else(|_| File::open(data_dir.join("read").join(name)));
    let (mut bytes, mut start) = (0, [0; Preamble::BYTES]);
    let mut preamble = None;
    if let Ok(mut file) = file {
        bytes = file.metadata().map_or(0, |metadata| metadata.len());
        if file.read_exact(&mut start).is_ok() {
            preamble = Preamble::parse(&start).ok();
        }
    }
    Occupant {
        path,
        bytes,
        serial: preamble.map_or(0, |preamble| preamble.serial),
        is_wanted: preamble.is_some_and(|preamble| preamble.outcome != Outcome::Won),
    }
}
