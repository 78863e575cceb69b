//! An 8×8 square as the bits of a word, one byte a row: the cells of a block, or the pixels of a
//! cell.

pub const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// The column and row of each set bit.
pub fn members(square: u64) -> impl Iterator<Item = (i32, i32)> {
    let non_zero = |rest: u64| (rest != 0).then_some(rest);
    std::iter::successors(non_zero(square), move |rest| non_zero(rest & (rest - 1)))
        .map(|rest| rest.trailing_zeros() as i32)
        .map(|index| (index % 8, index / 8))
}

/// Adds the four neighbours of each member.
pub fn grown(square: u64) -> u64 {
    square
        | square << 8
        | square >> 8
        | (square & !RIGHT_COLUMN) << 1
        | (square & !LEFT_COLUMN) >> 1
}

/// What one step reaches in the squares to the east, south, west and north.
pub fn across_sides(square: u64) -> [u64; 4] {
    [
        (square & RIGHT_COLUMN) >> 7,
        square >> 56,
        (square & LEFT_COLUMN) << 7,
        square << 56,
    ]
}

/// The members that are connected to the first.
pub fn first_part(square: u64) -> u64 {
    if square == u64::MAX {
        return square;
    }
    let mut part = square & square.wrapping_neg();
    loop {
        let larger = grown(grown(part) & square) & square;
        if larger == part {
            return part;
        }
        part = larger;
    }
}

/// The middle of the members' bounding box. There must be some.
pub fn middle(square: u64) -> (i32, i32) {
    let columns = [32, 16, 8]
        .iter()
        .fold(square, |rows, half| rows | rows >> half) as u8;
    let x = columns.trailing_zeros().midpoint(columns.ilog2());
    let y = (square.trailing_zeros() / 8).midpoint(square.ilog2() / 8);
    (x as i32, y as i32)
}
