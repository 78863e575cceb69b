//! What intel made of the enemy at one time, as `intel.js` shows it.

use serde::Serialize;

use crate::grid::{Frame, Pixel};
use crate::intel::{Group, Intel};
use crate::playbook::Sign;
use crate::words;
use crate::world::World;

#[derive(PartialEq, Serialize)]
pub struct IntelReport {
    builds: Vec<&'static str>,
    /// By the playbook's names.
    signs: Vec<&'static str>,
    workers: i32,
    soldiers: String,
    seen_army: i32,
    unseen_army: i32,
    /// The first frames at which a ground attack, a flyer and a hidden unit can be at our door.
    attack: Option<Frame>,
    air: Option<Frame>,
    cloak: Option<Frame>,
    marches: Vec<March>,
}

/// A group that is taken to be attacking a base of ours.
#[derive(PartialEq, Serialize)]
struct March {
    force: String,
    from: Pixel,
    to: Pixel,
    arrival: Frame,
}

impl IntelReport {
    pub fn new(intel: &Intel, world: &World) -> Self {
        let others = Sign::ALL.iter().copied().filter(|sign| !sign.is_build());
        let soldiers = (intel.soldiers.iter()).flat_map(|&(kind, n)| (0..n).map(move |_| kind));
        let first_wave = intel.dangers.waves.iter().find(|wave| wave.value > 0);
        let marches = intel.groups.iter().filter_map(|it| March::new(it, world));
        Self {
            builds: intel.builds().map(Sign::words).collect(),
            signs: (others.filter(|&sign| intel.shows(sign)).map(Sign::name)).collect(),
            workers: intel.workers,
            soldiers: words::force(soldiers),
            seen_army: intel.seen_army,
            unseen_army: intel.unseen_army,
            attack: first_wave.map(|wave| world.frame + wave.arrival),
            air: intel.dangers.air,
            cloak: intel.dangers.cloak,
            marches: marches.collect(),
        }
    }
}

impl March {
    fn new(group: &Group, world: &World) -> Option<Self> {
        let base = group.target?;
        Some(Self {
            force: words::force(group.members.iter().copied()),
            from: group.center,
            to: world.bases.all()[base].center,
            arrival: world.frame + group.arrival(base, world.frame)?,
        })
    }
}
