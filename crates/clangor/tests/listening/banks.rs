//! Several banks in one engine, coming and going.

use clangor::Severity;
use clangor::tools::Changes;

use crate::replaying::{Tape, replay};
use crate::rig::*;

const COMMON: &str = r#"Bus() { Name("effects"); Gain(0.5); }
    Sound() { Name("template"); Bus("effects"); Gain(0.5); Looping(1); }"#;

fn tone(hertz: f64) -> Vec<u8> {
    float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 1.0)])
}

/// A bank with just these files, each a tone.
fn level(text: &str, files: &[(&str, f64)]) -> Loader {
    let loader = Bank::loader().file("level.snd", text);
    files.iter().fold(loader, |loader, (name, hertz)| {
        loader.file(name, tone(*hertz))
    })
}

fn errors(rig: &Rig) -> Vec<&str> {
    let all = rig.audio.diagnostics().iter();
    all.filter(|one| one.severity() == Severity::Error)
        .map(|one| one.message())
        .collect()
}

/// The gains of 400, 700 and 1,300 Hz, once any change has settled.
fn gains(rig: &mut Rig) -> [f64; 3] {
    let left = rig.run(0.21).mix().left;
    let end = left.len() as f64 / f64::from(RATE);
    [400.0, 700.0, 1300.0]
        .map(|hertz| (left.during(end - 0.1..end).level_of(hertz) / LEVEL * 1e3).round() / 1e3)
}

fn add(rig: &mut Rig, loader: Loader) -> clangor::BankId {
    rig.audio.add_bank(loader.load().unwrap()).unwrap()
}

#[test]
fn a_levels_sound_inherits_from_the_common_bank_and_plays_on_its_bus_in_either_order() {
    let gull = || {
        level(
            &sound("gull", "cry", r#"Inherit("template");"#),
            &[("cry.wav", 700.0)],
        )
    };
    for (first, second) in [(loader(COMMON), gull()), (gull(), loader(COMMON))] {
        let mut rig = Rig::with(first.load().unwrap(), Settings::default());
        add(&mut rig, second);
        assert_eq!(errors(&rig), [""; 0]);
        rig.audio.play("gull");
        assert_eq!(gains(&mut rig), [0.0, 0.25, 0.0]);
    }
}

#[test]
fn two_banks_may_give_one_name_to_different_audio_and_an_heir_keeps_its_parents() {
    let mut rig = Rig::with(Bank::default(), Settings::default());
    add(
        &mut rig,
        level(
            &sound("harbour", "air", "Looping(1);"),
            &[("air.wav", 400.0)],
        ),
    );
    let text = sound("desert", "air", "Looping(1); Gain(0.5);")
        + r#"Sound() { Name("heir"); Inherit("harbour"); Gain(0.25); }"#;
    add(&mut rig, level(&text, &[("air.wav", 700.0)]));
    assert!(rig.audio.diagnostics().is_empty());
    rig.audio.play("desert");
    rig.audio.play("heir");
    assert_eq!(gains(&mut rig), [0.25, 0.5, 0.0]);
}

#[test]
fn audio_that_a_bank_lacks_comes_from_another_for_as_long_as_that_is_there() {
    let text = sound("echo", "cry", "Looping(1);") + &sound("lost", "nothing", "");
    let mut rig = Rig::with(level(&text, &[]).load().unwrap(), Settings::default());
    let both = ["no sample named `cry`", "no sample named `nothing`"];
    assert_eq!(errors(&rig), both);
    let id = add(
        &mut rig,
        level(&sound("gull", "cry", ""), &[("cry.wav", 700.0)]),
    );
    assert_eq!(errors(&rig), both[1..]);
    rig.audio.play("echo");
    assert_eq!(gains(&mut rig), [0.0, 1.0, 0.0]);
    rig.audio.remove_bank(id).unwrap();
    assert_eq!((gains(&mut rig), errors(&rig)), ([0.0; 3], both.to_vec()));
}

#[test]
fn a_file_that_cannot_be_played_is_not_quietly_replaced_by_another_banks() {
    let mut rig = Rig::new(&sound("first", "a", ""));
    add(
        &mut rig,
        level(&sound("torn", "a", "Looping(1);"), &[]).file("a.wav", "RIFF"),
    );
    assert!(errors(&rig)[0].starts_with("cannot load `a.wav`"));
    rig.audio.play("torn");
    assert_eq!(gains(&mut rig), [0.0; 3]);
}

#[test]
fn removing_a_bank_fades_its_sounds_and_leaves_the_others_untouched() {
    let game = |has_gull: bool| {
        let mut rig = Rig {
            decodes: true,
            ..Rig::new(COMMON)
        };
        let text = sound("gull", "air", "Looping(1); Pan(1);");
        let id = has_gull.then(|| add(&mut rig, level(&text, &[("air.wav", 400.0)])));
        let text =
            sound("wind", "air", "Looping(1); Pan(-1);") + &stream("song", "air", "Pan(-1);");
        add(&mut rig, level(&text, &[("air.wav", 700.0)]));
        let gull = rig.audio.play("gull");
        rig.audio.play("wind");
        rig.audio.play("song");
        rig.run(0.2006);
        id.inspect(|&id| rig.audio.remove_bank(id).unwrap());
        rig.run(0.2).audio.update();
        assert_eq!(rig.audio.status(gull), Status::Ended);
        rig.mix()
    };
    let (with, without) = (game(true), game(false));
    assert_eq!(with.left.distance_from(&without.left), 0.0);
    assert_near!(with.right.during(0.1..0.2).level_of(400.0), LEVEL, 1e-3);
    assert!(with.right.largest_step() < 1.1 * Signal::tone(RATE, 400.0, LEVEL, 0.1).largest_step());
    assert_eq!(with.right.during(0.3..0.39).peak(), 0.0);
}

#[test]
fn the_earlier_banks_definition_wins_and_the_later_one_takes_over_when_that_goes() {
    let mut rig = Rig::with(Bank::default(), Settings::default());
    let door = |hertz, gain| {
        level(
            &sound("door", "creak", &format!("Looping(1); Gain({gain});")),
            &[("creak.wav", hertz)],
        )
    };
    let first = add(&mut rig, door(400.0, 1.0));
    let second = add(&mut rig, door(700.0, 0.5));
    assert_eq!(
        rig.audio.diagnostics()[0].message(),
        "there is already a `Sound` named `door`"
    );
    rig.audio.play("door");
    assert_eq!(gains(&mut rig), [1.0, 0.0, 0.0]);
    rig.audio.remove_bank(first).unwrap();
    assert_eq!(gains(&mut rig), [0.0, 0.5, 0.0]);
    rig.audio
        .replace_bank(second, door(1300.0, 0.25).load().unwrap())
        .unwrap();
    assert_eq!(gains(&mut rig), [0.0, 0.0, 0.25]);
    assert!(
        rig.audio.remove_bank(first).is_err()
            && rig.audio.replace_bank(first, Bank::default()).is_err()
    );
}

#[test]
fn the_bank_that_defines_the_profile_in_use_cannot_be_removed() {
    let mut rig = Rig::new(COMMON);
    let id = add(&mut rig, level(&profile("Voices(8);"), &[]));
    rig.audio.set_profile("test").unwrap();
    assert!(
        rig.audio
            .remove_bank(id)
            .unwrap_err()
            .to_string()
            .contains("no profile named `test`")
    );
    rig.audio.set_profile("modern").unwrap();
    rig.audio.remove_bank(id).unwrap();
}

#[test]
fn a_base_gives_a_level_its_language_and_the_stream_that_it_inherits() {
    let text = r#"Language() { Name("en"); } Language() { Name("fr"); } SoundStream() { Name("song"); Stream("music"); }"#;
    let common = Bank::loader()
        .file("common.snd", text)
        .language("fr")
        .load()
        .unwrap();
    let text =
        sound("line", "hello", "") + &stream("theme", "one", r#"Inherit("song"); Gain(0.5);"#);
    let files = [
        ("en/hello.wav", 400.0),
        ("fr/hello.wav", 700.0),
        ("air/one.wav", 400.0),
        ("music/one.wav", 1300.0),
    ];
    let mut rig = Rig {
        decodes: true,
        ..Rig::with(common.clone(), Settings::default())
    };
    add(&mut rig, level(&text, &files).base(&common));
    rig.audio.play("line");
    rig.audio.play("theme");
    assert_eq!((gains(&mut rig), errors(&rig)), ([0.0, 1.0, 0.5], vec![]));

    // With no base, a segment is found all the same if nothing else has its name.
    let mut rig = Rig {
        decodes: true,
        ..Rig::with(common, Settings::default())
    };
    add(
        &mut rig,
        level(&stream("theme", "one", r#"Inherit("song");"#), &files[3..]),
    );
    rig.audio.play("theme");
    assert_eq!((gains(&mut rig), errors(&rig)), ([0.0, 0.0, 1.0], vec![]));
}

#[test]
fn a_run_in_which_banks_come_and_go_replays_to_the_same_bytes() {
    let (tape, produced) = Tape::of(
        bank(&(sound("first", "a", "") + COMMON)),
        |settings| settings,
        |rig| {
            let text = sound("gull", "a", r#"Inherit("template");"#);
            let harbour = add(rig, level(&text, &[("a.wav", 700.0)]));
            let text = sound("wind", "a", "Looping(1);") + &stream("song", "b", "");
            add(rig, level(&text, &[("b.wav", 1300.0)]));
            _ = ["gull", "wind", "song"].map(|name| rig.audio.play(name));
            assert_eq!(gains(rig), [1.0, 0.25, 1.0]);
            rig.audio.remove_bank(harbour).unwrap();
            assert_eq!(gains(rig), [1.0, 0.0, 1.0]);
        },
    );
    assert!(replay(&tape.path(), Changes::default()).audio == produced);
}

#[cfg(feature = "watch")]
#[test]
fn each_watched_bank_reloads_and_an_edit_is_judged_among_the_others() {
    use crate::reloading::{Folder, reload};

    let gull = |parent: &str, gain| {
        sound(
            "gull",
            "b",
            &format!("Inherit(\"{parent}\"); Gain({gain});"),
        )
    };
    let (common, harbour) = (Folder::new(COMMON), Folder::new(&gull("template", 1.0)));
    let mut rig = Rig::with(common.bank(), Settings::default());
    rig.audio.add_bank(harbour.bank()).unwrap();
    rig.audio.play("gull");
    assert_eq!(gains(&mut rig), [0.0, 0.5, 0.0]);

    common.save(
        "it.snd",
        COMMON
            .replacen("0.5", "0.25", 1)
            .replace("template", "base")
            + r#"Sound() { Name("template"); Inherit("base"); }"#,
    );
    assert!(reload(&mut rig).errors().is_empty());
    assert_eq!(gains(&mut rig), [0.0, 0.25, 0.0]);
    harbour.save("it.snd", gull("base", 0.5));
    assert!(reload(&mut rig).errors().is_empty());
    assert_eq!(gains(&mut rig), [0.0, 0.125, 0.0]);
    harbour.save("it.snd", gull("bass", 1.0));
    assert_eq!(reload(&mut rig).errors()[0].suggestion(), Some("base"));
    assert_eq!(gains(&mut rig), [0.0, 0.125, 0.0]);
}
