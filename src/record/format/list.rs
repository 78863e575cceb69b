//! Rows that belong to one frame, such as commands, each stored as its change from the row before.

use super::bytes::{Input, put, put_signed};
use super::{RecordError, Result};

/// BWAPI takes no more commands than this in a frame.
const MAX_ROWS: u32 = 20_000;

/// A row starts with a mask of the columns that differ, so columns can be added at the end.
#[derive(Debug)]
pub struct List<const N: usize> {
    previous: [i32; N],
}

impl<const N: usize> Default for List<N> {
    fn default() -> Self {
        Self { previous: [0; N] }
    }
}

impl<const N: usize> List<N> {
    pub fn write(&mut self, out: &mut Vec<u8>, rows: impl ExactSizeIterator<Item = [i32; N]>) {
        let rows = rows.take(MAX_ROWS as usize);
        put(out, rows.len() as u32);
        for row in rows {
            let differs = |column: &usize| row[*column] != self.previous[*column];
            put(out, (0..N).filter(differs).map(|column| 1 << column).sum());
            for column in (0..N).filter(differs) {
                put_signed(out, row[column].wrapping_sub(self.previous[column]));
            }
            self.previous = row;
        }
    }

    /// Replaces `items` with the next frame's rows.
    pub fn read<T>(
        &mut self,
        input: &mut Input,
        items: &mut Vec<T>,
        item: impl Fn(&[i32; N]) -> Result<T>,
    ) -> Result<()> {
        let count = input.count()?;
        if count > MAX_ROWS {
            return Err(RecordError::TooLarge(
                "20,000 commands or events in a frame",
            ));
        }
        items.clear();
        for _ in 0..count {
            let differs = input.number()?;
            for column in (0..32).filter(|column| differs >> column & 1 == 1) {
                let change = input.signed()?;
                if let Some(value) = self.previous.get_mut(column) {
                    *value = value.wrapping_add(change);
                }
            }
            items.push(item(&self.previous)?);
        }
        Ok(())
    }
}
