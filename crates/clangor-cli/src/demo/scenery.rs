//! Recipes for water, footsteps and wings.

use super::synth::{Filter, Random, Track, air, decay, mode, rise, sine, swell};

/// Small waves under a pier, as a loop. Each side has its own noise, which makes it wide.
pub fn water() -> [Track; 2] {
    const LOOP: f64 = 13.0;
    const LENGTH: f64 = LOOP + 1.5;
    /// When each wave arrives, its size, and the side that it comes from.
    const WAVES: [(f64, f64, f64); 5] = [
        (0.5, 0.8, -1.0),
        (3.3, 0.6, 1.0),
        (5.6, 1.0, -0.5),
        (8.6, 0.7, 1.0),
        (10.9, 0.75, -0.3),
    ];
    [(3, -1.0), (4, 1.0)].map(|(seed, ear): (u64, f64)| {
        let surge = |time: f64| -> f64 {
            let wave = |(start, size, side): (f64, f64, f64)| {
                // The nearer ear has it first, and louder.
                let nearness = side * ear;
                size * (1.0 + 0.2 * nearness) * swell(time - start + 0.15 * nearness, 1.0, 2.2)
            };
            WAVES.map(wave).iter().sum()
        };
        let mut random = Random::new(seed);
        let [mut sea, mut wash, mut rumble] = [260.0, 600.0, 70.0].map(Filter::new);
        let mut foam = Filter::resonant(3200.0, 0.6);
        let mut track = Track::new(LENGTH, |time| {
            let surge = surge(time);
            let body = wash.tune(450.0 + 800.0 * surge).low(random.noise()) * (0.2 + 0.6 * surge);
            let hiss = foam.band(random.noise()) * (0.008 + 0.05 * surge * surge);
            rumble.high(0.6 * sea.low(random.noise()) + body + hiss)
        });
        for _ in 0..700 {
            let time = random.between(0.0, LENGTH);
            // Bubbles follow a wave, and most are faint.
            let strength = random.between(0.0, 1.0);
            let level = 0.25 * strength * strength * strength * (0.15 + surge(time - 0.4));
            track.add(time, level, &bubble(random.between(350.0, 1500.0)));
        }
        air(track, 0.25, 1.2).looped(LOOP)
    })
}

/// A bubble's note rises as it nears the surface, and a small one rings for less time.
fn bubble(hertz: f64) -> Track {
    let ring = 55.0 / hertz;
    Track::new(ring, |time| {
        sine(hertz * time * (1.0 + 0.35 * time / ring)) * decay(time, ring) * rise(time, 0.002)
    })
}

/// A boot on a wooden pier: the heel and then the sole. Each `take` is another plank.
pub fn step(take: u64) -> Track {
    const LENGTH: f64 = 0.7;
    const PLANK: [(f64, f64, f64); 6] = [
        (105.0, 0.8, 0.16),
        (190.0, 1.0, 0.13),
        (340.0, 0.8, 0.09),
        (610.0, 0.6, 0.06),
        (1050.0, 0.4, 0.04),
        (1800.0, 0.2, 0.025),
    ];
    let mut random = Random::new(10 + take);
    let mut track = Track::silence(LENGTH);
    let sole = random.between(0.075, 0.11);
    for (start, force, contact) in [(0.0, 1.0, 0.001), (sole, 0.45, 0.005)] {
        let mut grit = Filter::resonant(random.between(1500.0, 2400.0), 0.8);
        let mut knock = Track::new(0.3, |time| {
            0.9 * grit.band(random.noise()) * decay(time, 0.12)
        });
        for (hertz, level, ring) in PLANK {
            let hertz = hertz * random.between(0.87, 1.13);
            knock.add(0.0, level, &mode(0.3, hertz, ring));
        }
        track.add(start, force, &knock.fade(contact, 0.05));
    }
    let mut thump = Filter::new(60.0);
    air(track.map(|_, sample| thump.high(sample)), 0.2, 0.7).fade(0.0005, 0.2)
}

/// A swan in flight, as a loop. Its feathers hum on each downstroke, between A and B, so that
/// doppler makes the one note as it comes and the other as it goes.
pub fn wings() -> Track {
    const BEAT: f64 = 0.4;
    const LOOP: f64 = 4.0 * BEAT;
    const HUM: f64 = 465.4;
    let mut random = Random::new(5);
    let mut feathers = Filter::resonant(HUM, 25.0);
    let mut rush = Filter::resonant(900.0, 1.2);
    // The loop is joined just before a downstroke, where there is least to hear.
    let track = Track::new(LOOP + 0.02, |time| {
        let (down, up) = (time % BEAT, time % BEAT - 0.22);
        let (down, up) = (swell(down, 0.09, 0.2), swell(up, 0.08, 0.1));
        let tone = sine(HUM * time) + 0.4 * sine(2.0 * HUM * time) + 0.15 * sine(3.0 * HUM * time);
        let hum = 0.22 * tone + 3.0 * feathers.band(random.noise());
        let whoosh = rush.tune(700.0 + 900.0 * down).band(random.noise());
        hum * down + whoosh * (0.05 + 0.6 * down + 0.25 * up)
    });
    track.looped(LOOP)
}
