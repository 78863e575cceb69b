//! Variable-length integers (LEB128, zigzag when signed), and a reader that cannot overrun.

use super::{RecordError, Result};

pub fn put(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

pub fn put_signed(out: &mut Vec<u8>, value: i32) {
    put(out, ((value << 1) ^ (value >> 31)) as u32);
}

pub fn put_slice(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, bytes.len() as u32);
    out.extend_from_slice(bytes);
}

/// Bytes that are read from the front.
#[derive(Clone, Debug, Default)]
pub struct Input {
    bytes: Vec<u8>,
    at: usize,
}

impl Input {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.at == self.bytes.len()
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn number(&mut self) -> Result<u32> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.byte()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(RecordError::Damaged("a number is too long"))
    }

    /// 0 at the end, which is how a section that an old record lacks reads as "nothing happened".
    pub fn count(&mut self) -> Result<u32> {
        if self.is_empty() {
            Ok(0)
        } else {
            self.number()
        }
    }

    pub fn signed(&mut self) -> Result<i32> {
        let value = self.number()?;
        Ok((value >> 1) as i32 ^ -((value & 1) as i32))
    }

    /// Empty at the end.
    pub fn slice(&mut self) -> Result<&[u8]> {
        let length = self.count()?;
        self.take(length as usize)
    }

    fn take(&mut self, length: usize) -> Result<&[u8]> {
        let taken = self.bytes[self.at..]
            .get(..length)
            .ok_or(RecordError::Damaged("a section ends early"))?;
        self.at += length;
        Ok(taken)
    }
}
