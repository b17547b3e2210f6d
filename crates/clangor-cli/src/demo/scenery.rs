//! Recipes for water, a boat and wings.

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

/// A drop that falls from a beam into still water: the tap, and then its bubble.
pub fn drip() -> Track {
    let mut track = Track::silence(0.15);
    track.add(0.0, 0.25, &mode(0.02, 2600.0, 0.015).fade(0.0005, 0.005));
    track.add(0.012, 1.0, &bubble(880.0));
    track
}

/// A small diesel of one cylinder, as a loop. No two strokes are quite alike.
pub fn engine() -> Track {
    const STROKES: u32 = 16;
    /// Seconds. The strokes come four octaves below D3.
    const STROKE: f64 = 16.0 / 146.83;
    /// The exhaust's resonances: hertz, level, and seconds to fall by 60 dB.
    const PIPE: [(f64, f64, f64); 4] = [
        (73.0, 0.7, 0.2),
        (147.0, 1.0, 0.14),
        (294.0, 0.6, 0.09),
        (520.0, 0.35, 0.05),
    ];
    let (mut random, length) = (Random::new(6), f64::from(STROKES) * STROKE);
    let mut track = Track::silence(length + 0.3);
    for stroke in 0..STROKES {
        let mut chuff = Filter::resonant(random.between(800.0, 1100.0), 0.7);
        let mut firing = Track::new(0.25, |time| {
            1.6 * chuff.band(random.noise()) * decay(time, 0.13)
        });
        for (hertz, level, ring) in PIPE {
            firing.add(0.0, level, &mode(0.25, hertz, ring));
        }
        let start = f64::from(stroke) * STROKE + random.between(0.0, 0.003);
        track.add(start, random.between(0.75, 1.0), &firing.fade(0.003, 0.05));
    }
    track.wrapped(length)
}

/// The rush of water from a bow, as a loop.
pub fn wake() -> Track {
    const LOOP: f64 = 3.0;
    let mut random = Random::new(7);
    let (mut rush, mut churn) = (Filter::resonant(1400.0, 0.5), Filter::new(7.0));
    let mut track = Track::new(LOOP + 0.5, |_| {
        rush.band(random.noise()) * (1.0 + 14.0 * churn.low(random.noise()))
    });
    for _ in 0..250 {
        let (time, level) = (random.between(0.0, LOOP + 0.5), random.between(0.0, 0.4));
        track.add(time, level, &bubble(random.between(500.0, 2200.0)));
    }
    track.looped(LOOP)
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
