//! A file on the disk changes or vanishes while it is being streamed.

use std::fs::{self, File};

use crate::reloading::{Folder, levels, reload};
use crate::rig::*;

fn song(hertz: f64) -> Vec<u8> {
    float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 6.0)])
}

/// An engine that is half a second into 400 Hz.
fn streaming(is_watched: bool) -> (Folder, Rig, InstanceId) {
    let folder = Folder::new(&stream("it", "song", ""));
    folder.save("song.wav", song(400.0));
    // A file system's clock may tick too slowly to tell this version from the next.
    let file = File::options().append(true).open(folder.path("song.wav"));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let bank = Bank::loader().path(folder.path("")).watch(is_watched);
    let mut rig = Rig::with(bank.load().unwrap(), Settings::default());
    rig.decodes = true;
    let it = rig.audio.play("it");
    rig.run(0.5);
    (folder, rig, it)
}

/// The last outcome of a play, and what has been said of streams.
fn aftermath(rig: &mut Rig, play: InstanceId) -> (Option<Outcome>, String) {
    let (mut last, mut problems) = (None, String::new());
    rig.audio.update();
    while let Some(event) = rig.audio.next_event() {
        match event {
            Event::Sound(event) if event.instance() == play => last = Some(event.outcome()),
            Event::StreamProblem(problem) => problems += &problem,
            _ => {}
        }
    }
    (last, problems)
}

#[test]
fn one_that_is_written_over_or_cut_short_fades_with_none_of_the_new_audio() {
    for length in [song(700.0).len(), 300_000, 0] {
        let (folder, mut rig, it) = streaming(false);
        fs::write(folder.path("song.wav"), &song(700.0)[..length]).unwrap();
        let left = rig.run(5.0).mix().left;
        let (last, problems) = aftermath(&mut rig, it);
        assert_eq!(last, Some(Outcome::Ended(Reason::StreamFailed)));
        assert!(
            problems.contains("song.wav") && problems.contains("changed"),
            "{problems}"
        );
        // No step is steeper than the first tone's own.
        assert!(left.largest_step() < 1.1 * LEVEL * std::f64::consts::TAU * 400.0 / 48_000.0);
    }
}

#[cfg(unix)]
#[test]
fn one_that_is_deleted_plays_to_its_end_and_is_named_when_it_is_next_wanted() {
    let (folder, mut rig, it) = streaming(false);
    fs::remove_file(folder.path("song.wav")).unwrap();
    assert_near!(
        rig.run(6.0).mix().left.during(5.0..6.0).level_of(400.0),
        LEVEL,
        1e-4
    );
    assert_eq!(
        aftermath(&mut rig, it),
        (Some(Outcome::Ended(Reason::Finished)), String::new())
    );
    let again = rig.audio.play("it");
    let (last, problems) = aftermath(rig.run(0.1), again);
    assert_eq!(last, Some(Outcome::Refused(Reason::StreamFailed)));
    assert!(
        problems.contains("song.wav") && problems.contains("No such file"),
        "{problems}"
    );
}

#[test]
fn one_that_is_watched_goes_on_in_its_new_version() {
    let (folder, mut rig, _) = streaming(true);
    fs::write(folder.path("song.wav"), song(700.0)).unwrap();
    while !reload(&mut rig).errors().is_empty() {}
    assert_eq!(levels(rig.run(3.0)), [0.0, 1.0, 0.0]);
}
