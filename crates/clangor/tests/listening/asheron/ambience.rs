//! The scheduler of ambient sounds, alone and driving an engine.

use clangor::Axes;
use clangor::law::asheron::{Ambience, Ambient, Cue};

use super::amplitude;
use crate::rig::*;

type Cell = ([f32; 3], &'static [usize]);

fn among(entries: &[Ambient], cells: &[Cell]) -> Ambience {
    let mut ambience = Ambience::new(entries.iter().copied(), 7);
    ambience.listen_from([0.0; 3], cells.iter().copied());
    ambience
}

/// Each cue with its time, from a game at 50 frames a second.
fn cues(mut ambience: Ambience, seconds: u32) -> Vec<(f64, Cue)> {
    let mut cues = Vec::new();
    for time in (0..seconds * 50).map(|frame| f64::from(frame) / 50.0) {
        cues.extend(ambience.due(time).map(|cue| (time, cue)));
    }
    cues
}

/// The bearings and distances of a sound that plays on every frame.
fn places(cells: &[Cell]) -> Vec<(f32, f32)> {
    let cues = cues(among(&[Ambient::new(1.0, 1.0, 0.0, 0.0)], cells), 80);
    let polar = |(_, cue): &(f64, Cue)| {
        let [east, north, up] = cue.position.unwrap();
        assert_eq!(up, 0.0);
        (east.atan2(north).to_degrees(), east.hypot(north))
    };
    cues.iter().map(polar).collect()
}

fn extremes(values: impl Iterator<Item = f32> + Clone) -> [f64; 2] {
    [f32::min, f32::max].map(|pick| values.clone().reduce(pick).unwrap().into())
}

#[test]
fn a_continuous_sound_repeats_without_drift_at_its_share_of_its_volume() {
    let entries = [
        Ambient::new(0.8, 0.0, 1.01, 9.0),
        Ambient::new(0.14, 0.0, 1.0, 1.0),
    ];
    // The weights are 1, 0.25 and 0, so the second entry comes to 0.028.
    let cells: [Cell; 3] = [
        ([10.0, 0.0, 0.0], &[0]),
        ([0.0, 40.0, 0.0], &[1]),
        ([121.0, 0.0, 0.0], &[0, 1]),
    ];
    let cues = cues(among(&entries, &cells), 100);
    assert_eq!(cues.len(), 99);
    for (count, (time, cue)) in cues.into_iter().enumerate() {
        assert_near!(time, 1.01 * count as f64, 0.021);
        assert_near!(cue.volume.into(), 0.64, 1e-6);
        assert_eq!((cue.entry, cue.position), (0, None));
    }
}

#[test]
fn an_intermittent_sound_keeps_its_volume_and_has_its_share_of_its_chance() {
    let entry = |chance| [Ambient::new(0.7, chance, 1.0, 3.0)];
    let sure = cues(among(&entry(1.0), &[([15.0, 0.0, 0.0], &[0])]), 4000);
    let [shortest, longest] = extremes(sure.windows(2).map(|pair| (pair[1].0 - pair[0].0) as f32));
    assert_near!(shortest, 1.0, 0.03);
    assert_near!(longest, 3.0, 0.03);
    assert_near!(sure.len() as f64, 2000.0, 60.0);

    let halved: [Cell; 2] = [([15.0, 0.0, 0.0], &[0]), ([-15.0, 0.0, 0.0], &[])];
    let rare = cues(among(&entry(0.6), &halved), 4000);
    assert_near!(rare.len() as f64, 600.0, 60.0);
    assert!(rare.iter().all(|(_, cue)| cue.volume == 0.7));
}

#[test]
fn a_sound_comes_from_its_cells_sector_and_more_often_from_the_near_end() {
    let places = places(&[([40.0, 0.0, 9.0], &[0]), ([60.0, 0.0, 0.0], &[0])]);
    let bearings = extremes(places.iter().map(|place| place.0));
    let distances = extremes(places.iter().map(|place| place.1));
    for (measured, expected) in [bearings, distances]
        .concat()
        .into_iter()
        .zip([78.75, 101.25, 30.0, 70.0])
    {
        assert_near!(measured, expected, 0.1);
    }
    let near = places.iter().filter(|place| place.1 < 40.0).count();
    assert_near!(near as f64 / places.len() as f64, 0.5, 0.03);
}

#[test]
fn a_cell_underfoot_is_heard_evenly_from_every_side() {
    let places = places(&[([10.0, 9.0, 0.0], &[0])]);
    let [nearest, farthest] = extremes(places.iter().map(|place| place.1));
    assert_near!(nearest, 4.0, 0.02);
    assert_near!(farthest, 10.0, 0.02);
    for sector in 0..8 {
        let within = places
            .iter()
            .filter(|place| ((place.0 / 45.0).round() as i32).rem_euclid(8) == sector);
        assert_near!(within.count() as f64, 500.0, 70.0);
    }
}

#[test]
fn shares_change_only_when_the_listener_enters_another_cell() {
    let mut ambience = Ambience::new([Ambient::new(1.0, 0.0, 1.0, 1.0)], 0);
    let cells: [Cell; 2] = [([0.0; 3], &[0]), ([40.0, 0.0, 0.0], &[])];
    let volumes = [(0.0, 0.0), (1.0, 23.9), (2.0, 40.0)].map(|(time, east)| {
        ambience.listen_from([east, 0.0, 0.0], cells);
        ambience.due(time).next().unwrap().volume
    });
    assert_eq!(volumes, [0.8, 0.8, 0.2]);
}

#[test]
fn the_scheduler_drives_an_engine() {
    let names = ["a", "b"];
    let settings = Settings::default()
        .profile("asheron")
        .axes(Axes::Z_UP_RIGHT_HANDED);
    let mut rig = Rig::with(
        bank(&names.map(|tone| sound(tone, tone, "")).concat()),
        settings,
    );
    let entries = [
        Ambient::new(0.5, 0.0, 2.0, 2.0),
        Ambient::new(1.0, 1.0, 2.0, 2.0),
    ];
    let mut ambience = Ambience::new(entries, 3);
    let mut distances = Vec::new();
    rig.game(8.0, |audio, time| {
        ambience.listen_from([0.0; 3], [([30.0, 0.0, 0.0], [0, 1])]);
        for cue in ambience.due(time) {
            let play = Play::new(names[cue.entry]).gain(cue.volume);
            audio.play(cue.position.map_or(play, |place| play.at(place)));
            distances.extend(
                cue.position
                    .map(|[east, north, _]| f64::from(east.hypot(north))),
            );
        }
    });

    let mix = rig.mix();
    assert_eq!(distances.len(), 4);
    for (start, distance) in [0.0, 2.0, 4.0, 6.0].into_iter().zip(distances) {
        let gains = |hertz| {
            [&mix.left, &mix.right]
                .map(|side| side.during(start + 0.2..start + 0.8).level_of(hertz) / LEVEL)
        };
        assert_gains(gains(400.0), [amplitude(-6); 2]);
        // Within 11.25 degrees of abeam, the pan is 14 dB.
        let level = decibels(25.0 / distance.powi(2)).ceil() as i32;
        assert_gains(gains(700.0), [amplitude(level - 14), amplitude(level)]);
        assert_eq!(mix.right.during(start + 1.2..start + 1.9).peak(), 0.0);
    }
}
