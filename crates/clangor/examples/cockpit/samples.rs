//! The bank's audio. Every tone in a loop has a whole number of cycles in it.

use std::f64::consts::TAU;

use crate::synthesis::{Wave, noise, plate, sawtooth, thump, tone};

/// The panel's sounder, which has mostly odd harmonics.
const SOUNDER: [f64; 5] = [1.0, 0.08, 0.3, 0.04, 0.12];

/// Two generators that beat, a turbine and the air vents. Each side has its own noise.
pub fn reactor(seed: u64) -> Wave {
    let generator = |hertz: f64| tone(2.2, &sawtooth(14), |_| hertz).low_passed(|_| 260.0);
    let sum = generator(46.0).at(0.6)
        + generator(46.5 + seed as f64).at(0.35)
        + tone(2.2, &[1.0, 0.4], |_| 1380.0)
            .throbbing(3.5, 0.5)
            .at(0.03)
        + noise(2.2, seed).low_passed(|_| 140.0).at(0.6)
        + noise(2.2, seed + 9)
            .band_passed(0.6, |_| 900.0)
            .low_passed(|_| 2500.0)
            .at(0.22);
    sum.seamless(2.0)
}

/// A motor's whine, with gear teeth under it.
pub fn servo() -> Wave {
    let wavering = |time: f64| 310.0 + 2.0 * (TAU * 7.0 * time).sin();
    let sum = tone(1.1, &[1.0, 0.5, 0.6, 0.2, 0.35, 0.1, 0.15, 0.05], wavering).at(0.6)
        + tone(1.1, &sawtooth(40), |_| 62.0)
            .band_passed(2.0, |_| 520.0)
            .at(0.3)
        + noise(1.1, 3)
            .band_passed(2.5, |_| 2400.0)
            .throbbing(31.0, 0.9)
            .at(0.25);
    sum.seamless(1.0)
}

/// A heavy latch, which bounces once.
pub fn clunk() -> Wave {
    let strike = |seed| {
        plate(0.3, 170.0, seed).at(0.7)
            + noise(0.05, seed)
                .band_passed(1.0, |_| 2600.0)
                .decaying(0.006)
                .at(0.5)
    };
    thump(0.25, 85.0).at(0.8) + strike(4) + strike(5).at(0.5).after(0.055)
}

pub fn footfall() -> Wave {
    thump(0.42, 42.0)
        + noise(0.4, 6)
            .low_passed(|time| 200.0 + 2500.0 * (-time / 0.03).exp())
            .decaying(0.07)
            .at(0.7)
}

/// The leg's armour rattles, and its dampers let go.
pub fn leg() -> Wave {
    let hiss = noise(0.3, 7).band_passed(1.5, |time| 3800.0 - 5000.0 * time);
    plate(0.42, 115.0, 8).at(1.0)
        + hiss
            .shaped(|time| time * (-time / 0.05).exp())
            .at(0.3)
            .after(0.08)
}

pub fn impact() -> Wave {
    let debris = [0.11, 0.19, 0.33, 0.41].into_iter().zip(20..);
    let blow = thump(0.7, 52.0)
        + plate(1.3, 88.0, 10).at(1.0)
        + noise(0.5, 11)
            .low_passed(|time| 400.0 + 7000.0 * (-time / 0.07).exp())
            .decaying(0.09)
            .at(1.0);
    let all = debris.fold(blow, |sum, (delay, seed)| {
        sum + plate(0.2, 300.0 + 400.0 * delay, seed).at(0.2).after(delay)
    });
    all.driven(2.0)
}

pub fn laser() -> Wave {
    let beam = |top: f64| {
        tone(0.8, &sawtooth(6), move |time| {
            140.0 + top * (-time / 0.11).exp()
        })
    };
    let sum = beam(2600.0)
        + beam(2710.0)
        + noise(0.8, 12)
            .band_passed(1.2, |time| 5000.0 - 4500.0 * time)
            .throbbing(70.0, 0.8)
            .at(1.5);
    sum.decaying(0.2).driven(1.8) + thump(0.3, 60.0).at(0.7)
}

pub fn rocket() -> Wave {
    let sum = noise(1.7, 13).low_passed(|_| 500.0).at(0.9)
        + noise(1.7, 14)
            .band_passed(0.7, |_| 2600.0)
            .throbbing(38.0, 0.5)
            .at(0.6)
        + noise(1.7, 15).band_passed(45.0, |_| 1500.0).at(0.5);
    sum.seamless(1.5)
}

pub fn blast() -> Wave {
    let roar = noise(2.0, 16).low_passed(|time| 180.0 + 7000.0 * (-time / 0.16).exp());
    (roar.decaying(0.5).at(1.0) + thump(1.2, 36.0).at(0.6)).driven(3.0)
}

pub fn rumble() -> Wave {
    noise(1.2, 17).low_passed(|_| 90.0).seamless(1.0)
}

pub fn beep() -> Wave {
    tone(0.055, &SOUNDER, |_| 1480.0)
}

/// Two rising pips.
pub fn ready() -> Wave {
    let pip = |hertz: f64| tone(0.14, &SOUNDER, move |_| hertz).decaying(0.04);
    pip(1320.0).finished() + pip(1760.0).after(0.07)
}

/// A relay's tick and a chirp.
pub fn blip() -> Wave {
    noise(0.02, 18)
        .band_passed(2.0, |_| 3500.0)
        .decaying(0.003)
        .at(0.7)
        + tone(0.07, &SOUNDER, |time| 900.0 + 9000.0 * time)
            .decaying(0.025)
            .at(1.0)
}

/// A rasping diaphragm in a horn.
pub fn klaxon(hertz: f64) -> Wave {
    let reed = || tone(0.6, &sawtooth(18), |_| hertz).throbbing(34.0, 0.35);
    let horn = reed().at(0.6)
        + reed().band_passed(3.0, |_| 1150.0).at(0.6)
        + noise(0.6, 19).band_passed(3.0, |_| 1900.0).at(0.06);
    horn.driven(1.6).low_passed(|_| 4200.0).seamless(0.5)
}

pub fn whoop() -> Wave {
    let siren = tone(0.36, &sawtooth(7), |time| 520.0 * (time / 0.3).exp2());
    siren.driven(2.0).band_passed(0.8, |_| 1400.0)
}
