//! The filters of one channel, one frame at a time. This defines their output.

use super::resonant::{DAMPINGS, MARGIN};
use super::response::{GAINS, progress};
use super::stage::{CUTOFFS, DAMPING, FLUSH, SINE, TINY, TINY_BAND};
use super::{FilterState, Resonance, STAGES, TICK, Tone};
use crate::transpose::TILE;
use crate::{BLOCK, Block};

fn within(value: f32, [least, most]: [f32; 2]) -> f32 {
    value.max(least).min(most)
}

fn sine(x: f32) -> f32 {
    x * (SINE.iter()).fold(0.0f32, |sum, &term| sum.mul_add(x * x, term))
}

fn flushed(band: f32, low: f32) -> (f32, f32) {
    if band.abs() + low.abs() < TINY {
        (0.0, 0.0)
    } else if band.abs() < TINY_BAND {
        (0.0, low)
    } else {
        (band, low)
    }
}

fn coefficients(cutoff: f32) -> [f32; 3] {
    let (sin, cos) = (sine(cutoff), sine(0.5 - cutoff));
    let scale = 1.0 / (sin * cos).mul_add(DAMPING / 2.0, 0.5);
    let (turn, follow) = (sin * cos * scale, sin * sin * scale);
    [1.0 - turn.mul_add(DAMPING, follow), turn, follow]
}

/// The input, band-pass and low-pass at each frame, if the stage is in use.
fn taps(
    on: [bool; 2],
    cutoffs: [f32; 2],
    state: &mut [f32; 3],
    input: &Block,
) -> Option<Vec<[f32; 3]>> {
    let [mut last, mut band, mut low] = std::mem::take(state);
    let [from, to] = match on {
        [false, false] => return None,
        [true, false] => [cutoffs[0]; 2],
        [false, true] => [cutoffs[1]; 2],
        [true, true] => cutoffs,
    }
    .map(|cutoff| within(cutoff, CUTOFFS));
    let stride = (to / from).sqrt().sqrt().sqrt().sqrt();
    let (mut cutoff, mut taps) = (from, Vec::new());
    for tile in input.chunks(TILE) {
        let mut now = coefficients(cutoff);
        let is_last = taps.len() + TILE == BLOCK;
        cutoff = if is_last { to } else { cutoff * stride };
        let slopes = [0, 1, 2].map(|index| (coefficients(cutoff)[index] - now[index]) / 16.0);
        for &input in tile {
            now = [0, 1, 2].map(|index| now[index] + slopes[index]);
            let [keep, turn, follow] = now;
            let gap = (input + last).mul_add(0.5, -low);
            (band, low) = (
                turn.mul_add(gap, keep * band),
                follow.mul_add(gap, turn.mul_add(band, low)),
            );
            last = input;
            taps.push([input, band, low]);
        }
        if taps.len() % FLUSH == 0 {
            (band, low) = flushed(band, low);
        }
    }
    if on[1] && (TINY..f32::INFINITY).contains(&(last.abs() + band.abs() + low.abs())) {
        *state = [last, band, low];
    }
    Some(taps)
}

fn pass(on: [bool; 2], taps: &[[f32; 3]], filter: fn([f32; 3]) -> f32) -> Block {
    Block(std::array::from_fn(|frame| {
        let (input, filtered) = (taps[frame][0], filter(taps[frame]));
        match on {
            [false, _] => (filtered - input).mul_add(progress(frame), input),
            [_, false] => (filtered - input).mul_add(1.0 - progress(frame), input),
            _ => filtered,
        }
    }))
}

fn shelf(gains: [[f32; 2]; 2], taps: &[[f32; 3]]) -> Block {
    let [from, to] = gains.map(|gains| {
        let [low, high] = gains.map(|gain| within(gain, GAINS));
        [high, ((low * high).sqrt() - high) * DAMPING, low - high]
    });
    Block(std::array::from_fn(|frame| {
        let weight = |tap: usize| (to[tap] - from[tap]).mul_add(progress(frame), from[tap]);
        let [input, band, low] = taps[frame];
        low.mul_add(weight(2), band.mul_add(weight(1), input * weight(0)))
    }))
}

/// What the resonant low-pass gives to the other stages.
pub fn resonate(resonance: &Resonance, state: &mut FilterState, input: &Block) -> Block {
    let [mut last, mut band, mut low] = std::mem::take(&mut state.0[STAGES]);
    if resonance.is_on == [false; 2] {
        return input.clone();
    }
    let [from, to] = resonance.damping.map(|damping| within(damping, DAMPINGS));
    let at_tick = |tick: usize| {
        let cutoff = within(resonance.cutoffs[tick], CUTOFFS);
        let (sin, cos) = (sine(cutoff), sine(0.5 - cutoff));
        let damping = (to - from).mul_add(tick as f32 / 4.0, from);
        let loss = (sin * cos * damping).max(sin * sin * MARGIN);
        let scale = 2.0 / (cos.mul_add(cos, sin * sin) + loss);
        [-(sin * sin + loss), sin * cos, sin * sin].map(|term| term * scale)
    };
    let mut taps = Vec::new();
    for (frame, &input) in input.iter().enumerate() {
        let (from, to) = (at_tick(frame / TICK), at_tick(frame / TICK + 1));
        let along = ((frame % TICK) as f32 + 0.5) / TICK as f32;
        let [leak, turn, follow] = [0, 1, 2].map(|at| (to[at] - from[at]).mul_add(along, from[at]));
        let gap = (input + last).mul_add(0.5, -low);
        (band, low) = (
            band + turn.mul_add(gap, leak * band),
            low + follow.mul_add(gap, turn * band),
        );
        last = input;
        taps.push([input, band, low]);
        if taps.len() % FLUSH == 0 {
            (band, low) = flushed(band, low);
        }
    }
    let size = last.abs() + band.abs() + low.abs();
    if !size.is_finite() {
        return Block::SILENT;
    }
    if resonance.is_on[1] && size >= TINY {
        state.0[STAGES] = [last, band, low];
    }
    pass(resonance.is_on, &taps, |[_, _, low]| low)
}

/// The direct signal and the send.
pub fn filter(tones: [Tone; 2], state: &mut FilterState, input: &Block) -> [Block; 2] {
    let [low_state, high_state, shelf_state, _] = &mut state.0;
    let mut signal = input.clone();

    let cutoffs = tones.map(|tone| tone.low_pass);
    let on = cutoffs.map(|cutoff| cutoff < 0.5);
    if let Some(taps) = taps(on, cutoffs, low_state, &signal) {
        signal = pass(on, &taps, |[_, _, low]| low);
    }

    let cutoffs = tones.map(|tone| tone.high_pass);
    let on = cutoffs.map(|cutoff| cutoff > 0.0);
    if let Some(taps) = taps(on, cutoffs, high_state, &signal) {
        signal = pass(on, &taps, |[x, band, low]| band.mul_add(-DAMPING, x - low));
    }

    let on = tones.map(|tone| [tone.direct, tone.send] != [[1.0; 2]; 2]);
    match taps(on, tones.map(|tone| tone.crossover), shelf_state, &signal) {
        Some(taps) => [
            shelf(tones.map(|tone| tone.direct), &taps),
            shelf(tones.map(|tone| tone.send), &taps),
        ],
        None => [signal.clone(), signal],
    }
}
