use clangor::{Interpolation, Layout, Simd};
use clangor_testkit::pcm_wav;

use crate::rig::*;

/// A short game that crosses every kernel: slow and fast rates, stereo, loops, fades, stealing, filters,
/// compression, reverb and limiting.
fn busy_game(settings: Settings, callback: usize) -> Vec<u32> {
    let text = sound(
        "buzz",
        "mono",
        "Looping(1); PitchDev(0.5); GainDev(0.3); RandomPlayPos(1); MaxDistance(30); ReverbGain(0.5);",
    ) + &sound(
        "burst",
        "stereo",
        r#"Gain(9); PitchDev(0.1); HighPass(90); LowPass(9000); Bus("b");"#,
    ) + r#"Bus() { Name("b"); Compressor(0.9, 2); LowPass(12000); }
        I3DL2ReverbPreset() { Name("r"); RoomGain(1); RoomHFGain(0.5); ERGain(1); ReverbGain(1); }
        Space() { Name("room"); I3DL2ReverbPreset("r"); RoomGain(1); OcclusionHFGain(0.2); Sphere(0, 0, 0, 4); }"#
        + &profile("Voices(6);");
    let bank = Bank::loader()
        .file("game.snd", text)
        .file("mono.wav", pcm_wav(&[&noise(44_100, 1001, 0)]))
        .file(
            "stereo.wav",
            float_wav(&[&noise(22_050, 2000, 1), &noise(22_050, 2000, 2)]),
        );
    let mut rig = Rig::with(bank.load().unwrap(), settings.profile("test"));
    rig.callback = callback;
    let emitters = [0.01, 0.6, 1.0, 1.7, 3.0, 12.0].map(|pitch| {
        let emitter = rig.audio.emitter([0.0; 3]);
        rig.audio.play_on(emitter, Play::new("buzz").pitch(pitch));
        emitter
    });
    for frame in 0..4 {
        for (emitter, n) in emitters.into_iter().zip(0..) {
            rig.audio.move_to(
                emitter,
                [(n * n * frame) as f32 / 2.0 - 3.0, 1.0, (frame - n) as f32],
            );
        }
        rig.audio
            .listen_along([0.0; 3], [frame as f32, 0.0, -2.0], [0.0, 1.0, 0.0]);
        rig.audio.at(0.1 * f64::from(frame) + 0.0123).play("burst");
        rig.audio
            .at(0.1 * f64::from(frame) + 0.0456)
            .seek(emitters[2], 0.01);
        rig.audio
            .over(0.05)
            .set_pitch(emitters[3], 1.0 + frame as f32 / 4.0);
        rig.run(0.1);
    }
    assert!(rig.mix().left.peak() > 0.85);
    rig.output.iter().map(|sample| sample.to_bits()).collect()
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    for interpolation in [
        Interpolation::Sinc,
        Interpolation::Cubic,
        Interpolation::Linear,
    ] {
        let on = |simd| {
            busy_game(
                Settings::default().interpolation(interpolation).simd(simd),
                512,
            )
        };
        let portable = on(Simd::Portable);
        for simd in [Simd::Avx2, Simd::Avx512]
            .into_iter()
            .filter(|simd| simd.is_available())
        {
            assert!(
                on(simd) == portable,
                "{interpolation:?} differs on {simd:?}"
            );
            println!("{interpolation:?} is the same on {simd:?}");
        }
    }
}

#[test]
fn every_callback_size_gives_the_same_bytes() {
    let usual = busy_game(Settings::default(), 512);
    for callback in [1, 64, 441, 4096] {
        assert!(
            busy_game(Settings::default(), callback) == usual,
            "with {callback} frames at a time"
        );
    }
}

#[test]
fn binaural_output_has_the_same_bytes_on_every_instruction_set_and_for_every_callback_size() {
    for rate in [48_000, 44_100] {
        let settings = || Settings::default().layout(Layout::Binaural).rate(rate);
        let usual = busy_game(settings(), 512);
        assert!(usual != busy_game(Settings::default().rate(rate), 512));
        for simd in [Simd::Portable, Simd::Avx2, Simd::Avx512] {
            let is_same = || busy_game(settings().simd(simd), 512) == usual;
            assert!(!simd.is_available() || is_same(), "{simd:?} at {rate} Hz");
        }
        for callback in [1, 441, 4096] {
            assert!(
                busy_game(settings(), callback) == usual,
                "{callback} frames at {rate} Hz"
            );
        }
    }
}

#[test]
fn a_buffer_may_even_end_in_the_middle_of_a_frame() {
    let mut rig = Rig::new(&sound("it", "flat", "Pan(-1);"));
    rig.audio.play("it");
    rig.audio.update();
    let mut out = vec![0.0; 2000];
    out.chunks_mut(7)
        .for_each(|buffer| rig.renderer.render(buffer));
    assert!(out[2 * DELAY..].chunks(2).all(|frame| frame == [0.25, 0.0]));
}
