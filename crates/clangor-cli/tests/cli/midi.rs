use clangor_testkit::assert_near;
use clangor_testkit::midi::{Track, file};
use clangor_testkit::soundfont::{BankFile, zone};

use crate::desk::Desk;

/// One preset, in which middle C is a loop of 441 Hz at half scale, so many semitones up.
fn bank(semitones: i16) -> BankFile {
    let mut bank = BankFile::of_one_zone(2, zone(&[]), zone(&[(54, 1), (51, semitones)]));
    bank.words[..1000]
        .iter_mut()
        .zip(0..)
        .for_each(|(word, frame)| {
            *word = (16_384.0 * (std::f64::consts::TAU * f64::from(frame) / 50.0).sin()) as i16
        });
    bank
}

pub fn desk(track: Track) -> Desk {
    let desk = Desk::new();
    desk.write(
        "tune.dat",
        file(0, 480, &[track.note(480..960, 0, 69, 127).end(960)]),
    );
    desk.write("low.sf2", bank(-9).bytes());
    desk.write("high.sf2", bank(3).bytes());
    desk
}

#[test]
fn a_song_is_rendered_with_its_tail() {
    let desk = desk(Track::default());
    desk.run(
        "midi tune.dat --bank low.sf2 --reverb 0 --gain 2 -o dry.wav",
        0,
    );
    let [left, _] = desk.audio("dry.wav");
    assert_near!(
        left.during(0.55..0.95).level_of(441.0),
        0.5 * (100.0f64 / 127.0).powi(2) * 0.5f64.sqrt(),
        1e-3
    );
    assert_eq!(left.during(0.0..0.499).peak(), 0.0);
    assert!(left.sounding().end < 49_000);

    let said = desk.run("midi tune.dat --bank low.sf2 -o wet.wav", 0);
    assert!(!said.err.contains("warning"), "{}", said.err);
    assert!(desk.audio("wet.wav")[0].during(1.2..1.5).rms() > 1e-4);
}

#[test]
fn a_later_bank_wins_and_a_user_bank_is_bank_one() {
    let hertz = |track: Track, banks: &str| {
        let desk = desk(track);
        desk.run(&format!("midi tune.dat {banks} --reverb 0 -o out.wav"), 0);
        desk.audio("out.wav")[0]
            .during(0.55..0.95)
            .frequency()
            .round()
    };
    assert_eq!(
        hertz(Track::default(), "--bank low.sf2 --bank high.sf2"),
        882.0
    );
    assert_eq!(
        hertz(Track::default(), "--bank low.sf2 --user-bank high.sf2"),
        441.0
    );
    assert_eq!(
        hertz(
            Track::default().at(0, &[0xB0, 0, 1]).at(0, &[0xC0, 0]),
            "--bank low.sf2 --user-bank high.sf2"
        ),
        882.0
    );
}

#[test]
fn problems_name_the_users_own_files() {
    let desk = desk(Track::default().at(0, &[0xC0, 40]));
    desk.run("midi tune.dat --bank low.sf2 -o out.wav", 0)
        .mentions(&["warning", "0:40"]);
    desk.run("midi low.sf2 --bank high.sf2 -o a.wav", 1)
        .mentions(&["`low.sf2`"]);
    desk.run("midi tune.dat --bank p/tone.wav -o a.wav", 1)
        .mentions(&["tone.wav"]);
    desk.run("midi tune.dat --bank none.sf2 -o a.wav", 1)
        .mentions(&["`none.sf2`"]);
    desk.run("midi tune.dat --bank low.sf2 -o low.sf2", 2)
        .mentions(&["both an input and an output"]);
    desk.run("midi tune.dat -o a.wav", 2).mentions(&["--bank"]);
    assert!(!desk.path("a.wav").exists());
}

#[test]
fn a_scene_plays_notes_sets_controls_and_vectors_and_sends_messages() {
    let desk = Desk::with(
        r#"Sound() { Name("organ"); Patch("font", 0, 0); Mode3D(0); } Midi() { Name("synth"); SoundFont("font"); ReverbGain(0); }
        Watchers() { Name("w"); MotionScale("v", "y", 0, 1) { Drive("organ", "Gain", 0, 1); } Match("on", 1) { Play("organ"); } }
        Scene() { Name("s"); Duration(2);
            At(0) { PlayNote("organ", 72, 0.5); }
            At(0.5) { Control("organ", "Cents", 1200); }
            At(1) { Stop("organ"); Play("synth"); Message("synth", 144, 48, 127); }
            At(1.5) { Stop("synth"); Place("e", 0, 0, 0); Play("w", "e"); SetVector("e", "v", 9, 0.3, 9); Set("e", "on", 1); } }"#,
    );
    desk.write("p/font.sf2", bank(0).bytes());
    let [left, _] = desk.render("--scene s");
    let soft = (64.0f64 / 127.0).powi(2);
    let note = 0.5 * (100.0f64 / 127.0).powi(2) * 0.5f64.sqrt();
    for (start, hertz, gain) in [
        (0.1, 882.0, soft),
        (0.6, 1764.0, soft),
        (1.1, 220.5, note),
        (1.6, 441.0, 0.3),
    ] {
        assert_near!(
            left.during(start..start + 0.35).level_of(hertz),
            0.5 * gain,
            1e-3
        );
    }
    // A sustained patch is a loop, and so lasts ten seconds.
    assert_eq!(desk.render("--sound organ")[0].sounding().end, 480_000);
}
