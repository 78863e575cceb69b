//! The `.scen` and `.map` files of the Moving AI benchmarks.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::grid::{BitGrid, Walk};
use crate::invocation::BadInput;
use crate::path::search::{MAX_CELLS, MAX_SIDE};

const MAX_BYTES: u64 = 16 << 20;

pub struct Problem {
    pub start: Walk,
    pub goal: Walk,
    pub published_length: f64,
}

pub struct Scenario {
    pub grid: BitGrid<8>,
    pub problems: Vec<Problem>,
}

fn read(path: &Path) -> Result<String, BadInput> {
    let mut text = String::new();
    let size = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text))
        .map_err(|error| BadInput::in_file(path, error))?;
    if size as u64 > MAX_BYTES {
        return Err(BadInput::in_file(path, "larger than 16 MB"));
    }
    if text.contains('\r') && !text.contains('\n') {
        return Err(BadInput::in_file(
            path,
            "its lines end in CR alone; save it with LF or CRLF",
        ));
    }
    Ok(text)
}

/// The lines that are not blank, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

pub fn load(path: &Path) -> Result<Scenario, BadInput> {
    let text = read(path)?;
    let mut lines = lines(&text);
    let (number, first) = lines.next().unwrap_or((1, ""));
    let first = first.to_lowercase();
    if !matches!(
        first.strip_prefix("version").map(str::trim),
        Some("1" | "1.0")
    ) {
        return Err(BadInput::at_line(
            path,
            number,
            "a scenario starts with \"version 1\"",
        ));
    }
    let mut loaded: Option<(String, BitGrid<8>)> = None;
    let mut problems = Vec::new();
    for (number, line) in lines {
        let error = |cause: String| BadInput::at_line(path, number, cause);
        let (name, size, problem) = parse_problem(line).map_err(error)?;
        let (first_name, grid) = match &mut loaded {
            Some(loaded) => loaded,
            empty => empty.insert((
                name.clone(),
                load_grid(&find_grid(path, &name).map_err(error)?)?,
            )),
        };
        if name != *first_name {
            return Err(error(format!(
                "names the grid {name}, but earlier lines name {first_name}"
            )));
        }
        let (width, height) = (grid.width(), grid.height());
        if size != [width, height] {
            return Err(error(format!(
                "gives the size {}×{}, but {name} is {width}×{height}",
                size[0], size[1]
            )));
        }
        problems.push(problem);
    }
    let (_, grid) = loaded.ok_or_else(|| BadInput::in_file(path, "has no problems"))?;
    Ok(Scenario { grid, problems })
}

/// The grid's name and size, and the problem.
fn parse_problem(line: &str) -> Result<(String, [i32; 2], Problem), String> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let [
        _bucket,
        name @ ..,
        width,
        height,
        x,
        y,
        goal_x,
        goal_y,
        length,
    ] = &fields[..]
    else {
        return Err(wrong_count(fields.len()));
    };
    if name.is_empty() {
        return Err(wrong_count(fields.len()));
    }
    let whole = |field: &str| {
        field
            .parse()
            .map_err(|_| format!("{field:?} is not a whole number"))
    };
    let problem = Problem {
        start: Walk::new(whole(x)?, whole(y)?),
        goal: Walk::new(whole(goal_x)?, whole(goal_y)?),
        published_length: length
            .parse()
            .map_err(|_| format!("{length:?} is not a length"))?,
    };
    Ok((name.join(" "), [whole(width)?, whole(height)?], problem))
}

fn wrong_count(fields: usize) -> String {
    format!(
        "has {fields} fields, not the 9 of: bucket, grid, width, height, start x and y, goal x and y, length"
    )
}

/// Published scenarios name their grids by paths on their author's machine.
fn find_grid(scenario: &Path, name: &str) -> Result<PathBuf, String> {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let beside = scenario.with_file_name(file);
    if beside.is_file() {
        Ok(beside)
    } else {
        Err(format!("the grid {file} is not beside this file"))
    }
}

fn load_grid(path: &Path) -> Result<BitGrid<8>, BadInput> {
    let text = read(path)?;
    let mut lines = lines(&text);
    let (mut width, mut height) = (None, None);
    for (number, line) in lines.by_ref() {
        let error = |cause: &str| BadInput::at_line(path, number, cause);
        let side = |text: &str| {
            let side = text
                .parse()
                .ok()
                .filter(|side| (1..=MAX_SIDE).contains(side));
            side.ok_or_else(|| error(&format!("a side is from 1 to {MAX_SIDE} cells")))
        };
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["type", "octile"] => {}
            ["width", cells] => width = Some(side(cells)?),
            ["height", cells] => height = Some(side(cells)?),
            ["map"] => break,
            _ => {
                return Err(error(
                    "expected \"type octile\", \"height N\", \"width N\" or \"map\"",
                ));
            }
        }
    }
    let (width, height) = width
        .zip(height)
        .ok_or_else(|| BadInput::in_file(path, "gives no width and height"))?;
    if i64::from(width) * i64::from(height) > MAX_CELLS {
        return Err(BadInput::in_file(
            path,
            format!("has more than {MAX_CELLS} cells"),
        ));
    }
    let mut grid = BitGrid::new(width, height);
    let mut y = 0;
    for (number, row) in lines {
        let error = |cause: String| BadInput::at_line(path, number, cause);
        let mut x = 0;
        for symbol in row.chars() {
            match symbol.to_ascii_uppercase() {
                '.' | 'G' | 'S' => grid.set(Walk::new(x, y), true),
                '@' | 'O' | 'T' | 'W' => {}
                _ => return Err(error(format!("{symbol:?} is not a kind of terrain"))),
            }
            x += 1;
        }
        if x != width {
            return Err(error(format!("has {x} cells, but the width is {width}")));
        }
        y += 1;
    }
    if y != height {
        return Err(BadInput::in_file(
            path,
            format!("has {y} rows, but the height is {height}"),
        ));
    }
    Ok(grid)
}
