//! Sections into frames.

use super::bytes::Input;
use super::columns::{self, BULLET, COMMAND, REMEMBERED, THREAT, UNIT, UNIT_TIMERS};
use super::grids::{read_flips, read_heat};
use super::list::List;
use super::notes::Notes;
use super::table::TableReader;
use super::{MAX_FRAMES, RecordError, Result, SECTIONS, Section};
use crate::grid::Frame;
use crate::record::Moment;
use crate::world::{Observation, UnitId};

#[derive(Default)]
pub struct Decoder {
    frames_left: u32,
    frames_loaded: u32,
    sections: [Input; SECTIONS],
    status: List<5>,
    units: TableReader<UNIT, UNIT_TIMERS>,
    destroyed: List<1>,
    bullets: List<BULLET>,
    commands: List<COMMAND>,
    remembered: TableReader<REMEMBERED, 0>,
    threats: TableReader<THREAT, 0>,
}

impl Decoder {
    pub fn needs_block(&self) -> bool {
        self.frames_left == 0
    }

    /// A section that the block lacks is empty, and those past the known ones are ignored.
    pub fn load(&mut self, block: Vec<u8>) -> Result<()> {
        let mut block = Input::new(block);
        self.frames_left = block.number()?;
        self.frames_loaded = self.frames_loaded.saturating_add(self.frames_left);
        if self.frames_loaded > MAX_FRAMES {
            return Err(RecordError::TooLarge("500,000 frames"));
        }
        let input = &mut self.sections;
        for section in input.iter_mut() {
            *section = Input::new(block.slice()?.to_vec());
        }
        self.units.load(&mut input[Section::Units as usize])?;
        self.remembered
            .load(&mut input[Section::Remembered as usize])?;
        self.threats.load(&mut input[Section::Threats as usize])
    }

    /// Moves `moment` on by one frame.
    pub fn next(&mut self, moment: &mut Moment) -> Result<()> {
        self.frames_left -= 1;
        self.observation(&mut moment.observation)?;
        let input = &mut self.sections;
        let commands = &mut input[Section::Commands as usize];
        self.commands
            .read(commands, &mut moment.commands, columns::command)?;
        let timing = input[Section::Timings as usize].count()?;
        moment.micros = timing >> 1;
        if timing & 1 == 1 {
            let beliefs = &mut moment.beliefs;
            self.remembered
                .next(&mut beliefs.remembered, columns::remembered)?;
            self.threats.next(&mut beliefs.threats, columns::threat)?;
            read_heat(
                &mut input[Section::Influence as usize],
                &mut beliefs.influence,
            )?;
        }
        let notes = match input[Section::Notes as usize].slice()? {
            [] => Notes::default(),
            json => serde_json::from_slice(json)
                .map_err(|_| RecordError::Damaged("a frame's notes are unreadable"))?,
        };
        notes.apply(moment)
    }

    fn observation(&mut self, seen: &mut Observation) -> Result<()> {
        let input = &mut self.sections;
        let mut status = Vec::new();
        self.status
            .read(&mut input[Section::Status as usize], &mut status, |row| {
                Ok(*row)
            })?;
        let [
            [
                frame @ 0..1_000_000,
                minerals,
                gas,
                supply_used,
                supply_total,
            ],
        ] = status[..]
        else {
            return Err(RecordError::Damaged("a frame has no number"));
        };
        seen.frame = Frame(frame);
        let holdings = &mut seen.holdings;
        (holdings.minerals, holdings.gas) = (minerals, gas);
        (holdings.supply_used, holdings.supply_total) = (supply_used, supply_total);
        self.units.next(&mut seen.units, columns::unit)?;
        let destroyed = &mut input[Section::Destroyed as usize];
        self.destroyed
            .read(destroyed, &mut seen.destroyed, |&[id]| {
                Ok(UnitId(id as u16))
            })?;
        let bullets = &mut input[Section::Bullets as usize];
        self.bullets
            .read(bullets, &mut seen.bullets, columns::bullet)?;
        read_flips(&mut input[Section::Visible as usize], &mut seen.visible)?;
        read_flips(&mut input[Section::Creep as usize], &mut seen.creep)
    }
}
