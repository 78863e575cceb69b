//! A replay as the page shows it: what each player built, when and where.

use serde::Serialize;

use crate::grid::Pixel;
use crate::lab::review::replay::{Item, Player, Purchase, Replay};
use crate::lab::review::words::type_name;
use crate::world::rules;

#[derive(Serialize)]
pub struct Builds {
    width: i32,
    height: i32,
    resources: Vec<(i32, Pixel)>,
    sides: Vec<Side>,
}

#[derive(Serialize)]
struct Side {
    name: String,
    race: String,
    is_computer: bool,
    start: Option<Pixel>,
    /// The type of the building that it starts with.
    depot: i32,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    frame: i32,
    name: String,
    count: i32,
    /// A building, an upgrade or a research, as opposed to one more unit.
    is_milestone: bool,
    /// A building's type and centre.
    site: Option<(i32, Pixel)>,
}

impl Builds {
    pub fn new(replay: &Replay) -> Self {
        let (header, scenario) = (&replay.header, &replay.scenario);
        let resources = scenario.resources.iter();
        Self {
            width: header.width,
            height: header.height,
            resources: resources.map(|&(kind, at)| (kind as i32, at)).collect(),
            sides: header
                .players
                .iter()
                .map(|it| Side::new(replay, it))
                .collect(),
        }
    }
}

impl Side {
    fn new(replay: &Replay, player: &Player) -> Self {
        let mut starts = replay.scenario.starts.iter();
        Self {
            name: player.name.clone(),
            race: format!("{:?}", player.race),
            is_computer: player.id.is_none(),
            start: starts
                .find(|(slot, _)| *slot == player.slot)
                .map(|&(_, at)| at),
            depot: match player.race {
                rsbwapi::Race::Zerg => rsbwapi::UnitType::Zerg_Hatchery,
                rsbwapi::Race::Terran => rsbwapi::UnitType::Terran_Command_Center,
                rsbwapi::Race::Protoss => rsbwapi::UnitType::Protoss_Nexus,
                _ => rsbwapi::UnitType::Special_Start_Location,
            } as i32,
            steps: replay.build_order(player).iter().map(Step::new).collect(),
        }
    }
}

impl Step {
    fn new(purchase: &Purchase) -> Self {
        let mut step = Self {
            frame: purchase.frame.0,
            name: String::new(),
            count: purchase.count.into(),
            is_milestone: true,
            site: None,
        };
        step.name = match purchase.item {
            Item::Building(kind, tile) => {
                step.site = Some((kind as i32, rules::building_center(kind, tile)));
                type_name(kind)
            }
            Item::Train(kind) | Item::Morph(kind) => {
                step.is_milestone = kind.is_building();
                step.count <<= i32::from(kind.is_two_units_in_one_egg());
                type_name(kind)
            }
            Item::Upgrade(upgrade) => type_name(upgrade),
            Item::Research(tech) => type_name(tech),
        };
        step
    }
}
