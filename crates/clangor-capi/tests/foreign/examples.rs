//! Builds the examples, and listens to them.

use std::f64::consts::FRAC_PI_4;
use std::fs;

use clangor_testkit::pulse::SINK;
use clangor_testkit::{Signal, pcm_wav};

use crate::site::*;

fn from_s16(bytes: &[u8], channels: usize) -> Vec<Signal> {
    let samples = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&it| f32::from(i16::from_le_bytes(it)) / 32_768.0);
    Signal::split(RATE, channels, &Vec::from_iter(samples))
}

#[test]
fn the_device_example_is_heard_from_the_shared_and_the_static_library_through_cmake() {
    let mut site = Site::new();
    site.server.start(RATE);
    site.run(&format!(
        r#"cmake -S "$CRATE/examples" -B . -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_C_FLAGS="-std=c99 {STRICT}"
        cmake --build ."#
    ));
    for (program, is_shared) in [("device", true), ("device_static", false)] {
        assert_eq!(
            site.run(&format!("readelf -d {program}"))
                .contains("[libclangor.so]"),
            is_shared
        );
        let recorder = site.server.record(SINK, RATE, 2);
        assert_eq!(site.run(&format!("./{program} 0.3")), "beep: finished\n");
        let sides = Signal::split(RATE, 2, &recorder.sound(20_000));
        // Half of full scale, half of the way to silence, and with a sine of 0.6 to the right.
        let (right, left) = (1.6 * FRAC_PI_4).sin_cos();
        for (side, share) in sides.iter().zip([left, right]) {
            assert_near(side.during(0.05..0.4).level_of(440.0), 0.25 * share, 0.002);
        }
    }
    assert_eq!(
        site.run(&format!("{VALGRIND} ./device 0.3")),
        "beep: finished\n"
    );
}

#[test]
fn the_sdl_example_mixes_a_stream_and_an_effect_on_five_channels() {
    let site = Site::new();
    // The checksum is that of `song`. The second entry must not be heard.
    let [song, other] =
        [300.0, 700.0].map(|hertz| pcm_wav(&[&Signal::tone(RATE, hertz, 0.5, 1.2)]));
    let length = song.len() as u32;
    site.write(
        "pcm.dat",
        [2, 0xcc12_115e, 0, length, 0xdddd_dddd, length, length]
            .map(u32::to_le_bytes)
            .concat(),
    );
    site.write("pcm.wad", [song, other].concat());
    site.compile("$CRATE/examples/sdl2.c", "sdl2");
    let disk = "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=out.raw";
    site.run(&format!("{disk} ./program pcm.dat song"));

    let speakers = from_s16(&fs::read(site.path("out.raw")).unwrap(), 5);
    let start = speakers[0].sounding().start as f64 / f64::from(RATE);
    let spread =
        |left: f64, right: f64| [left, right, (left + right) / 2.0, left / 2.0, right / 2.0];
    // The PC halves a stream and quarters an effect, which has 0.5625 left at half of its radius.
    let stream = spread(1.0, 1.0).map(|share| 0.5 * 0.8 * share / 2.0);
    let effect = spread(1.0 - 1.6 * 1.6 / 4.0, 1.0 - 0.4 * 0.4 / 4.0)
        .map(|share| 0.5 * 0.5625 * share / 4.0);
    for (index, speaker) in speakers.iter().enumerate() {
        let [alone, both] =
            [0.02..0.2, 0.55..0.75].map(|it| speaker.during(start + it.start..start + it.end));
        assert_near(alone.level_of(300.0), stream[index], 0.001);
        assert_near(alone.level_of(1000.0) + alone.level_of(700.0), 0.0, 0.001);
        assert_near(both.level_of(300.0), stream[index], 0.001);
        assert_near(both.level_of(1000.0), effect[index], 0.001);
    }
    site.run(&format!("{disk} {VALGRIND} ./program pcm.dat song"));
}

#[test]
fn the_python_example_renders_two_notes() {
    let site = Site::new();
    site.run(r#"python3 "$CRATE/examples/render.py" "$PREFIX/lib/libclangor.so" notes.wav"#);
    let sides = from_s16(&fs::read(site.path("notes.wav")).unwrap()[44..], 2);
    for (side, second) in sides.iter().zip([0.0, 0.25]) {
        assert_eq!(side.samples.len(), RATE as usize);
        assert_near(side.during(0.1..0.45).level_of(400.0), 0.5, 0.002);
        assert_near(side.during(0.6..1.0).level_of(400.0), 0.0, 0.002);
        assert_near(side.during(0.6..1.0).level_of(600.0), second, 0.002);
    }
}
