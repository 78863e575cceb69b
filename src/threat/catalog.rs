//! The cache of profiles and templates.

use std::sync::Arc;

use rsbwapi::WeaponType;
use rustc_hash::FxHashMap;

use super::posture::Posture;
use super::template::Template;
use super::{Field, Stamp, plane, profile};
use crate::config::ThreatConfig;
use crate::world::{World, rules};

/// A stamp of a source in walk cell (0, 0), with its cells.
#[derive(Debug)]
pub struct Coat {
    pub stamp: Stamp,
    pub template: Arc<Template>,
}

#[derive(Debug)]
pub struct Profile {
    /// Those of one field are next to each other.
    pub coats: Vec<Coat>,
    /// How many pixels the widest coat extends from its origin on either axis.
    pub extent: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProfileId(u32);

#[derive(Debug, Default)]
pub struct Catalog {
    /// Never shrinks, since a profile that an upgrade has outdated may still be painted.
    profiles: Vec<Profile>,
    /// Gives equal stamps the same profile, so that an upgrade repaints only those it changes.
    by_stamps: FxHashMap<Vec<Stamp>, ProfileId>,
    /// Valid for `upgrades`. `None` for a source with no weapon and no detection.
    by_posture: FxHashMap<Posture, Option<ProfileId>>,
    /// Keyed by a stamp with only its geometry left, and by whether it moves.
    templates: FxHashMap<(Stamp, bool), Arc<Template>>,
    /// The enemy's levels in all, and our reference units' armour.
    upgrades: (i32, [i32; 2]),
    /// Of the planes that the templates are for.
    stride: usize,
    work: u32,
}

impl Catalog {
    /// For a map this many walk cells wide.
    pub fn new(width: i32) -> Self {
        Self {
            stride: plane::stride(width),
            ..Self::default()
        }
    }

    pub fn get(&self, id: ProfileId) -> &Profile {
        &self.profiles[id.0 as usize]
    }

    /// Call before `find` in each frame.
    pub fn check_upgrades(&mut self, world: &World) {
        let armor = |field: Field| rules::armor(field.reference(), &world.holdings.upgrades);
        let upgrades = (
            world.enemies.upgrade_count(),
            [Field::Ground, Field::Air].map(armor),
        );
        if std::mem::replace(&mut self.upgrades, upgrades) != upgrades {
            self.by_posture.clear();
        }
    }

    pub fn find(
        &mut self,
        posture: Posture,
        world: &World,
        config: &ThreatConfig,
    ) -> Option<ProfileId> {
        if let Some(&known) = self.by_posture.get(&posture) {
            return known;
        }
        let stamps = profile::stamps(posture, world, config);
        let moves = matches!(posture, Posture::Unit { fixed_at: None, .. });
        let id = (!stamps.is_empty()).then(|| self.intern(stamps, moves));
        self.by_posture.insert(posture, id);
        id
    }

    /// The work spent on new templates since the last call.
    pub fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.work)
    }

    fn intern(&mut self, stamps: Vec<Stamp>, moves: bool) -> ProfileId {
        if let Some(&known) = self.by_stamps.get(&stamps) {
            return known;
        }
        let coat = |&stamp| Coat {
            stamp,
            template: self.template(stamp, moves),
        };
        let coats: Vec<Coat> = stamps.iter().map(coat).collect();
        let cells = coats.iter().map(|coat| coat.template.extent()).max();
        let id = ProfileId(self.profiles.len() as u32);
        self.profiles.push(Profile {
            coats,
            extent: (cells.unwrap_or(0) + 1) * 8,
        });
        self.by_stamps.insert(stamps, id);
        id
    }

    fn template(&mut self, stamp: Stamp, moves: bool) -> Arc<Template> {
        let geometry = Stamp {
            weapon: WeaponType::None,
            damage: 0,
            ..stamp
        };
        let template = self.templates.entry((geometry, moves)).or_insert_with(|| {
            let shape = stamp.shape();
            self.work += shape.runs().len() as u32 * if moves { 60 } else { 8 };
            Arc::new(Template::new(shape, moves, self.stride))
        });
        Arc::clone(template)
    }
}
