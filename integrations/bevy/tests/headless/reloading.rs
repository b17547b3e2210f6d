//! Files that are saved while the game runs.

use bevy::prelude::*;
use bevy_clangor::clangor::Bank;
use bevy_clangor::clangor::Outcome::Started;
use bevy_clangor::prelude::*;
use clangor_testkit::assert_near;

use crate::rig::{HIGH, LEVEL, LOW, Rig, built, tone};
use crate::sources::Memory;

fn hum(gain: &str, sample: &str) -> String {
    let list = format!(r#"SampleList() {{ Sample("{sample}"); }}"#);
    format!(r#"Sound() {{ Name("hum"); Looping(1); Gain({gain}); {list} }}"#)
}

#[track_caller]
fn await_hum(rig: &mut Rig, hertz: f64, gain: f64) {
    rig.run_until("the hum has changed", |rig| {
        (rig.run(0.048).left.level_of(hertz) - gain * LEVEL).abs() < 0.001
    });
    assert_near!(rig.listen().left.level_of(hertz), gain * LEVEL, 0.001);
}

#[test]
fn a_saved_config_or_sample_changes_the_running_game() {
    for is_folder in [false, true] {
        let mut rig = Rig::empty();
        rig.write("audio/low.wav", tone(LOW));
        rig.write("audio/hum.snd", hum("1", "low"));
        let player = rig.spawn(SoundPlayer::new("hum"));
        match is_folder {
            true => rig.hold(rig.server().load_bank("audio")),
            false => rig.load("audio/hum.snd"),
        };
        await_hum(&mut rig, LOW, 1.0);
        rig.write("audio/hum.snd", hum("0.5", "low"));
        await_hum(&mut rig, LOW, 0.5);
        assert_eq!(rig.outcomes("hum"), [(Started, Some(player))]);
        rig.write("audio/low.wav", tone(HIGH));
        await_hum(&mut rig, HIGH, 0.5);
    }
}

#[test]
fn a_rebuilt_bank_changes_the_running_game_and_a_damaged_one_does_not() {
    let mut rig = Rig::empty();
    rig.write("hum.bank", built(&hum("1", "low")));
    rig.load("hum.bank");
    rig.spawn(SoundPlayer::new("hum"));
    rig.write("hum.bank", built(&hum("0.5", "low")));
    await_hum(&mut rig, LOW, 0.5);

    rig.write("hum.bank", &built(&hum("1", "low"))[..100]);
    rig.run_until("it is logged", |rig| rig.times_logged("hum.bank") == 1);
    assert_near!(rig.listen().left.level_of(LOW), 0.5 * LEVEL, 0.001);
}

#[test]
fn a_broken_edit_keeps_the_last_good_version_even_if_bevy_reloads_it_too() {
    let mut rig = Rig::empty();
    rig.write("hum.snd", hum("1", "low"));
    rig.load("hum.snd");
    rig.spawn(SoundPlayer::new("hum"));
    rig.write("hum.snd", hum("0.5", "low"));
    await_hum(&mut rig, LOW, 0.5);

    rig.write("hum.snd", hum("0.25", "lwo"));
    rig.run_until("it is logged", |rig| rig.times_logged("`lwo`") > 0);
    rig.server().reload("hum.snd");
    rig.run_until("Bevy has reloaded it", |rig| {
        let messages = rig.world().resource::<Messages<AssetEvent<BankAsset>>>();
        let mut changes = messages.iter_current_update_messages();
        changes.any(|change| matches!(change, AssetEvent::Modified { .. }))
    });
    assert_near!(rig.listen().left.level_of(LOW), 0.5 * LEVEL, 0.001);
    assert_eq!(rig.times_logged("`lwo`"), 1);

    rig.write("hum.snd", hum("0.25", "low"));
    await_hum(&mut rig, LOW, 0.25);
}

#[test]
fn bevys_watcher_reloads_a_bank_from_another_source() {
    let (mut rig, memory) = Memory::rig();
    memory.add("audio/hum.snd", hum("1", "low"));
    rig.load("memory://audio/hum.snd");
    rig.spawn(SoundPlayer::new("hum"));
    await_hum(&mut rig, LOW, 1.0);
    memory.save("audio/hum.snd", hum("0.5", "low"));
    await_hum(&mut rig, LOW, 0.5);
    memory.save("audio/samples/low.wav", tone(HIGH));
    await_hum(&mut rig, HIGH, 0.5);

    memory.save("audio/hum.snd", hum("0.25", "lwo"));
    rig.run_until("it is logged", |rig| rig.times_logged("`lwo`") == 1);
    assert_near!(rig.listen().left.level_of(HIGH), 0.5 * LEVEL, 0.001);
    memory.save("audio/hum.snd", hum("0.25", "low"));
    await_hum(&mut rig, HIGH, 0.25);
}

#[test]
fn an_asset_that_the_game_replaces_replaces_its_bank() {
    let mut rig = Rig::empty();
    rig.write("hum.snd", hum("1", "low"));
    let handle = rig.server().load("hum.snd");
    rig.hold(handle.clone());
    rig.spawn(SoundPlayer::new("hum"));
    await_hum(&mut rig, LOW, 1.0);

    let loader = Bank::loader().file("hum.bank", built(&hum("0.5", "low")));
    let mut assets = rig.world().resource_mut::<Assets<BankAsset>>();
    assets
        .insert(&handle, loader.load().unwrap().into())
        .unwrap();
    assert_near!(rig.listen().left.level_of(LOW), 0.5 * LEVEL, 0.001);
}
