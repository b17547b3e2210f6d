//! Battlefront's munged files.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use clangor_formats::munged::{self as read, BankKind, Contents, Part};
use clangor_formats::{Decoder, Error, RawEncoding, RawFormat, Samples, Section};
use clangor_testkit::Random;
use clangor_testkit::munged::{
    Entry, bank, chunk, config, empty_file, file, hash, level, stream, template, weave,
};

fn contents(bytes: &[u8]) -> Contents {
    Contents::read(Cursor::new(bytes)).unwrap()
}

fn entries(contents: &Contents) -> Vec<&read::Entry> {
    let banks = contents.parts.iter().filter_map(|(_, part)| match part {
        Part::Bank(bank) if bank.kind != BankKind::Template => Some(&bank.entries),
        _ => None,
    });
    banks.flatten().collect()
}

fn open<'a>(
    bytes: &'a [u8],
    entry: &read::Entry,
) -> Result<Decoder<Section<Cursor<&'a [u8]>>>, Error> {
    Decoder::munged(
        Section::new(Cursor::new(bytes), entry.bytes.clone())?,
        &entry.coding,
    )
}

fn decoder<'a>(bytes: &'a [u8], name: &str) -> Result<Decoder<Section<Cursor<&'a [u8]>>>, Error> {
    let contents = contents(bytes);
    let entry = entries(&contents)
        .into_iter()
        .find(|entry| entry.name == hash(name));
    open(bytes, entry.unwrap())
}

fn narrow(samples: Samples) -> Vec<i16> {
    match samples {
        Samples::I16(samples) => samples,
        Samples::F32(_) => panic!("the samples are floats"),
    }
}

fn samples(bytes: &[u8], name: &str) -> Vec<i16> {
    narrow(decoder(bytes, name).unwrap().read_all().unwrap().samples)
}

fn coded(name: &'static str, bytes: &[u8]) -> Entry {
    Entry {
        name,
        rate: 22_050,
        bytes: bytes.to_vec(),
        ..Entry::default()
    }
}

fn damage(bytes: &[u8]) -> Vec<String> {
    contents(bytes)
        .damage
        .iter()
        .map(Error::to_string)
        .collect()
}

/// Random blocks that are all legal.
fn noise(format: u32, length: usize, seed: u64) -> Vec<u8> {
    let mut random = Random(seed);
    let mut byte = |at: usize| match (format, at % 16, at % 36) {
        (1, 0, _) => (random.below(5) << 4) | (4 + random.below(8)),
        (1, 1, _) => 0,
        (4 | 5, _, 2) => random.below(89),
        _ => random.below(256),
    };
    (0..length).map(|at| byte(at) as u8).collect()
}

#[test]
fn samples_lie_end_to_end_and_an_alias_has_its_targets_audio() {
    let entries = [
        coded("a", &[1, 0, 2, 0, 3, 0]),
        Entry::alias("b", "a"),
        coded("c", &[0, 0x80]),
        Entry::alias("d", "b"),
    ];
    let bytes = file(&[bank("fx", 2, &entries)]);
    assert_eq!(
        ["a", "b", "c", "d"].map(|name| samples(&bytes, name)),
        [&[1, 2, 3][..], &[1, 2, 3], &[-32_768], &[1, 2, 3]]
    );
    assert_eq!(decoder(&bytes, "d").unwrap().info().rate, 22_050);
}

#[test]
fn each_format_decodes_to_values_worked_out_by_hand() {
    let decode = |format, entry| samples(&file(&[bank("fx", format, &[entry])]), "a");
    assert_eq!(decode(3, coded("a", &[0, 128, 255])), [-32_768, 0, 32_512]);

    // From 1000 with a step of 7, code 7 adds 0 + 1 + 3 + 7. The step is then 16, and code 9 takes 2 + 4.
    let mut ima = vec![0xE8, 0x03, 0, 0, 0x97];
    ima.resize(36, 0);
    for format in [4, 5] {
        let decoded = decode(format, coded("a", &ima.repeat(2)));
        assert_eq!(decoded.len(), 128);
        assert_eq!([&decoded[..3], &decoded[64..67]], [[1000, 1011, 1005]; 2]);
    }

    // Filter 1 keeps 60/64 of the last sample, and shift 4 makes a code worth 256.
    let mut vag = vec![0x14, 0, 0xF1];
    vag.resize(16, 0);
    assert_eq!(
        decode(
            1,
            Entry {
                frames: 3,
                ..coded("a", &vag)
            }
        ),
        [256, -16, -15]
    );
}

#[test]
fn each_channel_of_each_substream_is_the_mono_audio_that_went_into_it() {
    let codecs = [
        (2, RawEncoding::S16Le, 2),
        (2, RawEncoding::S16Le, 512),
        (3, RawEncoding::U8, 1),
        (1, RawEncoding::PsAdpcm { interleave: 16 }, 1024),
        (5, RawEncoding::XboxAdpcm, 4),
    ];
    let layouts = [
        (&[0, 1][..], 0x3),
        (&[0, 1, 2, 3], 0x33),
        (&[0, 1, 4, 5, 2, 3], 0x3F),
    ];
    for (format, encoding, run) in codecs {
        for (speakers, mask) in layouts {
            let strands: Vec<_> = (0..speakers.len())
                .map(|seed| noise(format, 144 * 150, seed as u64))
                .collect();
            let substreams: Vec<_> = strands.chunks(2).map(|pair| weave(pair, run)).collect();
            let tags = [
                ("SubStreamInterleave", 18_432),
                ("NumSubstreams", substreams.len() as u32),
                (
                    "ChannelInterleave",
                    if format == 5 { 36 } else { run as u32 },
                ),
                ("NumChannels", 2),
                ("Format", format),
            ];
            let segments = [
                coded("first", &[0; 100]),
                coded("a", &weave(&substreams, 18_432)),
            ];
            let bytes = file(&[stream("wind", &tags, &segments)]);

            let mono = |&strand: &usize| {
                let format = RawFormat {
                    encoding,
                    rate: 22_050,
                    channels: 1,
                };
                narrow(
                    Decoder::raw(Cursor::new(&strands[strand]), format)
                        .unwrap()
                        .read_all()
                        .unwrap()
                        .samples,
                )
            };
            let planes: Vec<_> = speakers.iter().map(mono).collect();
            let frames = planes[0].len();
            let expected: Vec<_> = (0..frames)
                .flat_map(|frame| planes.iter().map(move |plane| plane[frame]))
                .collect();
            assert!(
                samples(&bytes, "a") == expected,
                "{encoding:?} in {speakers:?}"
            );

            let mut decoder = decoder(&bytes, "a").unwrap();
            assert_eq!(decoder.info().channel_mask, mask);
            for frame in [frames - 50, 3, frames / 2, 0] {
                let mut out = Samples::I16(Vec::new());
                decoder.seek(frame as u64);
                decoder.read(50, &mut out).unwrap();
                assert!(narrow(out) == expected[frame * planes.len()..][..50 * planes.len()]);
            }
        }
    }
}

#[test]
fn format_6_is_refused_by_name() {
    let bytes = file(&[bank("fx", 6, &[coded("a", &[0; 64])])]);
    let error = decoder(&bytes, "a").unwrap_err().to_string();
    assert!(error.contains("format 6 (ATRAC3plus"), "{error}");
}

#[test]
fn an_empty_list_munges_to_a_file_with_nothing_in_it() {
    for bytes in [empty_file(), file(&[])] {
        let contents = contents(&bytes);
        assert!(contents.parts.is_empty() && contents.damage.is_empty());
    }
}

#[test]
fn choosing_a_level_keeps_what_is_inside_it_and_around_it() {
    let sample = |name| bank(name, 2, &[coded(name, &[0, 0])]);
    let inner = level("cw", &[sample("b"), level("deep", &[sample("c")])]);
    let bytes = file(&[sample("a"), inner, level("gcw", &[sample("d")])]);
    let kept = |name| {
        let mut contents = contents(&bytes);
        contents.keep_levels(&[hash(name)]).map(|()| {
            entries(&contents)
                .iter()
                .map(|entry| entry.name)
                .collect::<Vec<_>>()
        })
    };
    assert_eq!(kept("cw").unwrap(), ["a", "b", "c"].map(hash));
    assert_eq!(kept("gcw").unwrap(), ["a", "d"].map(hash));
    assert_eq!(kept("hunt"), Err(0));
}

/// Counts the bytes that are read.
struct Meter<'a>(Cursor<&'a [u8]>, usize);

impl Read for Meter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1 += count)
    }
}

impl Seek for Meter<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn listing_a_file_reads_neither_its_audio_nor_its_other_chunks() {
    let bulk = vec![7; 4 << 20];
    let bytes = file(&[
        chunk("tex_", &bulk),
        bank("fx", 2, &[coded("a", &bulk)]),
        config("a", "Bus() { }"),
    ]);
    let mut meter = Meter(Cursor::new(&bytes), 0);
    assert_eq!(Contents::read(&mut meter).unwrap().parts.len(), 2);
    assert!(meter.1 < 64 << 10, "{} bytes were read", meter.1);
}

#[test]
fn damage_names_its_chunk_and_offset_and_the_rest_still_loads() {
    let whole = file(&[bank(
        "fx",
        2,
        &[coded("a", &[1, 0]), coded("b", &[2, 0, 3, 0, 4, 0])],
    )]);
    let (cut, data) = (&whole[..whole.len() - 2], whole.len() - 16);
    assert_eq!(
        damage(cut),
        [
            format!("the `Data` chunk is cut short: it has 6 of its 8 bytes (at byte {data})"),
            format!("the `Data` chunk lacks audio for 1 of its 2 entries (at byte {data})"),
        ]
    );
    assert_eq!(
        (samples(cut, "a"), samples(cut, "b")),
        (vec![1], vec![2, 3])
    );

    // The second record begins after four chunk headers, nine words of header and one record.
    let mut bytes = file(&[
        bank("fx", 2, &[coded("a", &[1, 0]), coded("b", &[2, 0])]),
        bank("more", 2, &[coded("c", &[5, 0])]),
    ]);
    bytes[32 + 36 + 48] ^= 1;
    assert_eq!(
        damage(&bytes),
        ["the `Info` chunk is damaged after 1 of its 2 entries (at byte 116)"]
    );
    assert_eq!(
        (samples(&bytes, "a"), samples(&bytes, "c")),
        (vec![1], vec![5])
    );
}

#[test]
fn no_mutation_panics_or_sizes_an_allocation() {
    let segment = |format| coded("s", &noise(format, 576, 1));
    let tags = |format| {
        [
            ("Format", format),
            ("NumChannels", 2),
            ("ChannelInterleave", 32),
            ("NumSubstreams", 2),
            ("SubStreamInterleave", 144),
        ]
    };
    let whole = file(&[
        stream("vag", &tags(1), &[segment(1)]),
        stream("pcm", &tags(2), &[segment(2)]),
        stream("ima", &tags(5), &[segment(5)]),
        level(
            "cw",
            &[
                bank(
                    "fx",
                    4,
                    &[coded("a", &noise(4, 72, 2)), Entry::alias("b", "a")],
                ),
                template("stock", &["x", "y"]),
                config(
                    "cw",
                    r#"Sound() { Name("a"); SampleList() { Sample("a", 1); } }"#,
                ),
            ],
        ),
    ]);
    let is_filler = |at: &usize| whole[*at..][..4] == [0x55; 4];
    let words: Vec<_> = (4..whole.len())
        .step_by(4)
        .filter(|at| !is_filler(at))
        .collect();
    let mut random = Random(5);
    for _ in 0..20_000 {
        let mut bytes = whole.clone();
        for _ in 0..=random.below(4) {
            let value = [
                0,
                1,
                3,
                7,
                16,
                37,
                random.below(4096) as u32,
                1 << 31,
                u32::MAX,
            ][random.below(9)];
            bytes[words[random.below(words.len())]..][..4].copy_from_slice(&value.to_le_bytes());
        }
        if random.below(4) == 0 {
            bytes.truncate(4 + random.below(bytes.len() - 4));
        }
        let used = allocation_counter::measure(|| {
            for entry in entries(&contents(&bytes)) {
                let _ = open(&bytes, entry).map(|decoder| decoder.read_all().unwrap());
            }
        });
        assert!(used.bytes_max < 1 << 20, "{} bytes", used.bytes_max);
    }
}
