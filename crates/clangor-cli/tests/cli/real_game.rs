//! Needs Debian's `chromium-bsu-data`: 8-bit and 16-bit mono files at 22,050 Hz.

use std::f32::consts::FRAC_1_SQRT_2;
use std::process::Command;

use crate::desk::{Desk, Said, largest_error};

const WAVS: &str = "/usr/share/games/chromium-bsu/wav";
const BATTLE: &str = r#"
Bus() { Name("music"); Gain(0.25); }
Sound() { Name("music"); Bus("music"); Looping(1); SampleList() { Sample("music_menu"); } }
Sound() { Name("boom"); Gain(0.5); MinDistance(10); MaxDistance(110); SampleList() { Sample("boom"); } }
Sound() { Name("big"); Inherit("boom"); SampleList() { Sample("explobig"); } }
Sound() { Name("power"); Gain(0.4); Pan(0.5); SampleList() { Sample("power"); } }
Scene() { Name("battle"); Duration(6);
    At(0) { Play("music"); }
    At(1) { PlayAt("boom", -5, 0, 0); }
    At(1.5) { PlayAt("big", 0, 0, -60); }
    At(4) { Play("power"); }
}"#;

/// The scene's left and right, summed from ffmpeg's reading of the files at `rate`.
fn expected(desk: &Desk, rate: usize) -> [Vec<f32>; 2] {
    let mut sides = [(); 2].map(|()| vec![0.0; 6 * rate]);
    for (file, repeats, start, gains) in [
        ("music_menu", 1, 0.0, [0.25, 0.25]),
        ("boom", 0, 1.0, [0.5, 0.0]),
        ("exploBig", 0, 1.5, [0.5 * 0.5 * FRAC_1_SQRT_2; 2]),
        ("power", 0, 4.0, [0.2, 0.4]),
    ] {
        let words = format!(
            "-v error -stream_loop {repeats} -i {WAVS}/{file}.wav \
             -af aformat=flt,aresample={rate} -f f32le -"
        );
        let bytes = Said::by(desk.prepare(Command::new("ffmpeg"), &words), 0).out;
        for (side, gain) in sides.iter_mut().zip(gains) {
            let frames = side.iter_mut().skip((start * rate as f64) as usize);
            for (frame, sample) in frames.zip(bytes.as_chunks().0) {
                *frame += gain * f32::from_le_bytes(*sample);
            }
        }
    }
    sides
}

#[test]
fn at_the_files_own_rate_a_scene_is_the_sum_of_their_audio() {
    let desk = Desk::with(BATTLE);
    let mix = desk.render(&format!("{WAVS} --scene battle --rate 22050"));
    for (side, expected) in expected(&desk, 22_050).iter().enumerate() {
        let error = largest_error(&mix[side], expected, 1.0);
        assert!(error < 1e-5, "side {side} is out by {error}");
    }
}

#[test]
fn at_48_khz_it_agrees_with_ffmpegs_resampler() {
    let desk = Desk::with(BATTLE);
    let mix = desk.render(&format!("{WAVS} --scene battle"));
    for (side, expected) in expected(&desk, 48_000).iter().enumerate() {
        let pairs = mix[side].iter().zip(expected);
        let error: f32 = pairs.map(|(a, b)| (a - b).powi(2)).sum();
        let energy: f32 = expected.iter().map(|sample| sample * sample).sum();
        // The two filters differ near 11 kHz, where these files still have some sound.
        let decibels = 10.0 * (error / energy).log10();
        assert!(decibels < -30.0, "side {side} differs at {decibels} dB");
    }
}
