//! Rows that last from tick to tick, such as units, stored as what a prediction got wrong.
//!
//! Each row has its own track of bytes. An idle unit then costs nothing, and the steps of a walking
//! one lie side by side, where the compressor finds the rhythm of its animation.

use super::bytes::{Input, put, put_signed, put_slice};
use super::{RecordError, Result};

/// The game has at most 1,700 units, and each may have a stamp of every reach.
const MAX_ROWS: usize = 8192;

// A code below `CHANGE` corrects only the position, by up to `NUDGE` pixels each way.
const NUDGE: i32 = 7;
const NUDGES: i32 = 2 * NUDGE + 1;
/// Then a mask of columns, and a correction for each. It also makes an absent row appear.
const CHANGE: u8 = 225;
const GONE: u8 = 226;
/// Then the number of ticks that go as predicted. The codes above it are waits of 1, 2, 3 and so on.
const WAIT: u8 = 227;

/// What the next tick should hold. Columns 0 and 1 are a position, which keeps its velocity; those
/// in the mask `TIMERS` count down to 0; the others stay.
#[derive(Clone, Debug)]
struct Forecast<const N: usize, const TIMERS: u32> {
    next: [i32; N],
    /// `None` while the row is absent.
    position: Option<[i32; 2]>,
}

impl<const N: usize, const TIMERS: u32> Forecast<N, TIMERS> {
    const ABSENT: Self = Self {
        next: [0; N],
        position: None,
    };

    #[inline]
    fn learn(&mut self, row: &[i32; N]) {
        let before = self.position.unwrap_or([row[0], row[1]]);
        self.position = Some([row[0], row[1]]);
        self.next = std::array::from_fn(|column| match row[column] {
            value if column < 2 => value.wrapping_add(value.wrapping_sub(before[column])),
            value if TIMERS >> column & 1 == 1 => value - i32::from(value > 0),
            value => value,
        });
    }
}

#[derive(Debug, Default)]
pub struct TableWriter<const N: usize, const TIMERS: u32> {
    /// In order of key.
    tracks: Vec<TrackWriter<N, TIMERS>>,
    tick: u32,
}

#[derive(Debug)]
struct TrackWriter<const N: usize, const TIMERS: u32> {
    key: u32,
    forecast: Forecast<N, TIMERS>,
    /// The first tick that `bytes` does not account for.
    written: u32,
    bytes: Vec<u8>,
}

impl<const N: usize, const TIMERS: u32> TableWriter<N, TIMERS> {
    /// Takes one tick's rows, in order of key. A row out of order is left out.
    pub fn push(&mut self, rows: impl Iterator<Item = (u32, [i32; N])>) {
        let mut index: usize = 0;
        for (key, row) in rows {
            if index > 0 && self.tracks[index - 1].key >= key {
                continue;
            }
            while let Some(track) = self.tracks.get_mut(index).filter(|track| track.key < key) {
                track.absent(self.tick);
                index += 1;
            }
            if self.tracks.get(index).is_none_or(|track| track.key != key) {
                self.tracks.insert(index, TrackWriter::new(key));
            }
            self.tracks[index].present(self.tick, &row);
            index += 1;
        }
        for track in &mut self.tracks[index..] {
            track.absent(self.tick);
        }
        self.tick += 1;
    }

    /// Writes the ticks since the last call.
    pub fn drain(&mut self, out: &mut Vec<u8>) {
        let mut previous = 0;
        for track in self.tracks.iter_mut().filter(|track| track.written > 0) {
            put(out, track.key - previous);
            put_slice(out, &track.bytes);
            previous = track.key;
            track.bytes.clear();
            track.written = 0;
        }
        self.tracks
            .retain(|track| track.forecast.position.is_some());
        self.tick = 0;
    }
}

impl<const N: usize, const TIMERS: u32> TrackWriter<N, TIMERS> {
    fn new(key: u32) -> Self {
        Self {
            key,
            forecast: Forecast::ABSENT,
            written: 0,
            bytes: Vec::new(),
        }
    }

    #[inline]
    fn present(&mut self, tick: u32, row: &[i32; N]) {
        let errors: [i32; N] =
            std::array::from_fn(|column| row[column].wrapping_sub(self.forecast.next[column]));
        let rest = errors[2..].iter().fold(0, |any, error| any | error);
        let is_small = |error| (-NUDGE..=NUDGE).contains(error);
        if rest != 0 || self.forecast.position.is_none() || !errors[..2].iter().all(is_small) {
            self.change(tick, &errors);
        } else if errors[0] | errors[1] != 0 {
            self.code(
                tick,
                ((errors[0] + NUDGE) * NUDGES + errors[1] + NUDGE) as u8,
            );
        }
        self.forecast.learn(row);
    }

    fn change(&mut self, tick: u32, errors: &[i32; N]) {
        self.code(tick, CHANGE);
        let wrong = (0..N).fold(0, |mask, at| mask | u32::from(errors[at] != 0) << at);
        put(&mut self.bytes, wrong);
        for &error in errors.iter().filter(|&&error| error != 0) {
            put_signed(&mut self.bytes, error);
        }
    }

    fn absent(&mut self, tick: u32) {
        if self.forecast.position.is_some() {
            self.code(tick, GONE);
            self.forecast = Forecast::ABSENT;
        }
    }

    #[inline]
    fn code(&mut self, tick: u32, code: u8) {
        let wait = tick - self.written;
        if wait > u32::from(u8::MAX - WAIT) {
            self.bytes.push(WAIT);
            put(&mut self.bytes, wait);
        } else if wait > 0 {
            self.bytes.push(WAIT + wait as u8);
        }
        self.bytes.push(code);
        self.written = tick + 1;
    }
}

#[derive(Debug, Default)]
pub struct TableReader<const N: usize, const TIMERS: u32> {
    tracks: Vec<TrackReader<N, TIMERS>>,
}

#[derive(Debug)]
struct TrackReader<const N: usize, const TIMERS: u32> {
    key: u32,
    forecast: Forecast<N, TIMERS>,
    wait: u32,
    input: Input,
}

impl<const N: usize, const TIMERS: u32> TableReader<N, TIMERS> {
    /// Takes what one `drain` wrote.
    pub fn load(&mut self, section: &mut Input) -> Result<()> {
        self.tracks
            .retain(|track| track.forecast.position.is_some());
        let mut key: u32 = 0;
        while !section.is_empty() {
            key = key.saturating_add(section.number()?);
            let index = self.tracks.partition_point(|track| track.key < key);
            let known = self.tracks.get(index).filter(|track| track.key == key);
            let track = TrackReader {
                key,
                forecast: known.map_or(Forecast::ABSENT, |track| track.forecast.clone()),
                wait: 0,
                input: Input::new(section.slice()?.to_vec()),
            };
            if known.is_some() {
                self.tracks[index] = track;
            } else if self.tracks.len() < MAX_ROWS {
                self.tracks.insert(index, track);
            } else {
                return Err(RecordError::TooLarge("8,192 units or threats at once"));
            }
        }
        Ok(())
    }

    /// Replaces `items` with the next tick's rows.
    pub fn next<T>(
        &mut self,
        items: &mut Vec<T>,
        item: impl Fn(u32, &[i32; N]) -> Result<T>,
    ) -> Result<()> {
        items.clear();
        for track in &mut self.tracks {
            if let Some(row) = track.next()? {
                track.forecast.learn(&row);
                items.push(item(track.key, &row)?);
            }
        }
        Ok(())
    }
}

impl<const N: usize, const TIMERS: u32> TrackReader<N, TIMERS> {
    fn next(&mut self) -> Result<Option<[i32; N]>> {
        let mut row = self.forecast.next;
        if self.wait == 0 && !self.input.is_empty() {
            match self.input.byte()? {
                GONE => self.forecast = Forecast::ABSENT,
                WAIT => self.wait = self.input.number()?,
                code if code > WAIT => self.wait = u32::from(code - WAIT),
                CHANGE => {
                    let wrong = self.input.number()?;
                    for column in (0..32).filter(|column| wrong >> column & 1 == 1) {
                        let error = self.input.signed()?;
                        // A later build may have more columns.
                        if let Some(value) = row.get_mut(column) {
                            *value = value.wrapping_add(error);
                        }
                    }
                    return Ok(Some(row));
                }
                code => {
                    row[0] = row[0].wrapping_add(i32::from(code) / NUDGES - NUDGE);
                    row[1] = row[1].wrapping_add(i32::from(code) % NUDGES - NUDGE);
                }
            }
        }
        self.wait = self.wait.saturating_sub(1);
        Ok(self.forecast.position.map(|_| row))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::record::tests::seeded;

    fn read<const N: usize>(
        reader: &mut TableReader<N, 4>,
        bytes: Vec<u8>,
        ticks: usize,
    ) -> Vec<Vec<(u32, [i32; N])>> {
        reader.load(&mut Input::new(bytes)).unwrap();
        let mut all = vec![Vec::new(); ticks];
        for rows in &mut all {
            reader.next(rows, |key, row| Ok((key, *row))).unwrap();
        }
        all
    }

    #[test]
    fn any_rows_read_back_exactly() {
        let value = || prop_oneof![4 => 0..2, 2 => -9..9, 1 => any::<i32>()];
        let tick = btree_map(0..4_u32, [value(), value(), value(), value()], 0..4);
        let held = (tick, prop_oneof![Just(1), 1..40_usize]);
        proptest!(seeded(200), |(blocks in vec(vec(held, 1..12), 1..4))| {
            let mut writer = TableWriter::<4, 4>::default();
            let mut reader = TableReader::default();
            for block in blocks {
                let ticks: Vec<Vec<_>> = block
                    .into_iter()
                    .flat_map(|(rows, times)| vec![rows.into_iter().collect(); times])
                    .collect();
                for rows in &ticks {
                    writer.push(rows.iter().copied());
                }
                let mut bytes = Vec::new();
                writer.drain(&mut bytes);
                prop_assert_eq!(read(&mut reader, bytes, ticks.len()), ticks);
            }
        });
    }

    #[test]
    fn missing_column_reads_as_zero_and_an_unknown_one_is_skipped() {
        let mut writer = TableWriter::<4, 4>::default();
        writer.push([(7, [1, 2, 3, 4])].into_iter());
        writer.push([(7, [2, 2, 2, 900])].into_iter());
        let mut bytes = Vec::new();
        writer.drain(&mut bytes);
        let newer = read(&mut TableReader::default(), bytes.clone(), 2);
        assert_eq!(newer[1], [(7, [2, 2, 2, 900, 0])]);
        let older = read(&mut TableReader::default(), bytes, 2);
        assert_eq!(older[1], [(7, [2, 2, 2])]);
    }
}
