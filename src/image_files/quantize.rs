//! Chooses a few colours to stand for many: splits the worst cluster in two until there are enough.

/// A colour as luma and two chromas, in levels. The chromas are scaled down, since errors show less in them.
#[derive(Clone, Copy, Default)]
pub struct Ycc([f32; 3]);

const LUMA: [f32; 3] = [0.3, 0.59, 0.11];
const CHROMA: [f32; 2] = [0.4, 0.5];

impl Ycc {
    pub const FAR: Self = Self([1e6; 3]);

    #[inline(always)]
    pub fn of(pixel: u32) -> Self {
        let [_, red, green, blue] = pixel.to_be_bytes().map(f32::from);
        let luma = LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue;
        Self([luma, (blue - luma) * CHROMA[0], (red - luma) * CHROMA[1]])
    }

    pub fn pixel(self) -> u32 {
        let [luma, blue, red] = self.0;
        let (blue, red) = (luma + blue / CHROMA[0], luma + red / CHROMA[1]);
        let green = (luma - LUMA[0] * red - LUMA[2] * blue) / LUMA[1];
        u32::from_be_bytes([0.0, red, green, blue].map(|value| (value + 0.5) as u8))
    }

    pub fn luma(self) -> f32 {
        self.0[0]
    }

    /// The square of the distance.
    #[inline(always)]
    pub fn error(self, other: Self) -> f32 {
        let [luma, blue, red] = [self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]];
        luma * luma + blue * blue + red * red
    }

    /// This, moved by the step from one colour to another.
    pub fn moved(self, from: Self, to: Self) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis] + to.0[axis] - from.0[axis]))
    }
}

struct Cluster<'a> {
    /// Colours and their weights.
    members: &'a mut [(Ycc, f32)],
    mean: Ycc,
    /// The weighted sum of squared distances from the mean, along each axis.
    spread: [f32; 3],
}

impl<'a> Cluster<'a> {
    fn new(members: &'a mut [(Ycc, f32)]) -> Self {
        let sum = |term: &dyn Fn(Ycc) -> f32| {
            members.iter().map(|&(color, weight)| f64::from(term(color) * weight)).sum::<f64>()
        };
        let weight = sum(&|_| 1.0);
        let mean = Ycc(std::array::from_fn(|axis| (sum(&|color| color.0[axis]) / weight) as f32));
        let spread = std::array::from_fn(|axis| sum(&|color| (color.0[axis] - mean.0[axis]).powi(2)) as f32);
        Self { members, mean, spread }
    }

    /// Cuts it at its mean, across the axis along which it is widest.
    fn split(self) -> [Self; 2] {
        let axis = (0..3).max_by(|&a, &b| self.spread[a].total_cmp(&self.spread[b])).unwrap_or(0);
        let mut lower = 0;
        for index in 0..self.members.len() {
            if self.members[index].0.0[axis] < self.mean.0[axis] {
                self.members.swap(lower, index);
                lower += 1;
            }
        }
        let (low, high) = self.members.split_at_mut(lower.clamp(1, self.members.len() - 1));
        [Self::new(low), Self::new(high)]
    }
}

/// The `count` pixels that serve best for more than that many weighted colours.
pub fn reduce(colors: &mut [(Ycc, f32)], count: usize) -> Vec<u32> {
    let mut clusters = vec![Cluster::new(colors)];
    while clusters.len() < count {
        let error = |index: &usize| clusters[*index].spread.iter().sum::<f32>();
        let divisible = (0..clusters.len()).filter(|&index| clusters[index].members.len() > 1);
        let Some(worst) = divisible.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
        let halves = clusters.swap_remove(worst).split();
        clusters.extend(halves);
    }
    clusters.iter().map(|cluster| cluster.mean.pixel()).collect()
}
