//! The ring of sixteen voices, in rendered audio.

use clangor::law::asheron::Ring;
use clangor_testkit::Random;

use super::under;
use crate::rig::*;

const STOLEN: Outcome = Outcome::Stolen(Reason::VoiceLimit);

/// Sixteen sounds with a priority of 0.5, but for `a` (0.4) in slot 2 and `b` (0.1) in slot 7.
fn full(settings: &str, newcomer: &str) -> Rig {
    let sounds = sound("a", "a", "Priority(0.4);")
        + &sound("b", "b", "Priority(0.1);")
        + &sound("rest", "tone", "Priority(0.5);");
    let mut rig = under(settings, &(sounds + newcomer));
    for slot in 0..16 {
        rig.audio.play(match slot {
            2 => "a",
            7 => "b",
            _ => "rest",
        });
    }
    rig.run(0.1);
    rig
}

fn after_a_seventeenth(settings: &str, newcomer: &str) -> [bool; 3] {
    let mut rig = full(settings, newcomer);
    rig.audio.play("c");
    let heard = rig.run(0.4).mix().left.during(0.2..0.4);
    assert_near!(heard.level_of(1000.0), 14.0 * LEVEL, 1e-3);
    tones(heard)
}

#[test]
fn a_newcomer_ends_the_first_strictly_lower_priority_and_not_the_lowest() {
    let heard =
        |priority| after_a_seventeenth("", &sound("c", "c", &format!("Priority({priority});")));
    assert_eq!(heard(0.5), [false, true, true]);
    assert_eq!(heard(0.4), [true, false, true]);
    assert_eq!(heard(0.1), [true, true, false]);
}

#[test]
fn a_variants_priority_reaches_the_ring_unless_the_quirk_is_on() {
    let table = r#"Sound() { Name("c"); Priority(0); SampleList() { Variant("c", 1, 1, 0.45); } }"#;
    assert_eq!(after_a_seventeenth("", table), [false, true, true]);
    assert_eq!(
        after_a_seventeenth("Priorities(0);", table),
        [true, true, false]
    );
}

#[test]
fn a_sound_under_the_floor_ends_no_other() {
    let mut rig = full("", &sound("c", "c", ""));
    rig.audio.play_at([0.0, 0.0, -95.0], "c");
    assert_eq!(
        tones(rig.run(0.4).mix().left.during(0.2..0.4)),
        [true, true, false]
    );
}

#[test]
fn the_remaster_has_room_for_a_seventeenth() {
    let settings = Settings::default().profile("asheron-remastered");
    let mut rig = Rig::with(bank(&sound("it", "flat", "Gain(0.099);")), settings);
    (0..17).for_each(|_| _ = rig.audio.play("it"));
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [1.7; 2]);
}

#[test]
fn the_engine_gives_out_voices_as_the_pure_ring_does() {
    let mut rig = under("", &sound("it", "flat", "Looping(1);"));
    let (mut ring, mut holders, mut random) = (Ring::default(), [None; 16], Random(5));
    let (mut thefts, mut refusals) = (0, 0);
    for _ in 0..600 {
        let ended = random.below(24);
        if let Some(holder) = holders.get_mut(ended).and_then(Option::take) {
            rig.audio.stop(holder);
            ring.release(ended);
        }
        let priority = random.below(5) as f32 / 4.0;
        let it = rig.audio.play(Play::new("it").priority(priority));
        let events = rig.run(0.016).events();
        let stolen = events.iter().find(|event| event.outcome() == STOLEN);
        let slot = ring.claim(priority);
        let victim = slot.and_then(|slot| holders[slot].replace(it));
        assert_eq!(stolen.map(SoundEvent::instance), victim);
        assert_eq!(outcomes(&events, it) == [Outcome::Started], slot.is_some());
        let level = f64::from(*rig.output.last().unwrap()) / LEVEL;
        assert_near!(level, holders.iter().flatten().count() as f64, 1e-4);
        thefts += usize::from(victim.is_some());
        refusals += usize::from(slot.is_none());
    }
    assert!(thefts > 20 && refusals > 20, "{thefts}, {refusals}");
}
