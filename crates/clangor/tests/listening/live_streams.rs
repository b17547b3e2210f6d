//! Streams from the worker thread, through a file system that can stall and fail. The renderer is called
//! no faster than a device would call it, and may not allocate.

use std::ffi::OsString;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Duration;

use clangor::FileSystem;
use clangor_testkit::{pcm_wav, wait_until};

use crate::rig::*;

#[derive(Default)]
struct Drive {
    files: Vec<(String, Arc<[u8]>)>,
    is_stalled: AtomicBool,
    is_broken: AtomicBool,
    open_files: AtomicUsize,
}

struct Pack(Arc<Drive>);

struct File(Cursor<Arc<[u8]>>, Arc<Drive>);

impl FileSystem for Pack {
    type File = File;

    fn open(&self, path: &Path) -> io::Result<File> {
        let (_, bytes) = self
            .0
            .files
            .iter()
            .find(|(name, _)| path == Path::new(name))
            .ok_or(io::ErrorKind::NotFound)?;
        self.0.open_files.fetch_add(1, SeqCst);
        Ok(File(Cursor::new(bytes.clone()), self.0.clone()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        Ok(self
            .0
            .files
            .iter()
            .filter(|_| folder == Path::new(""))
            .map(|(name, _)| (name.into(), false))
            .collect())
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait_until("the drive", || !self.1.is_stalled.load(SeqCst));
        if self.1.is_broken.load(SeqCst) {
            Err(io::Error::other("the disc is scratched"))
        } else {
            self.0.read(buffer)
        }
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        self.1.open_files.fetch_sub(1, SeqCst);
    }
}

/// `song` lasts eight seconds, and its value is a thirty-second of the time into it, plus a quarter.
fn live(text: &str) -> (Rig, Arc<Drive>) {
    let song = Signal::from_fn(RATE, 384_000, |frame| 0.25 + frame as f64 / 48_000.0 / 32.0);
    let files = [
        ("it.snd", text.into()),
        ("song.wav", float_wav(&[&song])),
        ("noise.wav", pcm_wav(&[&noise(44_100, 30_000, 0)])),
    ];
    let drive = Arc::new(Drive {
        files: files
            .map(|(name, bytes)| (name.into(), bytes.into()))
            .into(),
        ..Drive::default()
    });
    let bank = Bank::loader()
        .file_system(Pack(drive.clone()))
        .path(".")
        .load()
        .unwrap();
    let (audio, renderer) = Engine::with_renderer(bank, Settings::default().seed(0)).unwrap();
    (
        Rig {
            audio,
            renderer,
            output: Vec::new(),
            callback: 512,
            decodes: false,
        },
        drive,
    )
}

fn run(rig: &mut Rig, seconds: f64) {
    for _ in 0..(seconds / 0.016).round() as usize {
        rig.run(0.016);
        sleep(Duration::from_millis(16));
    }
}

fn run_until(rig: &mut Rig, instance: InstanceId, status: Status) {
    wait_until("the status", || {
        run(rig, 0.016);
        rig.audio.status(instance) == status
    });
}

fn time_into_song(rig: &Rig, time: f64) -> f64 {
    32.0 * (rig.mix().left.at(time) - 0.25)
}

#[test]
fn a_stream_waits_for_its_audio_and_then_starts_from_its_first_frame() {
    let (mut rig, drive) = live(&stream("it", "song", ""));
    drive.is_stalled.store(true, SeqCst);
    let [it, stopped] = [(); 2].map(|()| rig.audio.play("it"));
    let emitter = rig.audio.emitter([0.0; 3]);
    let stopped_by_emitter = rig.audio.play_on(emitter, "it");
    run(&mut rig, 0.1);
    assert_eq!(rig.audio.status(it), Status::Waiting);
    rig.audio.stop(stopped);
    rig.audio.stop(emitter);
    run(&mut rig, 0.016);
    drive.is_stalled.store(false, SeqCst);
    run_until(&mut rig, it, Status::Audible);
    run(&mut rig, 0.05);

    let (events, left) = (rig.events(), rig.mix().left);
    assert_eq!(outcomes(&events, it), [Outcome::Started]);
    assert_eq!(
        [stopped, stopped_by_emitter].map(|it| outcomes(&events, it)),
        [[Outcome::Refused(Reason::Stopped)]; 2]
    );
    assert_eq!(left.at(events.last().unwrap().time()), 0.25);
    assert_eq!(left[left.sounding().start], 0.25);
}

#[test]
fn a_stream_that_is_timed_or_prepared_starts_on_its_exact_frame() {
    let (mut rig, _) =
        live(&(stream("left", "song", "Pan(-1);") + &stream("right", "song", "Pan(1);")));
    let prepared = rig.audio.play(Play::new("right").paused());
    run_until(&mut rig, prepared, Status::Paused);
    let now = (rig.audio.time() * 48_000.0).round() as usize;
    rig.audio.at((now + 7) as f64 / 48_000.0).resume(prepared);
    rig.audio.at((now + 48_001) as f64 / 48_000.0).play("left");
    run(&mut rig, 1.1);
    let mix = rig.mix();
    assert_eq!(
        (mix.right.sounding().start, mix.right[now + 7]),
        (now + 7, 0.25)
    );
    assert_eq!(
        (mix.left.sounding().start, mix.left[now + 48_001]),
        (now + 48_001, 0.25)
    );
}

#[test]
fn a_stream_plays_on_through_a_stalled_game() {
    let (mut rig, _) = live(&stream("it", "song", ""));
    let it = rig.audio.play("it");
    run_until(&mut rig, it, Status::Audible);
    // For longer than its buffer lasts, audio is taken and the game makes no call.
    for _ in 0..100 {
        rig.render(0.016);
        sleep(Duration::from_millis(16));
    }
    let left = rig.mix().left;
    let start = left.sounding().start;
    let expected = |frame: usize| 0.25 + frame as f64 / 48_000.0 / 32.0;
    let error = Signal::from_fn(RATE, 72_000, |frame| {
        f64::from(left[start + frame]) - expected(frame)
    });
    assert!(error.peak() < 1e-6);
}

#[test]
fn an_underrun_fades_is_reported_and_recovers_in_time() {
    let (mut rig, drive) = live(&stream("it", "song", ""));
    let it = rig.audio.play("it");
    run_until(&mut rig, it, Status::Audible);
    drive.is_stalled.store(true, SeqCst);
    run_until(&mut rig, it, Status::Virtual);
    run(&mut rig, 0.2);
    drive.is_stalled.store(false, SeqCst);
    run_until(&mut rig, it, Status::Audible);
    run(&mut rig, 0.1);

    let events = rig.events();
    assert_eq!(
        outcomes(&events, it),
        [
            Outcome::Started,
            Outcome::Virtual(Reason::Underrun),
            Outcome::Audible
        ]
    );
    let [start, lost, back] = [0, 1, 2].map(|event| events[event].time());
    let left = rig.mix().left;
    assert_eq!(left.during(lost + 0.006..back).peak(), 0.0);
    assert!(left.during(start + 0.001..back + 0.05).largest_step() < 0.5 / 240.0);
    assert_near!(time_into_song(&rig, back + 0.05), back + 0.05 - start, 2e-5);
}

#[test]
fn a_virtual_stream_closes_its_file_and_a_return_or_a_seek_fades_in_at_the_right_place() {
    let (mut rig, drive) = live(&stream("it", "song", ""));
    let emitter = rig.audio.emitter([-1.0, 0.0, 0.0]);
    let it = rig.audio.play_on(emitter, "it");
    run_until(&mut rig, it, Status::Audible);
    assert_eq!(drive.open_files.load(SeqCst), 1);
    rig.audio.teleport(emitter, [-500.0, 0.0, 0.0]);
    rig.run(2.0);
    wait_until("the file to close", || drive.open_files.load(SeqCst) == 0);
    rig.audio.teleport(emitter, [-1.0, 0.0, 0.0]);
    run_until(&mut rig, it, Status::Audible);
    run(&mut rig, 0.05);
    let (start, seek) = (rig.events()[0].time(), rig.audio.time());
    rig.audio.seek(it, 1.0);
    run_until(&mut rig, it, Status::Audible);
    run(&mut rig, 0.05);

    let end = rig.audio.time() - 0.01;
    assert_near!(time_into_song(&rig, seek - 0.01), seek - 0.01 - start, 2e-5);
    assert_near!(time_into_song(&rig, end), 1.0 + end - seek, 2e-5);
    assert!(rig.mix().left.during(start + 0.001..end).largest_step() < 0.5 / 240.0);
}

#[test]
fn a_file_that_fails_plays_what_it_has_fades_and_is_named() {
    let (mut rig, drive) = live(&stream("it", "song", ""));
    let it = rig.audio.play("it");
    run_until(&mut rig, it, Status::Audible);
    drive.is_broken.store(true, SeqCst);
    let too_late = rig.audio.play("it");
    run_until(&mut rig, it, Status::Ended);
    run(&mut rig, 0.05);

    let (mut last, mut problems) = (Vec::new(), Vec::new());
    while let Some(event) = rig.audio.next_event() {
        match event {
            Event::Sound(event) if event.outcome().is_final() => {
                last.push((event.instance(), event.outcome()))
            }
            Event::StreamProblem(problem) => problems.push(problem),
            _ => {}
        }
    }
    assert_eq!(
        last,
        [
            (too_late, Outcome::Refused(Reason::StreamFailed)),
            (it, Outcome::Ended(Reason::StreamFailed))
        ]
    );
    assert!(
        problems.len() == 2
            && problems
                .iter()
                .all(|why| why.contains("song.wav") && why.contains("scratched")),
        "{problems:?}"
    );
    let left = rig.mix().left;
    assert!(
        Signal {
            rate: RATE,
            samples: left[left.sounding().start..].to_vec()
        }
        .largest_step()
            < 0.5 / 240.0
    );
}

#[test]
fn sixty_four_live_streams_loop_and_change_pitch_exactly_as_resident_sounds_do() {
    let text = |kind: fn(&str, &str, &str) -> String| {
        kind(
            "it",
            "noise",
            "Looping(1); Gain(0.02); PitchDev(0.5); RandomPlayPos(1);",
        )
    };
    let [(mut streamed, _), (mut resident, _)] = [stream, sound].map(|kind| live(&text(kind)));
    for rig in [&mut streamed, &mut resident] {
        for play in 0..64 {
            rig.audio.at(1.0 + 0.001 * f64::from(play)).play("it");
        }
        rig.audio.at(2.0).over(1.0).set_pitch("it", 1.7);
    }
    run(&mut streamed, 4.0);
    assert!(
        streamed
            .events()
            .iter()
            .all(|event| event.outcome() == Outcome::Started)
    );
    assert!(streamed.output == resident.run(4.0).output && streamed.audio.voices() == 64);
}

#[test]
fn a_live_playlist_has_no_gaps() {
    let (mut rig, _) = live(
        r#"Playlist() { Name("it"); Looping(1); TrackList() { Track("noise"); Track("noise"); } }"#,
    );
    let (mut looped, _) = live(&sound("it", "noise", "Looping(1);"));
    let it = rig.audio.play("it");
    run_until(&mut rig, it, Status::Audible);
    run(&mut rig, 2.2);
    looped.audio.play("it");
    let start = rig.mix().left.sounding().start as f64 / 48_000.0;
    assert!(
        rig.mix()
            .left
            .during(start..start + 2.1)
            .distance_from(&looped.run(2.2).mix().left.during(0.0..2.1))
            < 1e-6
    );
}
