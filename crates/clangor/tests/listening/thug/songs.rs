//! The order of a playlist.

use clangor::law::thug::Random;

use super::vectors::ORDERS;
use crate::rig::*;

/// Eight tracks, each a tenth of a second at a level that tells its number.
fn radio(properties: &str, settings: Settings) -> Rig {
    let tracks: String = (0..8)
        .map(|track| format!(r#"Track("t{track}");"#))
        .collect();
    let text =
        format!(r#"Playlist() {{ Name("radio"); {properties} TrackList() {{ {tracks} }} }}"#);
    let bank = (0..8).fold(Bank::loader().file("radio.snd", text), |loader, track| {
        let signal = Signal::from_fn(RATE, 4800, |_| f64::from(track + 1) / 16.0);
        loader.file(format!("t{track}.wav"), float_wav(&[&signal]))
    });
    let mut rig = Rig::with(bank.load().unwrap(), settings.profile("thug"));
    rig.decodes = true;
    rig.audio.play("radio");
    rig
}

fn heard(rig: &Rig) -> Vec<u32> {
    let left = rig.mix().left;
    let levels = left
        .iter()
        .skip(2400)
        .step_by(4800)
        .map(|sample| (16.0 * sample).round() as u32);
    levels.filter_map(|level| level.checked_sub(1)).collect()
}

const SHUFFLED: &str = "Looping(1); Shuffle(1);";

#[test]
fn songs_come_in_the_games_order_unless_the_seed_is_another() {
    let order =
        |properties, seed| heard(radio(properties, Settings::default().seed(seed)).run(2.4));
    assert_eq!(order(SHUFFLED, 0), ORDERS.concat());
    assert_eq!(order("Shuffle(1);", 0), ORDERS[0]);
    assert_eq!(order("Looping(1);", 0), [0, 1, 2, 3, 4, 5, 6, 7].repeat(3));
    assert_ne!(order(SHUFFLED, 1)[..8], ORDERS[0]);
}

#[test]
fn switching_a_track_off_shuffles_the_rest_again() {
    let mut rig = radio(SHUFFLED, Settings::default());
    rig.run(0.15).audio.switch_track("radio", "t3", false);
    let (mut random, mut rest) = (Random::default(), [0, 1, 2, 4, 5, 6, 7]);
    random.shuffle(&mut [0, 1, 2, 3, 4, 5, 6, 7], 0);
    random.shuffle(&mut rest, ORDERS[0][7]);
    assert_eq!(heard(rig.run(0.75)), [&ORDERS[0][..2], &rest].concat());
}

#[test]
fn a_switch_during_the_last_song_of_an_order_never_repeats_that_song() {
    for seed in 0..40 {
        let mut rig = radio(SHUFFLED, Settings::default().seed(seed));
        rig.run(0.75).audio.switch_track("radio", "t3", false);
        let order = heard(rig.run(0.15));
        assert_ne!(order[7], order[8], "with a seed of {seed}");
    }
}
