//! Grids: whole ones as runs, and changing ones as the cells that changed.

use serde::{Deserialize, Serialize};

use super::bytes::{Input, put, put_slice};
use super::{RecordError, Result};
use crate::grid::{BitGrid, Tile};
use crate::record::Heat;

const MAX_HEAT_LAYERS: usize = 32;
const MAX_HEAT_CELLS: usize = 256 * 256;
const OFF_THE_MAP: RecordError = RecordError::Damaged("a cell is off the map");

/// Cells row by row, as pairs of a value and how often it repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs(Vec<(u16, u32)>);

impl Runs {
    /// The number of runs.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The cells, and then zeros without end.
    pub fn cells(&self) -> impl Iterator<Item = u16> {
        let runs = self.0.iter();
        runs.flat_map(|&(value, count)| std::iter::repeat_n(value, count as usize))
            .chain(std::iter::repeat(0))
    }

    pub fn of_bits<const SIZE: i32>(grid: &BitGrid<SIZE>) -> Self {
        let rows = 0..grid.height();
        rows.flat_map(|y| (0..grid.width()).map(move |x| u16::from(grid.get([x, y].into()))))
            .collect()
    }
}

impl FromIterator<u16> for Runs {
    fn from_iter<I: IntoIterator<Item = u16>>(cells: I) -> Self {
        let mut runs: Vec<(u16, u32)> = Vec::new();
        cells.into_iter().for_each(|cell| match runs.last_mut() {
            Some((value, count)) if *value == cell => *count += 1,
            _ => runs.push((cell, 1)),
        });
        Self(runs)
    }
}

/// Writes how far each flipped tile is from the one before, then a zero, and updates `known`.
pub fn write_flips(out: &mut Vec<u8>, known: &mut BitGrid<32>, now: &BitGrid<32>) {
    if known.width() == now.width() && known.words() != now.words() {
        let (width, words_per_row) = (now.width() as usize, now.words_per_row());
        let mut passed = 0;
        for (index, (old, &new)) in known.words_mut().iter_mut().zip(now.words()).enumerate() {
            let mut flipped = std::mem::replace(old, new) ^ new;
            while flipped != 0 {
                let x = index % words_per_row * 64 + flipped.trailing_zeros() as usize;
                let next = index / words_per_row * width + x + 1;
                put(out, (next - passed) as u32);
                passed = next;
                flipped &= flipped - 1;
            }
        }
    }
    out.push(0);
}

pub fn read_flips(input: &mut Input, grid: &mut BitGrid<32>) -> Result<()> {
    let (width, cells) = (grid.width(), grid.width() * grid.height());
    read_places(input, cells as usize, |_, cell| {
        let tile = Tile::new(cell as i32 % width, cell as i32 / width);
        grid.set(tile, !grid.get(tile));
        Ok(())
    })
}

/// For each layer that changed: its number from 1, name, size and changed cells. Then a zero.
pub fn write_heat(out: &mut Vec<u8>, known: &mut Vec<Heat>, now: &[Heat]) {
    known.resize_with(now.len().min(MAX_HEAT_LAYERS), Heat::default);
    for (number, (old, new)) in (1..).zip(known.iter_mut().zip(now)) {
        if old == new {
            continue;
        }
        put(out, number);
        put_slice(out, new.name.as_bytes());
        put(out, new.levels.len() as u32);
        old.name.clone_from(&new.name);
        old.levels.resize(new.levels.len(), 0);
        let mut passed = 0;
        for (next, (old, &new)) in (1..).zip(old.levels.iter_mut().zip(&new.levels)) {
            if *old != new {
                put(out, next - passed);
                out.push(new.wrapping_sub(*old));
                (passed, *old) = (next, new);
            }
        }
        out.push(0);
    }
    out.push(0);
}

pub fn read_heat(input: &mut Input, layers: &mut Vec<Heat>) -> Result<()> {
    while let number @ 1.. = input.count()? as usize {
        let name = String::from_utf8_lossy(input.slice()?).into_owned();
        let cells = input.number()? as usize;
        if number > MAX_HEAT_LAYERS || cells > MAX_HEAT_CELLS {
            return Err(RecordError::TooLarge("32 influence layers of 256×256"));
        }
        layers.resize_with(layers.len().max(number), Heat::default);
        let layer = &mut layers[number - 1];
        layer.name = name;
        layer.levels.resize(cells, 0);
        read_places(input, cells, |input, cell| {
            layer.levels[cell] = layer.levels[cell].wrapping_add(input.byte()?);
            Ok(())
        })?;
    }
    Ok(())
}

fn read_places(
    input: &mut Input,
    cells: usize,
    mut visit: impl FnMut(&mut Input, usize) -> Result<()>,
) -> Result<()> {
    let mut passed: usize = 0;
    while let step @ 1.. = input.count()? {
        passed = passed.saturating_add(step as usize);
        if passed > cells {
            return Err(OFF_THE_MAP);
        }
        visit(input, passed - 1)?;
    }
    Ok(())
}
