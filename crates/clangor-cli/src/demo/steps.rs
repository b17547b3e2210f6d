//! Recipes for footsteps: the heel and then the sole. Each `take` is another spot on the ground.

use super::synth::{Filter, Random, Track, decay, mode, swell};

/// Seconds that the ground sounds for under one part of the foot.
const CONTACT: f64 = 0.3;

/// A resonance of the ground: its hertz, its level, and its seconds to fall by 60 dB.
type Mode = (f64, f64, f64);

/// A boot on a hollow wooden pier.
pub fn planks(take: u64) -> Track {
    const PLANK: [Mode; 6] = [
        (105.0, 0.8, 0.16),
        (190.0, 1.0, 0.13),
        (340.0, 0.8, 0.09),
        (610.0, 0.6, 0.06),
        (1050.0, 0.4, 0.04),
        (1800.0, 0.2, 0.025),
    ];
    step(10 + take, |random| knock(random, &PLANK, 1950.0, 0.12))
}

/// A boot on flagstones, which do not ring: it is mostly the heel that is heard.
pub fn stone(take: u64) -> Track {
    const HEEL: [Mode; 4] = [
        (130.0, 0.3, 0.05),
        (720.0, 0.35, 0.03),
        (1350.0, 0.45, 0.025),
        (2500.0, 0.3, 0.015),
    ];
    step(20 + take, |random| knock(random, &HEEL, 3000.0, 0.09))
}

/// A boot that sinks into a beach of pebbles, each of which clicks against the next.
pub fn shingle(take: u64) -> Track {
    step(30 + take, |random| {
        let mut weight = Filter::new(260.0);
        let mut crunch = Track::new(CONTACT, |time| {
            4.0 * weight.low(random.noise()) * swell(time, 0.015, 0.13)
        });
        for _ in 0..110 {
            let (time, size) = (random.between(0.0, 0.26), random.between(0.0, 1.0));
            let click = mode(0.015, random.between(1100.0, 5200.0), 0.012);
            crunch.add(time, size * size * swell(time, 0.03, 0.24), &click);
        }
        crunch
    })
}

fn step(seed: u64, ground: impl Fn(&mut Random) -> Track) -> Track {
    let (mut random, mut track) = (Random::new(seed), Track::silence(0.45));
    let sole = random.between(0.075, 0.11);
    for (start, force, softness) in [(0.0, 1.0, 0.001), (sole, 0.45, 0.005)] {
        track.add(start, force, &ground(&mut random).fade(softness, 0.05));
    }
    let mut thump = Filter::new(60.0);
    track.map(|_, sample| thump.high(sample)).fade(0.0005, 0.05)
}

/// Hard ground, with grit on it that sounds round `grit` hertz and dies in `scuff` seconds.
fn knock(random: &mut Random, modes: &[Mode], grit: f64, scuff: f64) -> Track {
    let mut grit = Filter::resonant(grit * random.between(0.8, 1.2), 0.8);
    let mut knock = Track::new(CONTACT, |time| {
        0.9 * grit.band(random.noise()) * decay(time, scuff)
    });
    for &(hertz, level, ring) in modes {
        knock.add(
            0.0,
            level,
            &mode(CONTACT, hertz * random.between(0.87, 1.13), ring),
        );
    }
    knock
}
