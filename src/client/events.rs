//! Reads a turn's events ahead of rsbwapi, and spares it most of them.
//!
//! rsbwapi rebuilds an R-tree of all visible units on every frame and on every unit's event, so
//! an army that comes into sight would cost tens of milliseconds. Skitter never uses that tree,
//! and it stays empty if rsbwapi is not told of the units that show.

use std::collections::BTreeSet;

use bwapi_wrapper::BWAPI_EventType_Enum as Kind;

use super::memory::SharedMemory;
use crate::world::UnitId;

/// The size of BWAPI's table of units.
const UNIT_IDS: i32 = 10_000;

pub(super) struct Events<'a> {
    memory: &'a SharedMemory,
    turn_is_read: bool,
    pub(super) visible: BTreeSet<UnitId>,
    /// Since the reader last emptied it.
    pub(super) destroyed: Vec<UnitId>,
    /// Whether the match was won, once it has ended.
    pub(super) result: Option<bool>,
}

impl<'a> Events<'a> {
    pub(super) fn new(memory: &'a SharedMemory) -> Self {
        Self {
            memory,
            turn_is_read: false,
            visible: BTreeSet::new(),
            destroyed: Vec::new(),
            result: None,
        }
    }

    /// Only the first call of a turn does anything.
    pub(super) fn read(&mut self) {
        if std::mem::replace(&mut self.turn_is_read, true) {
            return;
        }
        self.memory.edit_events(|event| {
            let unit = (0..UNIT_IDS).contains(&event.v1);
            let id = UnitId(event.v1 as u16);
            match event.type_ {
                Kind::MatchStart => {
                    self.visible.clear();
                    self.destroyed.clear();
                }
                Kind::MatchEnd => self.result = Some(event.v1 != 0),
                Kind::UnitShow if unit => _ = self.visible.insert(id),
                Kind::UnitHide if unit => _ = self.visible.remove(&id),
                Kind::UnitDestroy if unit => {
                    self.visible.remove(&id);
                    self.destroyed.push(id);
                }
                _ => {}
            }
            // A unit whose showing was a turn's first event is on rsbwapi's list, and must leave it.
            let is_needed = matches!(event.type_, Kind::MatchStart | Kind::MatchFrame)
                || (event.type_ == Kind::UnitHide && unit);
            if !is_needed {
                event.type_ = Kind::None;
            }
        });
    }

    pub(super) fn end_turn(&mut self) {
        self.read();
        self.turn_is_read = false;
    }
}
