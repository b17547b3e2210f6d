//! Plays the example game.

#[path = "../../courtyard/src/game.rs"]
mod game;
#[path = "../../courtyard/src/recordings.rs"]
mod recordings;

use bevy::prelude::*;
use bevy_clangor::prelude::*;
use clangor_testkit::assert_near;

use crate::rig::Rig;
use game::Controls;

fn start() -> Rig {
    let mut rig = Rig::new(ClangorPlugin::offline(game::settings()), |_, _| {});
    let config = include_str!("../../courtyard/assets/courtyard.snd");
    rig.write("courtyard.snd", config);
    rig.app.add_plugins(game::plugin);
    rig.run_until("it has loaded", Rig::has_loaded);
    assert_eq!(rig.log(), [""; 0]);
    rig
}

fn controls(rig: &mut Rig) -> Mut<'_, Controls> {
    rig.world().resource_mut()
}

#[test]
fn the_fountain_is_on_the_left_and_the_bell_on_the_right() {
    let mut rig = start();
    let mix = rig.listen();
    assert!(mix.left.rms() > 0.005 && mix.right.rms() < 1e-4);

    controls(&mut rig).rings_bell = true;
    let mix = rig.listen();
    let rightward = 8.0 / 8f64.hypot(4.0);
    let balance = ((1.0 + rightward) * 45.0).to_radians().tan();
    let measured = mix.right.level_of(880.0) / mix.left.level_of(880.0);
    assert_near!(measured, balance, 0.2 * balance);
}

#[test]
fn footsteps_change_on_the_deck() {
    let mut rig = start();
    controls(&mut rig).walk = Vec2::X;
    // Steps fall at about 1.4, 2.8 and 4.2 metres, and the deck begins at 4.
    let gravel = rig.run(0.96).right;
    let wood = rig.run(0.24).right;
    assert!(gravel.peak() > 0.05);
    assert!(wood.level_of(180.0) > 10.0 * gravel.level_of(180.0));
}

#[test]
fn the_cart_is_heard_while_it_is_there() {
    let mut rig = start();
    controls(&mut rig).switches_cart = true;
    assert!(rig.listen().right.rms() > 0.02);
    controls(&mut rig).switches_cart = true;
    rig.run(0.32);
    assert!(rig.listen().right.rms() < 1e-4);
}
