//! Counts what a player bought in a replay: the proof that an opponent played.

use std::path::Path;

use anyhow::{Context, ensure};

const HEADER_BYTES: usize = 633;
const PLAYERS_AT: usize = 161;
const PLAYER_BYTES: usize = 36;
const SEGMENT_BYTES: usize = 8192;

/// Orders to build, train or morph given by the player called `name`.
pub fn count(replay: &Path, name: &str) -> anyhow::Result<usize> {
    let bytes = std::fs::read(replay)?;
    let rest = &mut bytes.as_slice();
    ensure!(section(rest, 4)? == b"reRS", "not a 1.16.1 replay");
    let header = section(rest, HEADER_BYTES)?;
    let player = header[PLAYERS_AT..]
        .chunks_exact(PLAYER_BYTES)
        .take(8)
        .find(|player| player[11..].split(|&byte| byte == 0).next() == Some(name.as_bytes()))
        .context("no such player")?[4];
    let size = number(&mut section(rest, 4)?.as_slice())?;
    let commands = section(rest, size)?;
    let frames = &mut commands.as_slice();
    let mut purchases = 0;
    while !frames.is_empty() {
        let size = take(frames, 5)?[4];
        let mut block = take(frames, size.into())?;
        while let [owner, kind, data @ ..] = block {
            purchases += usize::from(*owner == player && matches!(kind, 12 | 31 | 35 | 53));
            let size = match kind {
                9..=11 => 1 + 2 * usize::from(*data.first().unwrap_or(&0)),
                12 => 7,
                20 => 9,
                21 => 10,
                13 | 19 | 31 | 32 | 35 | 41 | 53 => 2,
                14 | 18 | 47 | 88 => 4,
                26 | 30 | 33 | 34 | 37 | 38 | 40 | 43..=45 | 48 | 50 | 87 => 1,
                24 | 25 | 27 | 28 | 39 | 42 | 46 | 49 | 51 | 52 | 54 | 90 => 0,
                92 => 81,
                _ => break,
            };
            block = data.get(size..).unwrap_or_default();
        }
    }
    Ok(purchases)
}

fn take<'a>(bytes: &mut &'a [u8], size: usize) -> anyhow::Result<&'a [u8]> {
    bytes.split_off(..size).context("the replay is cut off")
}

fn number(bytes: &mut &[u8]) -> anyhow::Result<usize> {
    Ok(u32::from_le_bytes(take(bytes, 4)?.try_into()?) as usize)
}

fn section(bytes: &mut &[u8], size: usize) -> anyhow::Result<Vec<u8>> {
    let _checksum = number(bytes)?;
    let mut section = Vec::new();
    for _ in 0..number(bytes)? {
        let stored = number(bytes)?;
        let segment = take(bytes, stored)?;
        if stored == SEGMENT_BYTES.min(size.saturating_sub(section.len())) {
            section.extend(segment);
        } else {
            section.extend(explode::explode(segment)?);
        }
    }
    ensure!(section.len() == size, "a section has the wrong size");
    Ok(section)
}
