//! Banks that come and go.

use std::io;

use bevy::prelude::*;
use bevy_clangor::clangor::Outcome::{Ended, Refused, Started};
use bevy_clangor::clangor::{Bank, Reason, Settings};
use bevy_clangor::prelude::*;
use clangor_testkit::assert_near;

use crate::rig::{HIGH, LEVEL, LOW, Rig, SOUNDS, built, tone};

const LEVEL_SOUNDS: &str =
    r#"Sound() { Name("gulls"); Inherit("hum"); Gain(0.5); SampleList() { Sample("high"); } }"#;

/// A bank that goes on loading until the function is called.
fn slow(rig: &Rig, config: &str) -> (Handle<BankAsset>, impl FnOnce() + use<>) {
    let bank = Bank::loader().file("slow.bank", built(config)).load();
    let (release, released) = async_channel::bounded::<()>(1);
    let handle = rig.server().add_async(async move {
        _ = released.recv().await;
        bank.map(BankAsset::from).map_err(io::Error::other)
    });
    (handle, move || drop(release))
}

fn hum_at(gain: f64) -> String {
    format!(
        r#"Sound() {{ Name("hum"); Looping(1); Gain({gain}); SampleList() {{ Sample("low"); }} }}"#
    )
}

#[test]
fn a_level_comes_and_goes_while_the_common_bank_plays() {
    let mut rig = Rig::with("");
    rig.write("harbour.bank", built(LEVEL_SOUNDS));
    rig.spawn(SoundPlayer::new("hum"));
    let level = rig.load("harbour.bank");
    let gulls = rig.spawn(SoundPlayer::new("gulls"));
    assert_near!(rig.listen().left.level_of(HIGH), 0.5 * LEVEL, 0.001);

    rig.entity(level).despawn();
    let mix = rig.listen();
    assert_near!(mix.left.level_of(HIGH), 0.0, 0.001);
    assert_near!(mix.left.level_of(LOW), LEVEL, 0.001);
    assert_eq!(
        rig.outcomes("gulls")[1],
        (Ended(Reason::Unloaded), Some(gulls))
    );
    assert_eq!(rig.world().resource::<Assets<BankAsset>>().len(), 1);
    assert_eq!(rig.log(), [""; 0]);
}

#[test]
fn a_bank_stays_while_any_entity_holds_it() {
    let mut rig = Rig::empty();
    rig.write("sounds.snd", SOUNDS);
    let (first, second) = (rig.load("sounds.snd"), rig.load("sounds.snd"));
    rig.spawn(SoundPlayer::new("hum"));
    rig.entity(first).despawn();
    assert_near!(rig.listen().left.level_of(LOW), LEVEL, 0.001);

    let bank = rig.entity(second).take::<SoundBank>().unwrap();
    let third = rig.spawn(bank);
    assert_near!(rig.listen().left.level_of(LOW), LEVEL, 0.001);
    rig.entity(third).remove::<SoundBank>();
    assert_eq!(rig.listen().left.peak(), 0.0);
    assert_eq!(rig.log(), [""; 0]);
}

#[test]
fn the_bank_that_was_spawned_first_wins_even_if_it_loads_last() {
    let mut rig = Rig::empty();
    let (slow, release) = slow(&rig, &hum_at(0.5));
    rig.write("quick.snd", hum_at(1.0));
    let quick = rig.server().load("quick.snd");
    let first = rig.spawn(SoundBank(slow));
    rig.spawn(SoundBank(quick.clone()));
    rig.spawn(SoundPlayer::new("hum"));
    rig.run_until("the second has loaded", |rig| {
        rig.server().is_loaded(&quick)
    });
    assert_eq!(rig.listen().left.peak(), 0.0);

    release();
    rig.run_until("both have loaded", Rig::has_loaded);
    assert_near!(rig.listen().left.level_of(LOW), 0.5 * LEVEL, 0.001);
    rig.entity(first).despawn();
    assert_near!(rig.listen().left.level_of(LOW), LEVEL, 0.001);
}

#[test]
fn sounds_wait_for_a_loading_bank_unless_they_are_there_already() {
    let mut rig = Rig::with("");
    let (level, release) = slow(&rig, LEVEL_SOUNDS);
    rig.spawn(SoundBank(level));
    for sound in ["gulls", "hum", "typo"] {
        rig.play(PlaySound::new(sound));
    }
    let withdrawn = rig.spawn(SoundPlayer::new("gulls"));
    let mix = rig.listen();
    assert_near!(mix.left.level_of(LOW), LEVEL, 0.001);
    assert!(!rig.has_loaded() && rig.outcomes("typo").is_empty());

    rig.entity(withdrawn).despawn();
    release();
    rig.run_until("it has loaded", Rig::has_loaded);
    assert_near!(rig.listen().left.level_of(HIGH), 0.5 * LEVEL, 0.001);
    assert_eq!(rig.outcomes("gulls"), [(Started, None)]);
    assert_eq!(
        rig.outcomes("typo"),
        [(Refused(Reason::UnknownSound), None)]
    );
}

#[test]
fn a_call_on_the_engine_that_comes_too_soon_is_logged() {
    let mut rig = Rig::empty();
    let (bank, _release) = slow(&rig, SOUNDS);
    rig.spawn(SoundBank(bank));
    rig.audio().engine().play("hum");
    rig.audio().engine().set_bus_gain("music", 0.5);
    rig.listen();
    assert_eq!(rig.times_logged("a bank is still loading"), 2);
}

#[test]
fn a_bank_that_fails_holds_up_no_other_and_keeps_its_place() {
    let mut rig = Rig::empty();
    rig.write("first.bank", "not a bank");
    rig.write("second.snd", hum_at(1.0));
    let first = rig.server().load("first.bank");
    rig.spawn(SoundBank(first.clone()));
    rig.spawn(SoundPlayer::new("hum"));
    rig.load("second.snd");
    assert!(rig.server().load_state(&first).is_failed());
    assert_near!(rig.listen().left.level_of(LOW), LEVEL, 0.001);

    rig.write("first.bank", built(&hum_at(0.5)));
    rig.server().reload("first.bank");
    rig.run_until("it has loaded", |rig| rig.server().is_loaded(&first));
    assert_near!(rig.listen().left.level_of(LOW), 0.5 * LEVEL, 0.001);
}

#[test]
fn a_banks_problems_are_logged_once_and_the_rest_of_it_plays() {
    let mut rig = Rig::empty();
    let broken = r#"Sound() { Name("x"); SampleList() { Sample("absent"); } }"#;
    rig.write("sounds.snd", [SOUNDS, broken].concat());
    rig.write("harbour.snd", LEVEL_SOUNDS);
    rig.load("sounds.snd");
    rig.load("harbour.snd");
    rig.spawn(SoundPlayer::new("hum"));
    assert_near!(rig.listen().left.level_of(LOW), LEVEL, 0.001);
    assert_eq!(rig.times_logged("no sample named `absent`"), 1);
}

#[test]
fn the_plugins_own_bank_comes_first() {
    let loader = Bank::loader().file("a.snd", hum_at(0.5));
    let bank = loader.file("low.wav", tone(LOW)).load().unwrap();
    let plugin = ClangorPlugin::offline(Settings::default()).bank(bank);
    let mut rig = Rig::new(plugin, |_, _| {});
    rig.write("sounds.snd", SOUNDS);
    rig.load("sounds.snd");
    rig.spawn(SoundPlayer::new("hum"));
    assert_near!(rig.listen().left.level_of(LOW), 0.5 * LEVEL, 0.001);
}

#[test]
#[should_panic = "cannot start Clangor"]
fn a_bad_setting_is_reported_when_the_plugin_is_added() {
    let settings = Settings::default().profile("absent");
    Rig::new(ClangorPlugin::offline(settings), |_, _| {});
}
