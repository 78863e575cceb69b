//! Things over time, as their changes, in the flat lists that `tracks.js` and `grids.js` read.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

/// Rows by key. A key's list holds, for each change, the differences of the frame, of whether the
/// row is present, and of each column.
#[derive(Default)]
pub struct Tracks<const N: usize> {
    by_key: BTreeMap<u32, Track<N>>,
    present: Vec<u32>,
    numbers: usize,
}

struct Track<const N: usize> {
    changed_at: i32,
    is_present: bool,
    row: [i32; N],
    changes: Vec<i32>,
}

impl<const N: usize> Tracks<N> {
    /// Takes all the rows that exist at `frame`, in order of key.
    pub fn sample(&mut self, frame: i32, rows: impl Iterator<Item = (u32, [i32; N])>) {
        let before = std::mem::take(&mut self.present);
        for (key, row) in rows {
            self.set(frame, key, Some(row));
            self.present.push(key);
        }
        for key in before {
            if self.present.binary_search(&key).is_err() {
                self.set(frame, key, None);
            }
        }
    }

    fn set(&mut self, frame: i32, key: u32, row: Option<[i32; N]>) {
        let track = self.by_key.entry(key).or_insert_with(|| Track {
            changed_at: 0,
            is_present: false,
            row: [0; N],
            changes: Vec::new(),
        });
        let (is_present, row) = (row.is_some(), row.unwrap_or(track.row));
        if (is_present, row) != (track.is_present, track.row) {
            let appears = i32::from(is_present) - i32::from(track.is_present);
            track.changes.extend([frame - track.changed_at, appears]);
            let steps = row
                .iter()
                .zip(track.row)
                .map(|(new, old)| new.wrapping_sub(old));
            track.changes.extend(steps);
            (track.changed_at, track.is_present, track.row) = (frame, is_present, row);
            self.numbers += N + 2;
        }
    }

    pub fn numbers(&self) -> usize {
        self.numbers
    }
}

impl<const N: usize> Serialize for Tracks<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.by_key.iter().map(|(key, track)| (key, &track.changes)))
    }
}

/// One byte for each cell. Each change lists pairs of a step to a cell, and its new value.
#[derive(Default, Serialize)]
pub struct GridChanges {
    changes: Vec<(i32, Vec<i32>)>,
    #[serde(skip)]
    cells: Vec<u8>,
    #[serde(skip)]
    numbers: usize,
}

impl GridChanges {
    pub fn sample(&mut self, frame: i32, cells: &[u8]) {
        if self.cells == cells {
            return;
        }
        self.cells.resize(cells.len(), 0);
        let (mut pairs, mut previous) = (Vec::new(), 0);
        for (index, (old, &new)) in (0..).zip(self.cells.iter_mut().zip(cells)) {
            if *old != new {
                pairs.extend([index - previous, new.into()]);
                (previous, *old) = (index, new);
            }
        }
        self.numbers += pairs.len();
        self.changes.push((frame, pairs));
    }

    pub fn numbers(&self) -> usize {
        self.numbers
    }
}
