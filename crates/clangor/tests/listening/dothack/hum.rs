//! The travellers' hum, through the driver and as an ordinary sound.

use super::plain;
use super::rig::*;

/// A distance and a transparency, and the expression that they give.
const WORKED: [(f32, f32, i32); 6] = [
    (3000.0, 0.8, 101),
    (3000.0, 0.01, 1),
    (5516.0, 1.0, 126),
    (8000.0, 1.0, 0),
    (6500.0, 0.5, 32),
    (7000.0, 0.8, 25),
];
const NEAR: [f32; 3] = [3000.0, 0.0, 0.0];

fn humming() -> Port {
    let mut port = Port::new(&[(31, flat())]);
    port.driver.start_hum();
    port
}

#[test]
fn its_volumes_and_bytes_are_the_worked_ones() {
    for (distance, transparency, volume) in WORKED {
        assert_eq!(
            i32::from(dothack::hum_volume(distance, transparency)),
            volume
        );
    }
    let mut driver = driver();
    driver.start_loop(Effect::new(0, 0, 60, 127, 256), NEAR);
    sent(&mut driver);
    driver.start_hum();
    assert_eq!(
        sent(&mut driver),
        "CF 1F FD 10 0F 3C 01 7F 00 FD 00 0F 3C 01 00 00"
    );
    driver.update_hum(NEAR, 0.8);
    assert_eq!(
        sent(&mut driver),
        "FD 01 0F 3C 01 3F 00 FD 00 0F 3C 01 65 00"
    );
    driver.update_hum([-50.0, -50.0, 0.0], 1.0);
    let behind = "FD 01 0F 3C 01 6B 00 FD 02 0F 3C 01 78 3F FD 00 0F 3C 01 7F 00";
    assert_eq!(sent(&mut driver), behind);
}

#[test]
fn it_starts_silent_and_follows_distance_and_transparency() {
    let mut port = humming();
    assert_eq!(port.send(&[]).rig.run(0.1).mix().left.peak(), 0.0);
    for (distance, transparency, volume) in WORKED {
        port.driver.update_hum([distance, 0.0, 0.0], transparency);
        assert_eq!(port.volumes(), plain::volumes(127, volume, 63));
    }
    port.driver.update_hum([50.0, 50.0, 0.0], 0.8);
    assert_eq!(port.volumes(), [12_527, 3327]);
}

#[test]
fn a_second_start_does_nothing_and_only_an_area_ends_it() {
    let (mut port, level) = (humming(), plain::volumes(127, 101, 63));
    port.driver.update_hum(NEAR, 0.8);
    port.send(&[]).driver.start_hum();
    assert_eq!(sent(&mut port.driver), "");
    port.rig.run(2.0);
    assert_eq!(port.volumes(), level);

    port.driver.load_area();
    port.driver.update_hum(NEAR, 0.8);
    assert_eq!(port.volumes(), [0, 0]);
    port.driver.start_hum();
    port.driver.update_hum(NEAR, 0.8);
    assert_eq!(port.volumes(), level);
}

#[test]
fn stopping_a_loop_of_the_last_area_spares_the_hum_that_has_its_slot() {
    let (mut port, effect) = (Port::new(&[(31, flat())]), Effect::new(0, 0, 60, 127, 256));
    let stale = port.driver.start_loop(effect, NEAR).unwrap();
    port.driver.load_area();
    port.driver.start_hum();
    port.driver.update_hum(NEAR, 0.8);
    port.driver.stop_loop(stale);
    assert_eq!(port.volumes(), plain::volumes(127, 101, 63));
    assert_eq!(port.driver.start_loop(effect, NEAR), Some(stale + 1));
}

#[test]
fn an_update_needs_a_start_and_no_change_of_data_since() {
    let mut driver = driver();
    driver.update_hum(NEAR, 1.0);
    assert_eq!(sent(&mut driver), "");

    let mut port = humming();
    port.driver.update_hum(NEAR, 0.8);
    port.driver.change_data();
    port.driver.update_hum(NEAR, 0.1);
    assert_eq!(port.volumes(), plain::volumes(127, 101, 63));
}

#[test]
fn a_sound_with_the_constant_hums_on_its_emitter() {
    let own =
        r#"Looping(1); Gain(0.5); Constant("Hum", 1); Constant("Decay", 128); MaxInstances(1);"#;
    let mut rig = project(&sound("hum", "flat", own), &[(0, flat())], settings());
    rig.audio.listen_along([0.0; 3], [1.0, 0.0, 0.0], UP);
    let traveller = rig.audio.emitter([9000.0, 0.0, 0.0]);
    let hum = rig.audio.play_on(traveller, "hum");
    let second = rig.audio.play_on(traveller, "hum");
    assert_eq!(volumes(&mut rig), [0, 0]);
    for (distance, transparency, volume) in WORKED {
        rig.audio.move_to(traveller, [distance, 0.0, 0.0]);
        rig.audio.set_gain(hum, transparency);
        assert_eq!(volumes(&mut rig), plain::volumes(127, volume, 63));
    }
    rig.audio.move_to(traveller, [50.0, 50.0, 0.0]);
    assert_eq!(volumes(&mut rig), [12_527, 3327]);
    let events = rig.events();
    assert_eq!(outcomes(&events, hum), [Outcome::Started]);
    assert_eq!(
        outcomes(&events, second),
        [Outcome::Refused(Reason::SoundLimit)]
    );
}
