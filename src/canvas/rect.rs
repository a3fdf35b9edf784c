use super::Pixel;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn of_size([width, height]: [usize; 2]) -> Self {
        Self::new(0.0, 0.0, width as f64, height as f64)
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Pixel {
        Pixel::new(f64::midpoint(self.left, self.right), f64::midpoint(self.top, self.bottom))
    }

    pub fn contains(self, pixel: Pixel) -> bool {
        (self.left..self.right).contains(&pixel.x) && (self.top..self.bottom).contains(&pixel.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    /// Larger by this much on each side.
    pub fn grown(self, x: f64, y: f64) -> Self {
        Self { left: self.left - x, top: self.top - y, right: self.right + x, bottom: self.bottom + y }
    }
}
