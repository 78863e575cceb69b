//! Times the terrain analysis and its queries: `cargo bench --bench terrain -- [MAP…]`.
//!
//! `--versus PROGRAM` runs `PROGRAM MAP` between rounds, and reads its milliseconds from its output.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::Context;
use bwem_rs::{Map, Neutral, NeutralId, Terrain, TilePosition, WalkPosition};
use clap::Parser;

const ROUNDS: usize = 7;

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["causeway", "crossroads"])]
    maps: Vec<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    versus: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    black_box(work());
    began.elapsed().as_secs_f64() * 1000.0
}

/// Two copies each way, for four times the area. `None` when that is more than a map can be.
fn quadrupled(terrain: &Terrain) -> Option<Terrain> {
    fn layer<T: Copy>(cells: &[T], width: u32) -> Vec<T> {
        let wide: Vec<_> = cells
            .chunks(width as usize)
            .flat_map(|row| row.repeat(2))
            .collect();
        wide.repeat(2)
    }
    let Terrain { width, height, .. } = *terrain;
    let copies = |tile: TilePosition| {
        [0, 1, 2, 3].map(|copy| {
            TilePosition::new(
                tile.x + copy % 2 * width as i32,
                tile.y + copy / 2 * height as i32,
            )
        })
    };
    let neutrals = terrain
        .neutrals
        .iter()
        .flat_map(|neutral| copies(neutral.tile).map(|tile| Neutral { tile, ..*neutral }));
    (width.max(height) <= 128).then(|| Terrain {
        width: 2 * width,
        height: 2 * height,
        walkable: layer(&terrain.walkable, 4 * width),
        buildable: layer(&terrain.buildable, width),
        ground_height: layer(&terrain.ground_height, width),
        starts: terrain.starts.iter().copied().flat_map(copies).collect(),
        neutrals: (0..)
            .zip(neutrals)
            .map(|(id, neutral)| Neutral {
                id: NeutralId(id),
                ..neutral
            })
            .collect(),
    })
}

/// Measures between the tops of all areas, which fills the tables that are built on first use.
fn all_distances(map: &Map) -> u32 {
    let tops: Vec<WalkPosition> = map.areas().iter().map(bwem_rs::Area::top).collect();
    let pairs = tops
        .iter()
        .flat_map(|&from| tops.iter().map(move |&to| (from, to)));
    pairs
        .filter_map(|(from, to)| map.ground_distance(from, to))
        .max()
        .unwrap_or(0)
}

fn rival_milliseconds(program: &Path, map: &Path) -> anyhow::Result<f64> {
    let run = || {
        Ok::<_, anyhow::Error>(
            String::from_utf8(Command::new(program).arg(map).output()?.stdout)?
                .trim()
                .parse()?,
        )
    };
    run().with_context(|| format!("{} gave no time for {}", program.display(), map.display()))
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    println!("analysis ms  +tables ms  versus ms  ratio  4× area  distance ns  removal µs  map");
    for file in &args.maps {
        let terrain = Terrain::from(&skitter::lab::maps::load(file)?);
        let large = quadrupled(&terrain);
        let map = Map::new(&terrain)?;
        let blockers = map
            .chokepoints()
            .iter()
            .flat_map(bwem_rs::Chokepoint::blocking_neutrals);
        let doomed = blockers.copied().next().unwrap_or(NeutralId(0));
        // The least of each figure; `min` ignores the NaN of one that is not measured.
        let mut best = [f64::NAN; 6];
        for _ in 0..ROUNDS {
            let round = [
                milliseconds(|| Map::new(&terrain)),
                milliseconds(|| Map::new(&terrain).map(|map| all_distances(&map))),
                args.versus
                    .as_ref()
                    .map_or(Ok(f64::NAN), |program| rival_milliseconds(program, file))?,
                large
                    .as_ref()
                    .map_or(f64::NAN, |large| milliseconds(|| Map::new(large))),
                milliseconds(|| all_distances(&map)) * 1e6 / map.areas().len().pow(2) as f64,
                milliseconds(|| map.without_neutral(doomed)) * 1e3,
            ];
            best = std::array::from_fn(|figure| best[figure].min(round[figure]));
        }
        let [analysis, complete, versus, large, distance, removal] = best;
        println!(
            "{analysis:>11.1}  {complete:>10.1}  {versus:>9.1}  {:>5.2}  {:>6.1}×  {distance:>11.0}  {removal:>10.0}  {}",
            complete / versus,
            large / analysis,
            file.file_name().unwrap_or_default().display(),
        );
    }
    Ok(())
}
