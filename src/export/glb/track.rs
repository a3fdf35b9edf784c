//! One node's samples, without those that a player's interpolation reproduces (swinging door compression).

#[derive(Clone, Copy)]
pub struct Sample<const N: usize> {
    pub time: f64,
    pub values: [f64; N],
}

pub struct Track<const N: usize> {
    /// The last is the latest, and is dropped if the next can stand in for it.
    pub samples: Vec<Sample<N>>,
    /// The range of slopes from the second-last sample that pass within tolerance of every sample since.
    slopes: [(f64, f64); N],
    tolerances: [f64; N],
    /// The most that a value may change between two samples.
    longest_step: f64,
}

impl<const N: usize> Track<N> {
    pub fn new(tolerances: [f64; N], longest_step: f64) -> Self {
        Self { samples: Vec::new(), slopes: [(0.0, 0.0); N], tolerances, longest_step }
    }

    /// Times must rise.
    pub fn push(&mut self, time: f64, values: [f64; N]) {
        let passes = |from: &Sample<N>, at: usize| {
            let (rise, (least, most)) = (values[at] - from.values[at], self.slopes[at]);
            rise.abs() <= self.longest_step && (least..=most).contains(&(rise / (time - from.time)))
        };
        if matches!(&self.samples[..], [.., from, _] if (0..N).all(|at| passes(from, at))) {
            self.samples.pop();
        } else {
            self.slopes = [(f64::NEG_INFINITY, f64::INFINITY); N];
        }
        if let Some(from) = self.samples.last() {
            for (at, (least, most)) in self.slopes.iter_mut().enumerate() {
                let slope = |error: f64| (values[at] + error - from.values[at]) / (time - from.time);
                (*least, *most) = (least.max(slope(-self.tolerances[at])), most.min(slope(self.tolerances[at])));
            }
        }
        self.samples.push(Sample { time, values });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_run_keeps_its_corners_and_no_step_is_too_long() {
        let mut track = Track::new([1e-9], 4.0);
        (0..=20).map(f64::from).for_each(|time| track.push(time, [time.min(10.0)]));
        assert_eq!(Vec::from_iter(track.samples.iter().map(|sample| sample.time)), [0.0, 4.0, 8.0, 10.0, 20.0]);
    }
}
