use clangor_testkit::pcm_wav;

use crate::rig::*;

const FILM: &str = r#"Sound() { Name("film"); Gain(0.5); }"#;

#[test]
fn pushed_audio_is_heard_as_a_file_of_the_same_frames_is() {
    let (left, right) = (noise(44_100, 100_000, 1), noise(44_100, 100_000, 2));
    let play = Play::new("it").at([2.0, 0.0, -3.0]).pitch(1.1);
    let mut file = Rig::playing(pcm_wav(&[&left, &right]), "Gain(0.5);", Settings::default());
    file.audio.play(play);

    let mut rig = Rig::new(&FILM.replace("film", "it"));
    let (it, feeder) = rig.audio.play_pushed(play, 44_100, 2);
    let samples: Vec<i16> = left
        .iter()
        .zip(right.iter())
        .flat_map(|(l, r)| [l, r])
        .map(|sample| (sample * 32_768.0) as i16)
        .collect();
    let (mut rest, mut feeder) = (&samples[..], Some(feeder));
    rig.game(2.2, |_, _| {
        rest = &rest[2 * feeder.as_mut().map_or(0, |feeder| feeder.push_i16(rest))..];
        feeder.take_if(|_| rest.is_empty());
    });
    assert!(rig.output == file.run(2.2).output);
    assert_eq!(
        outcomes(&rig.events(), it),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
}

#[test]
fn when_it_runs_out_it_fades_says_so_and_goes_on_from_the_same_place() {
    let ramp = Signal::from_fn(RATE, 19_200, |frame| 0.25 + frame as f64 / 96_000.0);
    let mut rig = Rig::new(FILM);
    let (it, mut feeder) = rig.audio.play_pushed("film", RATE, 1);
    assert_eq!(rig.run(0.08).audio.status(it), Status::Waiting);
    assert_eq!(feeder.push(&ramp[..9600]), 9600);
    rig.run(0.4);
    let held = rig.audio.playhead(it).unwrap();
    assert!(
        (0.185..0.2).contains(&held)
            && feeder.waiting() == 9600 - (held * 48_000.0).round() as usize
    );
    feeder.push(&ramp[9600..]);
    drop(feeder);
    let events = rig.run(0.3).events();

    let left = rig.mix().left;
    assert_eq!(left.during(0.3..0.48).peak(), 0.0);
    assert!(left.during(0.1..0.6).largest_step() < 0.18 / 240.0);
    assert_near!(left.at(0.58), 0.5 * (0.25 + (held + 0.1) / 2.0), 1e-6);
    let told = [
        Outcome::Started,
        Outcome::Virtual(Reason::Underrun),
        Outcome::Audible,
        Outcome::Ended(Reason::Finished),
    ];
    assert_eq!(outcomes(&events, it), told);
}

#[test]
fn out_of_range_it_is_used_up_in_time() {
    let mut rig = Rig::new(FILM);
    let emitter = rig.audio.emitter([-500.0, 0.0, 0.0]);
    let (_, mut feeder) = rig
        .audio
        .play_pushed(Play::new("film").on(emitter), RATE, 1);
    feeder.push(&Signal::from_fn(RATE, 40_000, |frame| {
        2.0 * LEVEL * frame as f64 / 48_000.0
    }));
    rig.run(0.32).audio.teleport(emitter, [-1.0, 0.0, 0.0]);
    assert!(feeder.waiting().abs_diff(40_000 - 15_360) <= 256);
    assert_gains(rig.run(0.2).mix().gains_at(0.5), [0.5, 0.0]);
}

#[test]
fn a_full_feeder_takes_no_more_and_bad_samples_and_formats_do_no_harm() {
    let mut rig = Rig::new(FILM);
    let (_, mut feeder) = rig.audio.play_pushed("film", RATE, 2);
    let room = feeder.room();
    assert_eq!(
        feeder.push(&[f32::NAN, f32::INFINITY, 1e-42].repeat(100_001)),
        room
    );
    assert_eq!((feeder.room(), feeder.push(&[0.0; 2])), (0, 0));
    let refused = [(0, 2), (RATE, 0), (RATE, 9)]
        .map(|(rate, channels)| rig.audio.play_pushed("film", rate, channels).0);
    let events = rig.run(0.1).events();
    assert!(rig.output.iter().all(|sample| sample.abs() < 1.0));
    assert_eq!(
        refused.map(|it| outcomes(&events, it)),
        [[Outcome::Refused(Reason::InvalidArgument)]; 3]
    );
}
