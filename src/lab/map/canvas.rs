//! An RGB image with the few marks that the map's picture needs.

pub type Color = [u8; 3];

/// Three dots wide and five high: each octal digit is a row, from the top.
const DIGITS: [u16; 10] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717,
];
const LETTERS: [u16; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
    0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
    0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
];
const DOT: i32 = 2;
pub const TEXT_HEIGHT: i32 = 5 * DOT;

pub fn text_width(text: &str) -> i32 {
    (4 * text.len() as i32 - 1) * DOT
}

pub struct Canvas {
    width: i32,
    height: i32,
    pixels: Vec<Color>,
}

impl Canvas {
    pub fn new(width: i32, height: i32, background: Color) -> Self {
        Self {
            width,
            height,
            pixels: vec![background; (width * height) as usize],
        }
    }

    /// What falls off the canvas is left out.
    pub fn fill(&mut self, (left, top): (i32, i32), (width, height): (i32, i32), color: Color) {
        for y in top.max(0)..(top + height).min(self.height) {
            for x in left.max(0)..(left + width).min(self.width) {
                self.pixels[(y * self.width + x) as usize] = color;
            }
        }
    }

    pub fn fill_around(&mut self, (x, y): (i32, i32), (width, height): (i32, i32), color: Color) {
        self.fill((x - width / 2, y - height / 2), (width, height), color);
    }

    pub fn line(&mut self, from: (i32, i32), to: (i32, i32), color: Color) {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let steps = across.abs().max(down.abs()).max(1);
        for step in 0..=steps {
            self.fill(
                (from.0 + across * step / steps, from.1 + down * step / steps),
                (1, 1),
                color,
            );
        }
    }

    /// Digits and capitals, centred on a point; anything else is a space.
    pub fn text(&mut self, (x, y): (i32, i32), text: &str, color: Color) {
        let (left, top) = (x - text_width(text) / 2, y - TEXT_HEIGHT / 2);
        for (place, character) in (0..).zip(text.bytes()) {
            let glyph = match character {
                b'0'..=b'9' => DIGITS[usize::from(character - b'0')],
                b'A'..=b'Z' => LETTERS[usize::from(character - b'A')],
                _ => 0,
            };
            for dot in (0..15).filter(|dot| glyph >> (14 - dot) & 1 == 1) {
                self.fill(
                    (left + (4 * place + dot % 3) * DOT, top + dot / 3 * DOT),
                    (DOT, DOT),
                    color,
                );
            }
        }
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
