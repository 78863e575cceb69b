//! Which cells can reach which.

use crate::grid::{BitGrid, Walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region(u32);

/// The connected parts of a grid, found by joining the runs of free cells in neighbouring rows.
/// With no corner cutting, cells that touch only at a corner are not connected.
#[derive(Clone, Debug, Default)]
pub struct Regions {
    /// Each run's first column and the column after its last, row by row.
    edges: Vec<u16>,
    /// The first run of each row, and then the number of runs.
    first_runs: Vec<u32>,
    /// For each run, an earlier run of its region or itself; in the end, the region's first run.
    links: Vec<u32>,
}

impl Regions {
    /// Returns the number of runs.
    pub fn label(&mut self, free: &BitGrid<8>) -> usize {
        self.find_runs(free);
        let (runs, _) = self.edges.as_chunks::<2>();
        let links = &mut self.links;
        links.clear();
        links.extend(0..runs.len() as u32);
        for rows in self.first_runs.windows(3) {
            let [mut above, split, end] = [0, 1, 2].map(|row| rows[row] as usize);
            let mut below = split;
            while above < split && below < end {
                let (upper, lower) = (runs[above], runs[below]);
                if upper[0] < lower[1] && lower[0] < upper[1] {
                    if links[below] as usize == below {
                        links[below] = links[above];
                    } else if links[below] != links[above] {
                        join(links, above, below);
                    }
                }
                above += usize::from(upper[1] <= lower[1]);
                below += usize::from(lower[1] <= upper[1]);
            }
        }
        for run in 0..links.len() {
            links[run] = links[links[run] as usize];
        }
        links.len()
    }

    fn find_runs(&mut self, free: &BitGrid<8>) {
        self.edges.clear();
        self.first_runs.clear();
        for row in free.words().chunks_exact(free.words_per_row().max(1)) {
            self.first_runs.push(self.edges.len() as u32 / 2);
            let mut carry = 0;
            for (index, &word) in row.iter().enumerate() {
                let mut changes = word ^ (word << 1 | carry);
                while changes != 0 {
                    self.edges
                        .push(index as u16 * 64 + changes.trailing_zeros() as u16);
                    changes &= changes - 1;
                }
                carry = word >> 63;
            }
            if carry != 0 {
                self.edges.push(row.len() as u16 * 64);
            }
        }
        self.first_runs.push(self.edges.len() as u32 / 2);
    }

    /// `None` for a cell that is blocked or off the grid.
    pub fn of(&self, cell: Walk) -> Option<Region> {
        let row = usize::try_from(cell.y).ok()?;
        let (first, end) = (*self.first_runs.get(row)?, *self.first_runs.get(row + 1)?);
        let edges = &self.edges[2 * first as usize..2 * end as usize];
        let passed = edges.partition_point(|&edge| i32::from(edge) <= cell.x);
        (passed % 2 == 1).then(|| Region(self.links[first as usize + passed / 2]))
    }

    /// In cells.
    pub fn size(&self, region: Region) -> u32 {
        let runs = self.edges.as_chunks::<2>().0.iter().zip(&self.links);
        runs.map(|([first, end], &link)| u32::from(end - first) * u32::from(link == region.0))
            .sum()
    }

    /// Sets the region's cells, in a grid of the labelled size, and clears the rest.
    pub fn paint(&self, region: Region, grid: &mut BitGrid<8>) {
        let across = grid.words_per_row();
        grid.words_mut().fill(0);
        let rows = grid.words_mut().chunks_exact_mut(across);
        for (row, runs) in rows.zip(self.first_runs.windows(2)) {
            for run in
                (runs[0] as usize..runs[1] as usize).filter(|&run| self.links[run] == region.0)
            {
                let (first, last) = (
                    usize::from(self.edges[2 * run]),
                    usize::from(self.edges[2 * run + 1]) - 1,
                );
                let before = row[first / 64];
                row[first / 64..=last / 64].fill(u64::MAX);
                row[first / 64] = before | u64::MAX << (first % 64);
                row[last / 64] &= u64::MAX >> (63 - last % 64);
            }
        }
    }
}

#[inline]
fn join(links: &mut [u32], one: usize, other: usize) {
    let mut root = |mut run: usize| {
        while links[run] as usize != run {
            links[run] = links[links[run] as usize];
            run = links[run] as usize;
        }
        run
    };
    let (one, other) = (root(one), root(other));
    links[one.max(other)] = one.min(other) as u32;
}
