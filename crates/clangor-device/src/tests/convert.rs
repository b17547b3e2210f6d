//! The conversion of rates and speakers.

use std::f64::consts::TAU;

use assert_no_alloc::assert_no_alloc;

use crate::convert::{Converter, Shape};
use crate::speakers::layout;

fn shape(rate: u32, channels: u16) -> Shape<'static> {
    let speakers = layout(channels).unwrap();
    Shape {
        rate,
        channels: channels.into(),
        speakers,
    }
}

/// A stereo pair of tones, at a time in seconds.
fn tones(time: f64) -> [f32; 2] {
    [440.0, 1000.0].map(|hertz| (0.5 * (TAU * hertz * time).sin()) as f32)
}

/// What one frame becomes.
fn routed(frame: &[f32], to: Shape) -> Vec<f32> {
    let mut out = vec![f32::NAN; to.channels];
    let mut converter = Converter::new(shape(to.rate, frame.len() as u16), to);
    converter.fill(&mut out, |feed| feed.copy_from_slice(frame));
    out.iter()
        .map(|sample| (sample * 100.0).round() / 100.0)
        .collect()
}

#[test]
fn tones_keep_their_pitch_and_phase_at_any_rate_and_callback_size_without_allocating() {
    for rate in [8_000, 16_000, 22_050, 44_100, 48_000, 96_000, 192_000] {
        for callback in [1, 441, 4096] {
            let mut converter = Converter::new(shape(48_000, 2), shape(rate, 2));
            let mut out = vec![f32::NAN; 2 * 9000];
            let mut pulled = 0;
            assert_no_alloc(|| {
                for buffer in out.chunks_mut(2 * callback) {
                    converter.fill(buffer, |feed| {
                        for frame in feed.chunks_mut(2) {
                            frame.copy_from_slice(&tones(f64::from(pulled) / 48_000.0));
                            pulled += 1;
                        }
                    });
                }
            });
            // The first frames ring, because the tones start from nothing.
            for (frame, index) in out.chunks(2).zip(0..).skip(200) {
                let [left, right] = tones(f64::from(index) / f64::from(rate));
                let error = (frame[0] - left).abs() + (frame[1] - right).abs();
                assert!(error < 1e-3, "{error} at frame {index} of {rate} Hz");
            }
            let ahead = f64::from(pulled) / 48_000.0 - 9000.0 / f64::from(rate);
            assert!(
                (0.0..=converter.delay().as_secs_f64()).contains(&ahead),
                "{ahead}"
            );
        }
    }
}

#[test]
fn a_device_with_more_speakers_leaves_the_others_silent() {
    assert_eq!(routed(&[0.5], shape(48_000, 2)), [0.5, 0.5]);
    assert_eq!(routed(&[1.0, 2.0], shape(48_000, 4)), [1.0, 2.0, 0.0, 0.0]);
    assert_eq!(
        routed(&[1.0, 2.0, 3.0, 4.0], shape(48_000, 6)),
        [1.0, 2.0, 0.0, 0.0, 3.0, 4.0]
    );
    let interface = Shape {
        channels: 3,
        ..shape(48_000, 2)
    };
    assert_eq!(routed(&[1.0, 2.0], interface), [1.0, 2.0, 0.0]);
}

#[test]
fn a_device_with_fewer_speakers_folds_the_others_in() {
    let surround = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    assert_eq!(routed(&surround[..2], shape(48_000, 1)), [1.5]);
    assert_eq!(
        routed(&surround, shape(48_000, 6)),
        [1.0, 2.0, 3.0, 4.0, 12.0, 14.0]
    );
    // 1 + (3 + 5 + 7) / sqrt(2), and 2 + (3 + 6 + 8) / sqrt(2). The LFE channel is left out.
    assert_eq!(routed(&surround, shape(48_000, 2)), [11.61, 14.02]);
}
