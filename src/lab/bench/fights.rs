//! `skitter bench fights`: the fight forecast, against how the fights in game records really went.

use std::path::PathBuf;

use serde::Serialize;

use crate::combat::{Forecast, Simulation};
use crate::grid::{Frame, Pixel};
use crate::invocation::{BadInput, Invocation, Report};
use crate::lab::rerun;
use crate::world::{Flags, Layer, Side, Unit, UnitId, World, rules};

/// A fight is followed for this many frames, and no other begins near it meanwhile.
const FIGHT_FRAMES: i32 = 240;
/// Whatever is armed and this many pixels from the first blow takes part.
const FIGHT_RADIUS: i32 = 400;
/// Each side is worth at least this much in a fight that counts.
const SMALLEST_SIDE: i32 = 200;
/// A fight was fought out, and not run from, if one side lost this many percent of its value.
const FOUGHT_OUT: i32 = 50;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game records (.skr)
    #[arg(required = true)]
    records: Vec<PathBuf>,
}

/// Losses are shares of a side's value, and errors are the forecast less the truth.
#[derive(Debug, Serialize)]
struct Results {
    skirmishes: usize,
    /// Those that were fought out. The other figures are of these.
    fights: usize,
    /// The share in which the forecast named the side that lost the larger share.
    right_winner: f64,
    own_loss_error: f64,
    enemy_loss_error: f64,
    own_loss_bias: f64,
    enemy_loss_bias: f64,
}

struct Fight {
    place: Pixel,
    start: Frame,
    fighters: Vec<Unit>,
    dead: Vec<UnitId>,
    forecast: Forecast,
}

impl Fight {
    fn begin(place: Pixel, world: &World) -> Option<Self> {
        let known = world
            .enemies
            .located()
            .filter(|enemy| enemy.visible || enemy.is_entrenched());
        let is_armed = |unit: &&Unit| {
            let shoots = |layer| rules::attack(unit.kind, layer, world.upgrades_of(unit)).is_some();
            let is_colony =
                unit.kind.is_building() && (shoots(Layer::Ground) || shoots(Layer::Air));
            unit.is_completed() && (rules::is_soldier(unit.kind) || is_colony)
        };
        let all = world.own.iter().chain(known.map(|enemy| &enemy.unit));
        let near = all.filter(|unit| unit.position.distance(place) <= FIGHT_RADIUS);
        let fighters: Vec<Unit> = near.filter(is_armed).copied().collect();
        let mut simulation = Simulation::default();
        for unit in &fighters {
            simulation.add(unit, world);
        }
        let forecast = simulation.run(FIGHT_FRAMES);
        (forecast.own_value.min(forecast.enemy_value) >= SMALLEST_SIDE).then_some(Self {
            place,
            start: world.frame,
            fighters,
            dead: Vec::new(),
            forecast,
        })
    }

    /// What really happened, valued as the forecast is. Enemies out of sight count as last seen.
    fn outcome(&self, world: &World) -> Forecast {
        let mut outcome = Forecast {
            own_loss: 0,
            enemy_loss: 0,
            ..self.forecast
        };
        for unit in &self.fighters {
            let mut alone = Simulation::default();
            alone.add(unit, world);
            let worth = alone.run(0);
            let value = worth.own_value + worth.enemy_value;
            let now = world
                .own_unit(unit.id)
                .or_else(|| world.enemies.get(unit.id).map(|enemy| &enemy.unit));
            let wound = now.map_or(0, |now| (unit.health() - now.health()).max(0));
            let loss = if self.dead.contains(&unit.id) {
                value
            } else {
                value * wound / (2 * unit.health()).max(1)
            };
            match unit.side {
                Side::Own => outcome.own_loss += loss,
                Side::Enemy | Side::Neutral => outcome.enemy_loss += loss,
            }
        }
        outcome
    }
}

fn shares(result: &Forecast) -> [f64; 2] {
    [
        (result.own_loss, result.own_value),
        (result.enemy_loss, result.enemy_value),
    ]
    .map(|(loss, value)| f64::from(loss) / f64::from(value))
}

/// The forecast and the outcome of each clash in one game.
fn clashes(
    path: &std::path::Path,
    invocation: &Invocation,
) -> Result<Vec<[Forecast; 2]>, BadInput> {
    let (record, _) = rerun::open(path, invocation)?;
    let mut world = World::new(record.setup.clone());
    let (mut open, mut done): (Vec<Fight>, _) = (Vec::new(), Vec::new());
    let mut playback = record.play();
    while let Some(moment) = playback.advance() {
        world.update(&moment.observation);
        for fight in &mut open {
            fight.dead.extend(world.deaths.iter().map(|unit| unit.id));
        }
        let over = open.extract_if(.., |fight| world.frame - fight.start >= FIGHT_FRAMES);
        done.extend(over.map(|fight| [fight.forecast, fight.outcome(&world)]));
        let is_first_blow = |unit: &&Unit| {
            unit.side == Side::Own
                && unit.is(Flags::STARTING_ATTACK)
                && rules::is_soldier(unit.kind)
                && open
                    .iter()
                    .all(|fight| fight.place.distance(unit.position) > 2 * FIGHT_RADIUS)
        };
        let blow = world.own.iter().find(is_first_blow);
        open.extend(blow.and_then(|unit| Fight::begin(unit.position, &world)));
    }
    Ok(done)
}

pub fn run(args: &Args, invocation: &Invocation) -> anyhow::Result<Report> {
    let mut fights = Vec::new();
    for path in &args.records {
        fights.extend(
            clashes(path, invocation)?
                .iter()
                .map(|pair| pair.each_ref().map(shares)),
        );
    }
    let skirmishes = fights.len();
    fights.retain(|[_, real]| real[0].max(real[1]) * 100.0 >= f64::from(FOUGHT_OUT));
    anyhow::ensure!(
        !fights.is_empty(),
        "the records hold no fight that was fought out"
    );
    let mean = |of: &dyn Fn(&[[f64; 2]; 2]) -> f64| {
        fights.iter().map(of).sum::<f64>() / fights.len() as f64
    };
    let results = Results {
        skirmishes,
        fights: fights.len(),
        right_winner: mean(&|[told, real]| f64::from((told[0] < told[1]) == (real[0] < real[1]))),
        own_loss_error: mean(&|[told, real]| (told[0] - real[0]).abs()),
        enemy_loss_error: mean(&|[told, real]| (told[1] - real[1]).abs()),
        own_loss_bias: mean(&|[told, real]| told[0] - real[0]),
        enemy_loss_bias: mean(&|[told, real]| told[1] - real[1]),
    };
    let text = format!(
        "{} of {skirmishes} clashes were fought out. The forecast named the winner of {:.0}%.\n\
         Our losses were off by {:.0}% of our force (bias {:+.0}%), and the enemy's by {:.0}% of its own (bias {:+.0}%).",
        results.fights,
        100.0 * results.right_winner,
        100.0 * results.own_loss_error,
        100.0 * results.own_loss_bias,
        100.0 * results.enemy_loss_error,
        100.0 * results.enemy_loss_bias,
    );
    Report::new(&results, text)
}
