//! MIDI messages and files.

use clangor_formats::midi::Message::{self, *};
use clangor_formats::midi::{MAX_BEATS, Song};
use clangor_testkit::Random;
use clangor_testkit::midi::{Track, file};

const GS_RESET: &[u8] = &[0x41, 0x10, 0x42, 0x12, 0x40, 0, 0x7F, 0, 0x41];

fn track() -> Track {
    Track::default()
}

fn on(key: u8) -> Message {
    NoteOn {
        channel: 0,
        key,
        velocity: 100,
    }
}

/// A song with no faults.
#[track_caller]
fn read(format: u16, division: u16, tracks: &[Track]) -> Song {
    let song = Song::read(&file(format, division, tracks)).unwrap();
    assert_eq!(song.warnings, [""; 0]);
    song
}

fn beats(song: &Song) -> Vec<(f64, u32, u32)> {
    song.beats
        .iter()
        .map(|it| (it.time, it.bar, it.beat))
        .collect()
}

/// Two tracks, with most kinds of event.
fn busy() -> Vec<u8> {
    let first = track()
        .meter(0, 3, 4)
        .tempo(0, 100.0)
        .marker(96, "loopStart")
        .end(400);
    let second = track()
        .exclusive(0, GS_RESET)
        .note(10..200, 0, 60, 100)
        .at(300, &[61, 0]);
    file(1, 96, &[first, second.end(300)])
}

#[test]
fn each_live_message_is_read_without_allocating() {
    let drums = |block, map| {
        [
            0xF0, 0x41, 0x10, 0x42, 0x12, 0x40, block, 0x15, map, 0, 0xF7,
        ]
    };
    let cases: [(&[u8], _); 18] = [
        (&[0x90, 60, 100], Some(on(60))),
        (
            &[0x93, 60, 0],
            Some(NoteOff {
                channel: 3,
                key: 60,
            }),
        ),
        (
            &[0x8F, 1, 99],
            Some(NoteOff {
                channel: 15,
                key: 1,
            }),
        ),
        (
            &[0xA1, 2, 3],
            Some(KeyPressure {
                channel: 1,
                key: 2,
                pressure: 3,
            }),
        ),
        (
            &[0xB1, 7, 3],
            Some(Controller {
                channel: 1,
                number: 7,
                value: 3,
            }),
        ),
        (
            &[0xC2, 5],
            Some(Program {
                channel: 2,
                program: 5,
            }),
        ),
        (
            &[0xD2, 5],
            Some(ChannelPressure {
                channel: 2,
                pressure: 5,
            }),
        ),
        (
            &[0xE0, 1, 64],
            Some(Bend {
                channel: 0,
                value: 8193,
            }),
        ),
        (&[0xFF], Some(Reset)),
        (&[0xF0, 0x7E, 0x7F, 9, 1, 0xF7], Some(Reset)),
        (&[0xF0, 0x43, 0x10, 0x4C, 0, 0, 0x7E, 0, 0xF7], Some(Reset)),
        (
            &[0xF0, 0x7F, 0x7F, 4, 1, 0x7F, 0x3F, 0xF7],
            Some(MasterVolume(8191)),
        ),
        (
            &drums(0x10, 0),
            Some(Drums {
                channel: 9,
                is_on: false,
            }),
        ),
        (
            &drums(0x19, 1),
            Some(Drums {
                channel: 8,
                is_on: true,
            }),
        ),
        (
            &drums(0x1A, 2),
            Some(Drums {
                channel: 10,
                is_on: true,
            }),
        ),
        (&[0xF8], None),
        (&[0xF2, 1, 2], None),
        (&[0xF0, 0x7D, 0xF7], None),
    ];
    let used = allocation_counter::measure(|| {
        for (bytes, expected) in cases {
            assert_eq!(Message::parse(bytes), Ok(expected));
        }
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_bad_live_message_says_what_is_wrong() {
    for (bytes, phrase) in [
        (&[][..], "empty"),
        (&[60, 100], "status byte"),
        (&[0x90, 60], "too few"),
        (&[0xC0, 1, 2], "too many"),
        (&[0x90, 60, 128], "over 127"),
        (&[0xF0, 0x7E], "does not end"),
        (&[0xF7], "none has begun"),
    ] {
        assert!(Message::parse(bytes).unwrap_err().contains(phrase));
    }
}

#[test]
fn one_tracks_tempo_times_them_all_and_ties_keep_their_order() {
    let conductor = track()
        .tempo(0, 60.0)
        .tempo(200, 240.0)
        .at(300, &[0x90, 9, 100]);
    let notes = track()
        .at(100, &[0x90, 1, 100])
        .at(300, &[3, 100])
        .at(300, &[2, 100]);
    let song = read(1, 100, &[conductor.end(300), notes.end(20_200)]);
    assert_eq!(
        song.events,
        [(1.0, on(1)), (2.25, on(9)), (2.25, on(3)), (2.25, on(2))]
    );
    assert_eq!((song.tempo, song.length, song.lap), (60.0, 52.0, 0.0..52.0));
}

#[test]
fn format_2_plays_its_tracks_in_turn_each_from_the_default_tempo() {
    let piece = |start: Track| start.at(100, &[0x90, 1, 100]).end(200);
    let song = read(2, 100, &[piece(track().tempo(0, 60.0)), piece(track())]);
    assert_eq!(song.events, [(1.0, on(1)), (2.5, on(1))]);
    assert_eq!(
        beats(&song),
        [(0.0, 0, 0), (1.0, 0, 1), (2.0, 1, 0), (2.5, 1, 1)]
    );
}

#[test]
fn with_smpte_ticks_the_tempo_moves_only_the_beats() {
    let tracks = [track().tempo(0, 60.0).at(1500, &[0x90, 1, 100]).end(3000)];
    let song = read(0, 0xE728, &tracks);
    assert_eq!(song.events, [(1.5, on(1))]);
    assert_eq!(beats(&song), [(0.0, 0, 0), (1.0, 0, 1), (2.0, 0, 2)]);
    assert!((read(0, 0xE364, &tracks).length - 1.001).abs() < 1e-12);
}

#[test]
fn beats_follow_the_time_signatures_and_a_tempo_that_changes_within_one() {
    let conductor = track()
        .meter(0, 2, 4)
        .tempo(150, 60.0)
        .meter(300, 3, 8)
        .end(500);
    let song = read(0, 100, &[conductor]);
    let in_eighths = [(2.25, 2, 0), (2.75, 2, 1), (3.25, 2, 2), (3.75, 3, 0)];
    assert_eq!(beats(&song)[..3], [(0.0, 0, 0), (0.5, 0, 1), (1.25, 1, 0)]);
    assert_eq!((&beats(&song)[3..], song.tempo), (&in_eighths[..], 120.0));

    let endless = Song::read(&file(0, 1, &[track().end(0x0FFF_FFFF)])).unwrap();
    assert_eq!(endless.beats.len(), MAX_BEATS);
    assert!(endless.warnings[0].contains("too many beats"));
    assert_eq!(read(0, 1, &[track().end(0)]).lap, 0.0..0.001);
}

#[test]
fn markers_or_controller_111_give_the_lap() {
    let lap = |track: Track| read(0, 50, &[track.end(400)]).lap;
    let marked = || track().at(100, &[0xB0, 111, 0]);
    assert_eq!(lap(marked()), 1.0..4.0);
    assert_eq!(
        lap(marked().marker(200, "LOOPSTART").marker(300, "loopend")),
        2.0..3.0
    );
    assert_eq!(lap(track().marker(300, "loopEnd")), 0.0..3.0);

    let backwards = track().marker(0, "loopEnd").marker(100, "loopStart");
    let song = Song::read(&file(
        0,
        50,
        &[backwards.meta(200, 6, b"caf\xE9 \0").end(400)],
    ))
    .unwrap();
    assert_eq!(
        (song.lap, &song.markers[2]),
        (0.0..4.0, &(2.0, "café".to_owned()))
    );
    assert!(song.warnings[0].ends_with("whole song repeats (at byte 22)"));
}

#[test]
fn running_status_outlasts_other_events_and_packets_are_joined() {
    let events = track()
        .at(0, &[0x90, 1, 100])
        .marker(0, "a")
        .exclusive(0, GS_RESET)
        .at(0, &[2, 100])
        .at(0, &[0xF0, 2, 0x7E, 0x7F])
        .at(100, &[0xF7, 3, 9, 1, 0xF7])
        .at(100, &[0xF7, 3, 0x90, 3, 100]);
    let expected = [
        (0.0, on(1)),
        (0.0, Reset),
        (0.0, on(2)),
        (1.0, Reset),
        (1.0, on(3)),
    ];
    assert_eq!(read(0, 50, &[events.end(100)]).events, expected);
}

#[test]
fn wrappers_unknown_chunks_and_wrong_sizes_change_nothing() {
    let plain = busy();
    let size = (plain.len() as u32).to_le_bytes();
    let mut oversized = plain.clone();
    oversized[19] = 1;
    for bytes in [
        [
            &b"RIFF\0\0\0\0RMIDDISP\x01\0\0\0x\0data"[..],
            &size,
            &plain,
            b"MTrk\0\0\0\0",
        ]
        .concat(),
        [&[0; 128], &plain[..]].concat(),
        [
            &plain[..14],
            b"XFIH\0\0\0\x04MTrk",
            &plain[14..],
            &[0x1A; 20],
        ]
        .concat(),
        oversized,
    ] {
        assert_eq!(Song::read(&bytes).unwrap(), Song::read(&plain).unwrap());
    }
}

#[test]
fn a_damaged_track_keeps_what_it_can_and_spares_the_next() {
    let note = || track().at(0, &[0x90, 1, 100]);
    for (damaged, events, warning) in [
        (
            note(),
            2,
            "no end of track, and ends with its last event (at byte 26)",
        ),
        (
            note().at(0, &[0x90, 1]),
            2,
            "cut short, and ends early (at byte 26)",
        ),
        (track().at(0, &[1, 100]).end(0), 1, "no status byte"),
        (
            note().at(0, &[1, 200]).at(0, &[1, 255]).end(0),
            4,
            "(2 times, first at byte 27)",
        ),
        (note().at(0, &[0xF2, 1, 1]).end(0), 2, "system message"),
        (note().meta(0, 0x51, &[0; 3]).end(0), 2, "impossible tempo"),
        (note().meter(0, 0, 4).end(0), 2, "impossible time signature"),
        (
            note().at(0, &[0xFF, 1, 0x80, 0x80, 0x80, 0x80, 0]),
            2,
            "four bytes",
        ),
    ] {
        let song = Song::read(&file(1, 96, &[damaged, note().end(96)])).unwrap();
        assert_eq!((song.events.len(), song.length), (events, 0.5));
        assert!(
            matches!(&song.warnings[..], [only] if only.contains(warning)),
            "{song:?}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_used_says_why_and_where() {
    let end = [track().end(0)];
    for (bytes, expected) in [
        (b"OggS".to_vec(), "not a MIDI file (at byte 0)"),
        (busy()[..12].to_vec(), "inside its header (at byte 12)"),
        (file(3, 96, &end), "only 0, 1 and 2 (at byte 8)"),
        (file(0, 0, &end), "no length (at byte 12)"),
        (file(0, 96, &[]), "no tracks (at byte 14)"),
        (b"RIFF\0\0\0\0RMID".to_vec(), "chunk of MIDI (at byte 12)"),
    ] {
        let error = Song::read(&bytes).unwrap_err().to_string();
        assert!(error.ends_with(expected), "{error}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_keeps_its_start_with_a_warning() {
    let bytes = busy();
    let whole = Song::read(&bytes).unwrap();
    for length in 22..bytes.len() {
        let song = Song::read(&bytes[..length]).unwrap();
        assert!(whole.events.starts_with(&song.events) && !song.warnings.is_empty());
    }
}

#[test]
fn no_damage_breaks_a_songs_promises() {
    let mut random = Random(1);
    for _ in 0..20_000 {
        let mut bytes = busy();
        for _ in 0..=random.below(4) {
            let at = random.below(bytes.len());
            bytes[at] = random.below(256) as u8;
        }
        let Ok(song) = Song::read(&bytes) else {
            continue;
        };
        let times = song.events.iter().map(|event| event.0);
        assert!(
            [0.0]
                .into_iter()
                .chain(times)
                .chain([song.length])
                .is_sorted()
        );
        assert!(
            song.beats
                .is_sorted_by(|a, b| a.time <= b.time && b.time < song.length)
        );
        assert!(song.lap.end - song.lap.start >= 0.001 && song.lap.end <= song.length);
        assert!(song.length.is_finite() && song.tempo.is_finite());
    }
}
