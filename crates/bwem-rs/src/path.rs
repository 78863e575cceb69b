//! Ground distances and chokepoint paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use crate::{AreaId, Chokepoint, ChokepointId, Map, WalkPosition};

/// Bounds the work of one call for alternatives, whose number can grow exponentially.
const MAX_PARTIAL_PATHS: usize = 50_000;
const UNREACHABLE: u32 = u32::MAX;

/// A way over the ground from one position to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    chokepoints: Vec<ChokepointId>,
    length: u32,
}

impl Path {
    /// The chokepoints to cross, in order. There are none within one area.
    pub fn chokepoints(&self) -> &[ChokepointId] {
        &self.chokepoints
    }

    /// In pixels, through the centre of each chokepoint.
    pub fn length(&self) -> u32 {
        self.length
    }
}

/// A chokepoint taken in one direction. Searching over these keeps a path from listing a
/// chokepoint that it only brushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    chokepoint: ChokepointId,
    /// Which of its two areas it leads into.
    side: usize,
}

impl Crossing {
    fn into_area(chokepoint: &Chokepoint, area: AreaId) -> Self {
        Self {
            chokepoint: chokepoint.id,
            side: usize::from(chokepoint.areas[1] == area),
        }
    }

    fn out_of_area(chokepoint: &Chokepoint, area: AreaId) -> Self {
        Self::into_area(chokepoint, area).reversed()
    }

    fn reversed(self) -> Self {
        Self {
            side: 1 - self.side,
            ..self
        }
    }

    fn index(self) -> usize {
        2 * self.chokepoint.index() + self.side
    }
}

/// How to get from a crossing to one given last crossing.
#[derive(Clone, Copy)]
struct Onward {
    distance: u32,
    next: Option<Crossing>,
}

/// For each last crossing, the way to it from every other. A row is filled on first use, since
/// the whole table would grow with the square of the map's area.
#[derive(Default)]
pub(crate) struct PathCache(Vec<OnceLock<Vec<Onward>>>);

impl PathCache {
    pub fn new(chokepoints: usize) -> Self {
        Self(vec![OnceLock::new(); 2 * chokepoints])
    }
}

/// One end of a path.
#[derive(Clone, Copy)]
struct End {
    at: WalkPosition,
    area: AreaId,
}

/// The start of a path, as a link to the shorter start that it extends.
#[derive(Clone, Copy)]
struct Partial {
    crossing: Crossing,
    length: u32,
    previous: Option<usize>,
}

impl Map {
    /// The ground distance in pixels between the centres of two chokepoints of `area`, staying
    /// inside it. `None` unless both border on it; they may be blocked.
    pub fn chokepoint_distance(
        &self,
        area: AreaId,
        from: ChokepointId,
        to: ChokepointId,
    ) -> Option<u32> {
        let (from, to) = (&self[from], &self[to]);
        (from.side_of(area).and(to.side_of(area))).map(|_| self.across_area(area, from, to))
    }

    /// The length of [`path`](Self::path), without building it: a few table look-ups.
    pub fn ground_distance(&self, from: WalkPosition, to: WalkPosition) -> Option<u32> {
        let (from, to) = self.connected_ends(from, to)?;
        if from.area == to.area {
            return Some(self.within_area(from, to));
        }
        self.shortest(from, to).map(|(length, ..)| length)
    }

    /// The shortest path, or `None` when no open chokepoints join the two positions. A position
    /// outside every area counts as in the [nearest](Self::nearest_area).
    pub fn path(&self, from: WalkPosition, to: WalkPosition) -> Option<Path> {
        let (from, to) = self.connected_ends(from, to)?;
        if from.area == to.area {
            return Some(Path {
                chokepoints: Vec::new(),
                length: self.within_area(from, to),
            });
        }
        let (length, first, last) = self.shortest(from, to)?;
        let onward = self.onward_to(last);
        let crossings =
            std::iter::successors(Some(first), |crossing| onward[crossing.index()].next);
        Some(Path {
            chokepoints: crossings.map(|crossing| crossing.chokepoint).collect(),
            length,
        })
    }

    /// Up to `limit` different paths, shortest first: [`path`](Self::path), then alternatives that
    /// enter no area twice. The search stops early after 50,000 steps.
    pub fn paths(&self, from: WalkPosition, to: WalkPosition, limit: usize) -> Vec<Path> {
        let mut paths: Vec<_> = self.path(from, to).into_iter().take(limit).collect();
        if let Some((from, to)) = self.connected_ends(from, to)
            && from.area != to.area
        {
            self.add_alternatives(from, to, limit, &mut paths);
        }
        paths
    }

    /// Best-first search over partial paths, guided by the exact distance that remains.
    fn add_alternatives(&self, from: End, to: End, limit: usize, paths: &mut Vec<Path>) {
        let mut partials: Vec<Partial> = Vec::new();
        let mut queue = BinaryHeap::new();
        let mut current: Option<(u32, usize)> = None;
        while paths.len() < limit && partials.len() < MAX_PARTIAL_PATHS {
            let tip = current.map(|(_, index)| index);
            let trail: Vec<_> = std::iter::successors(tip, |&index| partials[index].previous)
                .map(|index| partials[index].crossing)
                .collect();
            let area = trail
                .first()
                .map_or(from.area, |&last| self.entered_by(last));
            if let Some((length, _)) = current.filter(|_| area == to.area) {
                let chokepoints = trail
                    .iter()
                    .rev()
                    .map(|crossing| crossing.chokepoint)
                    .collect();
                if paths
                    .first()
                    .is_none_or(|shortest| shortest.chokepoints != chokepoints)
                {
                    paths.push(Path {
                        chokepoints,
                        length,
                    });
                }
            } else {
                for exit in self.exits(area) {
                    let crossing = Crossing::out_of_area(exit, area);
                    let next = self.entered_by(crossing);
                    if next == from.area || trail.iter().any(|&past| self.entered_by(past) == next)
                    {
                        continue;
                    }
                    let Some((remaining, _)) = self.finish(crossing, to) else {
                        continue;
                    };
                    let length = match tip.map(|index| partials[index]) {
                        Some(tip) => {
                            tip.length
                                + self.across_area(area, &self[tip.crossing.chokepoint], exit)
                        }
                        None => self.to_chokepoint(from, exit),
                    };
                    let remaining = if next == to.area {
                        self.to_chokepoint(to, exit)
                    } else {
                        remaining
                    };
                    queue.push(Reverse((length + remaining, partials.len())));
                    partials.push(Partial {
                        crossing,
                        length,
                        previous: tip,
                    });
                }
            }
            let Some(Reverse(best)) = queue.pop() else {
                return;
            };
            current = Some(best);
        }
    }

    fn connected_ends(&self, from: WalkPosition, to: WalkPosition) -> Option<(End, End)> {
        let end = |at| {
            Some(End {
                at: self.layers.grid.clamp(at),
                area: self.nearest_area(at)?,
            })
        };
        let (from, to) = (end(from)?, end(to)?);
        self.is_connected(from.area, to.area).then_some((from, to))
    }

    /// The length of the shortest path between different areas, and its first and last crossings.
    fn shortest(&self, from: End, to: End) -> Option<(u32, Crossing, Crossing)> {
        self.exits(from.area)
            .filter_map(|exit| {
                let first = Crossing::out_of_area(exit, from.area);
                let (remaining, last) = self.finish(first, to)?;
                Some((self.to_chokepoint(from, exit) + remaining, first, last))
            })
            .min()
    }

    /// The distance that remains after a crossing, and the last crossing on the way.
    fn finish(&self, crossing: Crossing, to: End) -> Option<(u32, Crossing)> {
        self.exits(to.area)
            .filter_map(|entrance| {
                let last = Crossing::into_area(entrance, to.area);
                let between = self.onward_to(last)[crossing.index()].distance;
                (between != UNREACHABLE).then(|| (between + self.to_chokepoint(to, entrance), last))
            })
            .min()
    }

    /// Dijkstra's algorithm, backwards from the last crossing.
    fn onward_to(&self, last: Crossing) -> &[Onward] {
        self.paths.0[last.index()].get_or_init(|| {
            let mut onward = vec![
                Onward {
                    distance: UNREACHABLE,
                    next: None
                };
                self.paths.0.len()
            ];
            onward[last.index()].distance = 0;
            let mut queue = BinaryHeap::from([Reverse((0, last))]);
            while let Some(Reverse((distance, crossing))) = queue.pop() {
                if distance > onward[crossing.index()].distance {
                    continue;
                }
                let exit = &self[crossing.chokepoint];
                let area = self.entered_by(crossing.reversed());
                for entrance in self.exits(area).filter(|entrance| entrance.id != exit.id) {
                    let earlier = Crossing::into_area(entrance, area);
                    let distance = distance + self.across_area(area, entrance, exit);
                    if distance < onward[earlier.index()].distance {
                        onward[earlier.index()] = Onward {
                            distance,
                            next: Some(crossing),
                        };
                        queue.push(Reverse((distance, earlier)));
                    }
                }
            }
            onward
        })
    }

    fn entered_by(&self, crossing: Crossing) -> AreaId {
        self[crossing.chokepoint].areas[crossing.side]
    }

    fn across_area(&self, area: AreaId, from: &Chokepoint, to: &Chokepoint) -> u32 {
        if from.id == to.id {
            return 0;
        }
        let walked = self
            .layers
            .field(from, area)
            .to_field(self.layers.field(to, area));
        walked.max(from.center.pixels_to(to.center))
    }

    fn to_chokepoint(&self, end: End, chokepoint: &Chokepoint) -> u32 {
        let walked = self
            .layers
            .field(chokepoint, end.area)
            .to_spot(self.layers.spot_near(end.at));
        walked.max(end.at.pixels_to(chokepoint.center))
    }

    /// The straight line, unless the distances to some chokepoint prove that the way is longer.
    fn within_area(&self, from: End, to: End) -> u32 {
        let spots = [from, to].map(|end| self.layers.spot_near(end.at));
        let chokepoints = self[from.area].chokepoints.iter();
        chokepoints
            .map(|&id| self.layers.field(&self[id], from.area).least_between(spots))
            .fold(from.at.pixels_to(to.at), u32::max)
    }
}
