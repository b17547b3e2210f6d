//! Which channel of B is which of A.

use super::numbers::{dot, energy, greatest};

/// Where the waveforms do not match, channels are known by their levels over stretches of this length.
const STRETCH_SECONDS: f64 = 0.05;
/// A channel with this share of the loudest one's energy, or less, says nothing of its place or sign.
const FAINT: f64 = 1e-4;

pub struct Pairing {
    /// For each channel of A, the channel of B that holds it.
    pub sources: Vec<usize>,
    /// For each channel of A, whether B has it upside down, or `None` if that cannot be told.
    pub inverted: Vec<Option<bool>>,
}

impl Pairing {
    pub fn straight(channels: usize) -> Self {
        Self {
            sources: (0..channels).collect(),
            inverted: vec![None; channels],
        }
    }

    /// Takes aligned audio, with as many channels in each.
    pub fn find(a: &[&[f32]], b: &[Vec<f32>], rate: f64, is_locked: bool) -> Self {
        let b: Vec<_> = b.iter().map(Vec::as_slice).collect();
        let likeness = if is_locked {
            likenesses(a, &b)
        } else {
            let levels = |samples: &&[f32]| -> Vec<f32> {
                let stretches = samples.chunks((STRETCH_SECONDS * rate) as usize);
                stretches.map(|it| energy(it).sqrt() as f32).collect()
            };
            let [a, b] = [a, &b].map(|it| it.iter().map(levels).collect::<Vec<_>>());
            let [a, b] = [&a, &b].map(|it| it.iter().map(Vec::as_slice).collect::<Vec<_>>());
            likenesses(&a, &b)
        };

        // Two channels change places if that does away with most of what is unlike in them.
        let misfit = |own: usize, source: usize| 1.0 - likeness[own][source].abs();
        let mut sources: Vec<_> = (0..a.len()).collect();
        loop {
            let pairs = (0..a.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
            let gain = |&(one, other): &(usize, usize)| {
                let before = misfit(one, sources[one]) + misfit(other, sources[other]);
                let after = misfit(one, sources[other]) + misfit(other, sources[one]);
                let is_clear = before - after > 0.3 || before > 2.0 * after + 0.004;
                if is_clear { before - after } else { 0.0 }
            };
            match greatest(pairs, gain).filter(|pair| gain(pair) > 0.0) {
                Some((one, other)) => sources.swap(one, other),
                None => break,
            }
        }
        let sign = |(own, &source): (usize, &usize)| {
            let likeness: f64 = likeness[own][source];
            (is_locked && likeness.abs() > 0.2).then_some(likeness < 0.0)
        };
        Self {
            inverted: sources.iter().enumerate().map(sign).collect(),
            sources,
        }
    }

    pub fn is_straight(&self) -> bool {
        self.sources.is_sorted()
    }
}

/// The correlation of each channel of A with each of B.
fn likenesses(a: &[&[f32]], b: &[&[f32]]) -> Vec<Vec<f64>> {
    let [of_a, of_b] = [a, b].map(|channels| {
        let energies: Vec<_> = channels.iter().map(|it| energy(it)).collect();
        let least = FAINT * energies.iter().copied().fold(0.0, f64::max);
        let size = |energy: f64| (energy > least).then(|| energy.sqrt());
        energies.into_iter().map(size).collect::<Vec<_>>()
    });
    let likeness = |own: usize, other: usize| match of_a[own].zip(of_b[other]) {
        Some((size, other_size)) => dot(a[own], b[other]) / (size * other_size),
        None => 0.0,
    };
    let row = |own| (0..b.len()).map(|other| likeness(own, other)).collect();
    (0..a.len()).map(row).collect()
}
