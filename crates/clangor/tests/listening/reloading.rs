//! Files on disk are edited under a running engine.

use std::fs;
use std::path::PathBuf;

use clangor::ReloadEvent;
use clangor_testkit::wait_for;
use tempfile::TempDir;

use crate::rig::*;

pub fn tone_file(hertz: f64) -> Vec<u8> {
    float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 1.0)])
}

/// A project on disk, with the tones `a`, `b` and `c`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.save("it.snd", text);
        for (name, hertz) in [("a.wav", 400.0), ("b.wav", 700.0), ("c.wav", 1300.0)] {
            folder.save(name, tone_file(hertz));
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Saves in one step, so that a busy machine cannot make two edits of it.
    pub fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(".new"), bytes).unwrap();
        fs::rename(self.path(".new"), self.path(name)).unwrap();
    }

    pub fn bank(&self) -> Bank {
        Bank::loader()
            .path(self.0.path())
            .watch(true)
            .load()
            .unwrap()
    }

    /// An engine that has played these for a moment.
    fn playing(&self, names: &[&str]) -> Rig {
        let mut rig = Rig {
            decodes: true,
            ..Rig::with(self.bank(), Settings::default())
        };
        names.iter().for_each(|name| _ = rig.audio.play(*name));
        rig.run(0.1);
        rig
    }
}

/// No audio time passes meanwhile.
pub fn reload(rig: &mut Rig) -> ReloadEvent {
    wait_for("a reload", || {
        rig.audio.update();
        std::iter::from_fn(|| rig.audio.next_event()).find_map(|event| match event {
            Event::Reloaded(reload) => Some(reload),
            _ => None,
        })
    })
}

/// The gains of the three tones, once any change has settled.
pub fn levels(rig: &mut Rig) -> [f64; 3] {
    let left = rig.run(0.21).mix().left;
    let end = left.len() as f64 / f64::from(RATE);
    let last = left.during(end - 0.1..end);
    [400.0, 700.0, 1300.0].map(|hertz| (last.level_of(hertz) / LEVEL * 100.0).round() / 100.0)
}

fn hum(name: &str, sample: &str, gain: &str) -> String {
    sound(name, sample, &format!("Looping(1); Gain({gain});"))
}

fn messages(reload: &ReloadEvent) -> String {
    reload.errors().iter().map(ToString::to_string).collect()
}

#[test]
fn a_playing_sound_keeps_its_place_and_glides_to_what_is_saved() {
    let folder = Folder::new(&sound("it", "slope", ""));
    folder.save(
        "slope.wav",
        float_wav(&[&Signal::from_fn(RATE, 48_000, |frame| {
            LEVEL * frame as f64 / 48_000.0
        })]),
    );
    let mut rig = folder.playing(&["it"]);
    rig.run(0.3);
    folder.save("it.snd", sound("it", "slope", "Gain(0.25);"));
    let event = reload(&mut rig);
    assert!(
        event
            .files()
            .eq([&*folder.path("it.snd").canonicalize().unwrap()])
    );
    assert!(event.errors().is_empty());
    let mix = rig.run(0.4).mix();
    assert_gains(mix.gains_at(0.39), [0.39; 2]);
    assert_gains(mix.gains_at(0.6), [0.15; 2]);
    assert!(mix.left.largest_step() < 0.3 * LEVEL / 2000.0);
}

#[test]
fn a_saved_sample_or_stream_is_heard_in_what_is_playing() {
    for kind in [sound, stream] {
        let folder = Folder::new(&kind("it", "a", "Looping(1);"));
        let mut rig = folder.playing(&["it"]);
        folder.save("a.wav", tone_file(1300.0));
        reload(&mut rig);
        assert_eq!(levels(&mut rig), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_reload_changes_no_byte_of_what_was_not_edited() {
    let text = sound("x", "a", "Pitch(0.9);") + &stream("y", "b", "Pitch(1.1);");
    let folder = Folder::new(&text);
    let (mut edited, mut plain) = (folder.playing(&["x", "y"]), folder.playing(&["x", "y"]));
    plain.run(0.3);
    folder.save("it.snd", hum("z", "c", "1") + &text);
    reload(&mut edited);
    assert!(edited.run(0.3).output == plain.output);
}

#[test]
fn a_broken_definition_keeps_its_last_good_version_while_the_rest_reload() {
    let good = hum("x", "a", "0.5");
    let edited = hum("x", "a", "0.25");
    let slips = [
        (edited.replace("Looping", "Loopnig"), "Loopnig"),
        (edited.replace("0.25", "\"loud\""), "loud"),
        (edited.replace("\"a\"", "\"aa\""), "no sample named `aa`"),
        (
            edited.replace("Looping", "Bus(\"nowhere\"); Looping"),
            "no bus named `nowhere`",
        ),
        (
            edited.replace("Looping", "Inherit(\"nobody\"); Looping"),
            "nobody",
        ),
        (edited.replace("Sound()", "Sonud()"), "Sonud"),
        (edited.replace("Name", "Nmae"), "Nmae"),
        (edited.replace("} }", "}"), "{"),
    ];
    for (broken, cause) in slips {
        let folder = Folder::new(&(good.clone() + &hum("y", "b", "1")));
        let mut rig = folder.playing(&["x", "y"]);
        // It is still broken when the file is saved again.
        for gain in [0.75, 0.3] {
            folder.save("it.snd", broken.clone() + &hum("y", "b", &gain.to_string()));
            let said = messages(&reload(&mut rig));
            assert!(
                said.contains(cause) && said.contains("it.snd:1"),
                "{broken}{said}"
            );
            assert_eq!(levels(&mut rig), [0.5, gain, 0.0], "{broken}");
        }
        folder.save("it.snd", edited.clone() + &hum("y", "b", "1"));
        assert_eq!(messages(&reload(&mut rig)), "");
        assert!(
            rig.audio
                .diagnostics()
                .iter()
                .all(|one| !one.message().contains("`x`"))
        );
        assert_eq!(levels(&mut rig), [0.25, 1.0, 0.0]);
    }
}

#[test]
fn an_error_that_a_definition_always_had_does_not_hold_back_its_edits() {
    let text = |gain| sound("x", "a", &format!("Looping(1); Loudness(3); Gain({gain});"));
    let folder = Folder::new(&text(1.0));
    let mut rig = folder.playing(&["x"]);
    folder.save("it.snd", "\n".to_owned() + &text(0.5));
    assert_eq!(messages(&reload(&mut rig)), "");
    assert_eq!(levels(&mut rig), [0.5, 0.0, 0.0]);
}

#[test]
fn a_definition_that_is_deleted_fades_out_and_a_new_file_is_found() {
    let folder = Folder::new(&(hum("x", "a", "1") + &hum("y", "b", "1")));
    let mut rig = folder.playing(&["x", "y"]);
    folder.save("it.snd", hum("y", "b", "1"));
    reload(&mut rig);
    assert_eq!(levels(&mut rig), [0.0, 1.0, 0.0]);

    fs::create_dir(folder.path("new")).unwrap();
    reload(&mut rig);
    folder.save("new/more.snd", hum("z", "c", "0.5"));
    reload(&mut rig);
    rig.audio.play("z");
    assert_eq!(levels(&mut rig), [0.0, 1.0, 0.5]);
}

#[test]
fn an_edit_that_names_a_sample_takes_effect_when_the_sample_comes() {
    let folder = Folder::new(&hum("x", "a", "1"));
    let mut rig = folder.playing(&["x"]);
    folder.save("it.snd", hum("x", "later", "0.5"));
    assert!(messages(&reload(&mut rig)).contains("later"));
    assert_eq!(levels(&mut rig), [1.0, 0.0, 0.0]);
    folder.save("later.wav", tone_file(700.0));
    assert_eq!(messages(&reload(&mut rig)), "");
    assert_eq!(levels(&mut rig), [0.0, 0.5, 0.0]);
}

#[test]
fn a_file_that_no_longer_loads_keeps_its_last_good_version() {
    let folder = Folder::new(&hum("x", "a", "1"));
    let mut rig = folder.playing(&["x"]);
    folder.save("a.wav", "RIFF");
    assert!(messages(&reload(&mut rig)).contains("a.wav"));
    folder.save("it.snd", [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2]);
    assert!(messages(&reload(&mut rig)).contains("not text"));
    assert_eq!(levels(&mut rig), [1.0, 0.0, 0.0]);
}

#[test]
fn it_makes_no_difference_how_an_editor_saves() {
    let folder = Folder::new(&hum("x", "a", "1"));
    let (file, backup) = (folder.path("it.snd"), folder.path("it.snd~"));
    let ways: [&dyn Fn(String); 4] = [
        &|text| fs::write(&file, text).unwrap(),
        &|text| {
            fs::rename(&file, &backup)
                .and_then(|()| fs::write(&file, text))
                .unwrap()
        },
        &|text| {
            fs::write(&backup, text)
                .and_then(|()| fs::rename(&backup, &file))
                .unwrap()
        },
        &|text| {
            fs::remove_file(&file)
                .and_then(|()| fs::write(&file, text))
                .unwrap()
        },
    ];
    let mut rig = folder.playing(&["x"]);
    for (save, gain) in ways.iter().zip([0.2, 0.4, 0.6, 0.8]) {
        save(hum("x", "a", &gain.to_string()));
        assert_eq!(messages(&reload(&mut rig)), "");
        assert_eq!(levels(&mut rig), [gain, 0.0, 0.0]);
    }
}

#[test]
fn an_edit_that_takes_away_the_profile_in_use_reloads_nothing() {
    let folder = Folder::new(&(profile("") + &hum("x", "a", "1")));
    let mut rig = folder.playing(&["x"]);
    rig.audio.set_profile("test").unwrap();
    folder.save("it.snd", hum("x", "a", "0.5"));
    assert!(messages(&reload(&mut rig)).contains("no profile named `test`"));
    assert_eq!(levels(&mut rig), [1.0, 0.0, 0.0]);
    folder.save("it.snd", profile("") + &hum("x", "a", "0.25"));
    reload(&mut rig);
    assert_eq!(levels(&mut rig), [0.25, 0.0, 0.0]);
}
