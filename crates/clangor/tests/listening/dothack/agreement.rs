//! The driver, the synthesizer and the law, against the plain rules on random cases. And the same bytes however run.

use clangor::Simd;

use super::plain::{self, Point};
use super::rig::*;
use crate::trials::{CASES, between};

const ROWS: usize = 64;

struct Case {
    row: usize,
    eye: Point,
    view_point: Point,
    source: Point,
    transparency: f32,
    /// What the plain rules give.
    raw: i32,
    hum: i32,
    pan: i32,
    is_behind: bool,
}

/// A velocity and a decay. Odd rows loop.
fn row(number: usize) -> (i8, i16) {
    (
        (127 - number * 37 % 127) as i8,
        (256 - number * 29 % 193) as i16,
    )
}

fn cases() -> Vec<Case> {
    let mut random = Random(44);
    let mut draw = || {
        let mut near =
            |centre: Point, span: f32| centre.map(|at| between(&mut random, at - span, at + span));
        let eye = near([0.0; 3], 20_000.0);
        let view_point = near(eye, 500.0);
        let span = near([3000.0; 3], 2900.0)[0];
        let (source, transparency) = (near(eye, span), near([0.5; 3], 0.5)[0]);
        let number = random.below(ROWS);
        let ((velocity, decay), (pan, is_behind)) =
            (row(number), plain::pan(source, eye, view_point)?);
        Some(Case {
            row: number,
            eye,
            view_point,
            source,
            transparency,
            raw: plain::raw(5500.0, velocity, decay, source, eye)?,
            hum: plain::hum(source, eye, transparency)?,
            pan,
            is_behind,
        })
    };
    // Under 2% are on an edge.
    let cases = Vec::from_iter((0..CASES + 200).filter_map(|_| draw()).take(CASES));
    assert_eq!(cases.len(), CASES);
    let share = |test: fn(i32) -> bool| cases.iter().filter(|it| test(it.raw)).count();
    assert!(share(|raw| raw == 0).min(share(|raw| raw == 127)) > 500);
    assert!(share(|raw| (1..127).contains(&raw)) > 2000);
    cases
}

impl Case {
    fn velocity(&self) -> i32 {
        let most = if self.row % 2 == 1 {
            127
        } else {
            row(self.row).0
        };
        self.raw.min(most.into())
    }

    fn call(&self, driver: &mut Driver) {
        let effect = Effect::new(0, 2, 60, row(self.row).0, row(self.row).1);
        driver.set_camera(Some(Camera::new(self.eye, self.view_point)));
        match self.row % 2 {
            0 => driver.play_at(effect, self.source),
            _ => _ = driver.start_loop(effect, self.source),
        }
    }
}

#[test]
fn the_drivers_bytes_agree_with_the_plain_rules() {
    for (number, case) in cases().iter().enumerate() {
        let mut driver = Driver::new([Game::Infection, Game::Outbreak][number % 2]);
        let (pan, velocity, hum) = (case.pan, case.velocity(), case.hum);
        let bend = |message| {
            if case.is_behind {
                message
            } else {
                String::new()
            }
        };
        case.call(&mut driver);
        let expected = format!(
            "C2 00 F9 01 02 {pan:02X} 00 {}FD 10 02 3C 00 {velocity:02X} 00",
            bend("F9 02 02 78 3F ".to_owned())
        );
        assert_eq!(sent(&mut driver), if velocity > 0 { &expected } else { "" });

        let slot = usize::from(case.row % 2 == 1 && velocity > 0);
        driver.start_hum();
        sent(&mut driver);
        driver.update_hum(case.source, case.transparency);
        let expected = format!(
            "FD 01 0F 3C 0{slot} {pan:02X} 00 {}FD 00 0F 3C 0{slot} {hum:02X} 00",
            bend(format!("FD 02 0F 3C 0{slot} 78 3F "))
        );
        assert_eq!(sent(&mut driver), expected);
    }
}

#[test]
fn the_synthesizers_levels_agree_with_the_plain_rules() {
    let mut port = Port::new(&[(0, flat())]);
    for case in cases() {
        port.driver.load_area();
        case.call(&mut port.driver);
        assert_eq!(
            port.volumes(),
            plain::volumes(case.velocity(), 127, case.pan)
        );
        port.rig.output.clear();
    }
}

#[test]
fn the_laws_levels_agree_with_the_plain_rules() {
    let sounds = (0..ROWS).map(|number| {
        let (gain, decay) = (f32::from(row(number).0) / 127.0, row(number).1);
        let own = format!(
            r#"Gain({gain}); Constant("Decay", {decay}); Looping({});"#,
            number % 2
        );
        sound(&format!("row{number}"), "flat", &own)
    });
    let mut rig = project(&String::from_iter(sounds), &[(0, flat())], settings());
    for case in cases() {
        let forward = [0, 1, 2].map(|axis| case.view_point[axis] - case.eye[axis]);
        rig.audio.listen_along(case.eye, forward, UP);
        let playing = rig.audio.play_at(case.source, &*format!("row{}", case.row));
        assert_eq!(
            volumes(&mut rig),
            plain::volumes(case.velocity(), 127, case.pan)
        );
        rig.audio.stop(playing);
        rig.output.clear();
    }
}

/// Effects, loops and the hum, with envelopes, reverb and stealing, under the profile as it is built in.
fn skirmish(simd: Simd, callback: usize) -> Vec<u32> {
    let programs = [
        (
            0,
            Program::of_wave(3)
                .envelope([0xA476, 0xCB2A])
                .sample(41, 15),
        ),
        (1, Program::of_wave(BLIP)),
        (31, Program::of_wave(SINE)),
    ];
    let text = midi("port", "") + &sound("it", "tone", "ReverbGain(1);");
    let settings = settings().profile("dothack").simd(simd);
    let (mut port, mut random) = (Port::of(project(&text, &programs, settings)), Random(3));
    port.rig.callback = callback;
    port.driver.start_hum();
    for frame in 0..40 {
        let place = [0; 3].map(|_| random.below(6000) as f32 - 3000.0);
        let effect = Effect::new(frame % 2, 0, 40 + random.below(40) as u8, 20, 256);
        port.driver.play_at(effect, place);
        port.driver.start_loop(effect, place);
        port.driver.stop_loop(random.below(7) as u8 + 1);
        port.driver.update_hum(place, 0.5);
        port.rig.audio.play_at(place, Play::new("it").gain(0.1));
        port.send(&[]).rig.run(1.0 / 60.0);
    }
    assert!(port.rig.mix().left.rms() > 0.05);
    port.rig.output.iter().map(|it| it.to_bits()).collect()
}

#[test]
fn every_instruction_set_and_callback_size_gives_the_same_bytes() {
    let usual = skirmish(Simd::Portable, 512);
    for simd in [Simd::Avx2, Simd::Avx512] {
        assert!(
            !simd.is_available() || skirmish(simd, 512) == usual,
            "{simd:?}"
        );
    }
    for callback in [1, 64, 441, 4096] {
        assert!(skirmish(Simd::Auto, callback) == usual, "by {callback}");
    }
}
