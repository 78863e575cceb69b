//! The enemy's soldiers as groups: where each is, where it is heading, and how soon it can be at each base.

use rsbwapi::UnitType;

use super::PERIOD;
use crate::grid::{Frame, Pixel};
use crate::words;
use crate::world::{BaseIndex, Decision, Enemy, Layer, World, rules};

/// A soldier that has been out of sight for this many frames could be anywhere.
const LOST_TRACK: i32 = 600;
/// Soldiers within this many pixels of a group's first are part of it.
const GROUP_RADIUS: i32 = 448;
/// An army on the march keeps this many percent of its units' top speed.
const MARCH_PERCENT: i32 = 90;
/// A group is heading for a base when this many frames of its course bring it nearer by half as far as it goes.
const COURSE_FRAMES: i32 = 32;
/// A group that is this many pixels from its own bases, and heading for us, has moved out.
const MOVED_OUT: i32 = 800;
/// A group that is this many frames from a base of ours is at its door, whichever way it faces.
const AT_THE_DOOR: i32 = 200;
/// One that is this many frames from it can be there before soldiers that have left are back.
const STRIKING_DISTANCE: i32 = 360;
/// Any base but the front one counts as this many percent further.
const OUTLYING_PERCENT: i32 = 80;
/// A move-out of at least this value is logged.
const WORTH_LOGGING: i32 = 400;

#[derive(Clone, Debug)]
pub struct Group {
    pub center: Pixel,
    pub layer: Layer,
    pub members: Vec<UnitType>,
    pub value: i32,
    /// How far it moves in `COURSE_FRAMES`, as last seen.
    pub heading: Pixel,
    pub last_seen: Frame,
    /// The frames that it needs from where it was seen to each base, ours and its own, that it can reach.
    pub frames_to: Vec<(BaseIndex, i32)>,
    /// The base of ours that it is marching on, or stands before.
    pub target: Option<BaseIndex>,
}

impl Group {
    /// The fewest frames from now in which it can be at a base, if it set off when it was last seen.
    pub fn arrival(&self, base: BaseIndex, now: Frame) -> Option<i32> {
        let (_, frames) = self.frames_to.iter().find(|(index, _)| *index == base)?;
        Some((frames - (now - self.last_seen)).max(0))
    }

    /// Whether it is marching on us, or hangs about where it could turn on a base at any time.
    pub fn is_menacing(&self, world: &World) -> bool {
        let is_near = |&(base, frames): &(BaseIndex, i32)| {
            world.bases.all()[base].is_ours() && frames < STRIKING_DISTANCE
        };
        self.target.is_some() || self.frames_to.iter().any(is_near)
    }

    fn new(members: &[&Enemy], earlier: &[Self], world: &World) -> Self {
        let mean = Pixel::mean(members.iter().map(|it| it.unit.position)).unwrap_or_default();
        let positions = members.iter().map(|it| it.unit.position);
        let center = positions.min_by_key(|at| at.distance(mean)).unwrap_or(mean);
        let layer = members[0].unit.layer();
        let before = (earlier.iter())
            .filter(|it| it.layer == layer && it.center.distance(center) < GROUP_RADIUS)
            .max_by_key(|it| it.value);
        let courses = members
            .iter()
            .map(|it| Pixel::new(it.velocity.x * COURSE_FRAMES, it.velocity.y * COURSE_FRAMES));
        // Units jostle and stop to fire, so one frame's course says little.
        let latest = Pixel::mean(courses).unwrap_or_default();
        let recent = before.map_or(latest, |it| it.heading);
        let speeds = members
            .iter()
            .map(|it| rules::speed(words::unsieged(it.unit.kind), world.upgrades_of(&it.unit)));
        let speed = (speeds.sum::<i32>() / members.len() as i32 * MARCH_PERCENT / 100).max(1);
        let held = (world.bases.all().iter()).filter(|base| base.is_ours() || base.is_enemys());
        let frames_to = held.filter_map(|base| {
            Some((
                base.index,
                256 * travel(layer, center, base.center, world)? / speed,
            ))
        });
        let mut group = Self {
            center,
            layer,
            members: members.iter().map(|it| it.unit.kind).collect(),
            value: rules::total_value(members.iter().map(|it| &it.unit)),
            heading: Pixel::mean([recent, recent, latest]).unwrap_or_default(),
            last_seen: members
                .iter()
                .map(|it| it.last_seen)
                .max()
                .unwrap_or_default(),
            frames_to: frames_to.collect(),
            target: None,
        };
        group.target = group.find_target(before.is_some_and(|it| it.target.is_some()), world);
        group
    }

    /// A group that was coming still is, until it turns back.
    fn find_target(&self, was_coming: bool, world: &World) -> Option<BaseIndex> {
        let bases = world.bases.all();
        let ours = self.frames_to.iter().filter(|(at, _)| bases[*at].is_ours());
        // Most attacks go to the front base, so an outlying one must be much the nearer to be taken for the target.
        let front = world.front_base().index;
        let handicap = |&&(base, frames): &&(BaseIndex, i32)| {
            frames
                + if base == front {
                    0
                } else {
                    frames * OUTLYING_PERCENT / 100
                }
        };
        let &(nearest, frames) = ours.min_by_key(handicap)?;
        let to = bases[nearest].center;
        let ahead = world.map().clamp(self.center + self.heading);
        let gain =
            travel(self.layer, self.center, to, world)? - travel(self.layer, ahead, to, world)?;
        let pace = self.heading.distance(Pixel::default());
        let is_moving = pace > 2 * PERIOD;
        let is_out = (bases.iter().filter(|base| base.is_enemys()))
            .all(|base| base.center.distance(self.center) > MOVED_OUT);
        let is_coming = if is_moving {
            2 * gain > pace || was_coming && 2 * gain > -pace
        } else {
            was_coming
        };
        (frames < AT_THE_DOOR || (is_out && is_coming)).then_some(nearest)
    }
}

fn travel(layer: Layer, from: Pixel, to: Pixel, world: &World) -> Option<i32> {
    match layer {
        Layer::Air => Some(from.distance(to)),
        Layer::Ground => world.ground_distance(from, to),
    }
}

pub(super) fn find(world: &World, earlier: &[Group], decisions: &mut Vec<Decision>) -> Vec<Group> {
    let soldiers = super::soldiers(world);
    let mut left: Vec<&Enemy> = soldiers
        .filter(|it| world.frame - it.last_seen < LOST_TRACK)
        .collect();
    // The freshest sightings say best where a group is.
    left.sort_by_key(|it| std::cmp::Reverse(it.last_seen));
    let mut groups = Vec::new();
    while let Some(first) = left.first().map(|it| it.unit) {
        let is_with_first = |it: &mut &Enemy| {
            it.unit.layer() == first.layer()
                && it.unit.position.distance(first.position) <= GROUP_RADIUS
        };
        let members: Vec<&Enemy> = left.extract_if(.., is_with_first).collect();
        groups.push(Group::new(&members, earlier, world));
    }
    let is_attack = |it: &&Group| it.target.is_some() && it.value >= WORTH_LOGGING;
    if !earlier.iter().any(|it| is_attack(&it))
        && let Some(group) = groups.iter().find(is_attack)
        && let Some(base) = group.target
    {
        decisions.push(Decision {
            squad: None,
            choice: "see a move-out".to_owned(),
            reason: format!(
                "{} can be {} by {}",
                words::force(group.members.iter().copied()),
                world.place_name(world.bases.all()[base].center),
                words::clock(world.frame.0 + group.arrival(base, world.frame).unwrap_or(0))
            ),
        });
    }
    groups
}
