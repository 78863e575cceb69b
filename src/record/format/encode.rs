//! Frames into sections.

use std::io;

use super::bytes::{put, put_slice};
use super::columns::{self, BULLET, COMMAND, REMEMBERED, THREAT, UNIT, UNIT_TIMERS};
use super::grids::{write_flips, write_heat};
use super::list::List;
use super::notes::Notes;
use super::table::TableWriter;
use super::{SECTIONS, Section};
use crate::grid::BitGrid;
use crate::record::Beliefs;
use crate::world::{Holdings, MapData, Observation, Output};

/// One frame's inputs and results.
pub struct Turn<'a> {
    pub seen: &'a Observation,
    pub output: &'a Output,
    pub backstop_fired_at: Option<u32>,
    pub micros: u32,
    /// `None` on the frames between two looks at them.
    pub beliefs: Option<&'a Beliefs>,
}

#[derive(Default)]
pub struct Encoder {
    frames: u32,
    sections: [Vec<u8>; SECTIONS],
    status: List<5>,
    units: TableWriter<UNIT, UNIT_TIMERS>,
    destroyed: List<1>,
    bullets: List<BULLET>,
    commands: List<COMMAND>,
    remembered: TableWriter<REMEMBERED, 0>,
    threats: TableWriter<THREAT, 0>,
    /// What a reader will know by now, of the parts that are stored when they change.
    seen: Observation,
    beliefs: Beliefs,
}

impl Encoder {
    pub fn new(map: &MapData) -> Self {
        let mut encoder = Self::default();
        encoder.seen.visible = BitGrid::new(map.width(), map.height());
        encoder.seen.creep = encoder.seen.visible.clone();
        encoder
    }

    /// Since the last `drain`.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    pub fn push(&mut self, turn: &Turn<'_>) -> io::Result<()> {
        self.push_observation(turn.seen);
        let commands = turn.output.commands.iter().map(columns::command_row);
        let out = &mut self.sections[Section::Commands as usize];
        self.commands.write(out, commands);
        // The lowest bit says whether this frame has a tick in the sections of beliefs.
        let timing = turn.micros.min(u32::MAX >> 1) << 1 | u32::from(turn.beliefs.is_some());
        put(&mut self.sections[Section::Timings as usize], timing);

        let mut notes = Notes::default();
        notes.backstop = turn.backstop_fired_at;
        notes.decisions.clone_from(&turn.output.decisions);
        notes.compare_players(&mut self.seen, turn.seen);
        if let Some(beliefs) = turn.beliefs {
            let remembered = beliefs.remembered.iter().map(columns::remembered_row);
            self.remembered.push(remembered);
            self.threats
                .push(beliefs.threats.iter().map(columns::threat_row));
            let out = &mut self.sections[Section::Influence as usize];
            write_heat(out, &mut self.beliefs.influence, &beliefs.influence);
            notes.compare_beliefs(&mut self.beliefs, beliefs);
        }
        let mut json = Vec::new();
        if notes != Notes::default() {
            json = serde_json::to_vec(&notes)?;
        }
        put_slice(&mut self.sections[Section::Notes as usize], &json);
        self.frames += 1;
        Ok(())
    }

    fn push_observation(&mut self, seen: &Observation) {
        // Naming every field makes a new one an error here, and not a hole in the record.
        let Observation {
            frame,
            holdings:
                Holdings {
                    minerals,
                    gas,
                    supply_used,
                    supply_total,
                    upgrades: _,
                    in_progress: _,
                },
            opponents: _,
            units,
            destroyed,
            bullets,
            visible,
            creep,
        } = seen;
        let out = &mut self.sections;
        let status = [frame.0, *minerals, *gas, *supply_used, *supply_total];
        self.status
            .write(&mut out[Section::Status as usize], [status].into_iter());
        self.units.push(units.iter().map(columns::unit_row));
        let destroyed = destroyed.iter().map(|id| [id.0.into()]);
        self.destroyed
            .write(&mut out[Section::Destroyed as usize], destroyed);
        let bullets = bullets.iter().map(columns::bullet_row);
        self.bullets
            .write(&mut out[Section::Bullets as usize], bullets);
        let known = &mut self.seen;
        write_flips(
            &mut out[Section::Visible as usize],
            &mut known.visible,
            visible,
        );
        write_flips(&mut out[Section::Creep as usize], &mut known.creep, creep);
    }

    /// The contents of a block: the number of frames, then each section with its length.
    pub fn drain(&mut self) -> Vec<u8> {
        let out = &mut self.sections;
        self.units.drain(&mut out[Section::Units as usize]);
        self.remembered
            .drain(&mut out[Section::Remembered as usize]);
        self.threats.drain(&mut out[Section::Threats as usize]);
        let mut block = Vec::with_capacity(out.iter().map(|section| section.len() + 8).sum());
        put(&mut block, std::mem::take(&mut self.frames));
        for section in out {
            put_slice(&mut block, section);
            section.clear();
        }
        block
    }
}
