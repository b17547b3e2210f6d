//! Battlefront's munged files, written from the published layout without the product's reader.

use crate::Signal;

/// The game's name hash.
pub fn hash(name: &str) -> u32 {
    let step = |state: u32, byte| (state ^ u32::from(byte | 0x20u8)).wrapping_mul(16_777_619);
    name.bytes().fold(0x811C_9DC5, step)
}

/// A chunk with its padding. An id is hashed unless it is four characters in one letter case.
pub fn chunk(id: &str, payload: &[u8]) -> Vec<u8> {
    let is_literal = id.len() == 4 && (id == id.to_lowercase() || id == id.to_uppercase());
    let mut bytes = match is_literal {
        true => id.as_bytes().to_vec(),
        false => hash(id).to_le_bytes().to_vec(),
    };
    bytes.extend((payload.len() as u32).to_le_bytes());
    bytes.extend(payload);
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

/// A whole file of these chunks.
pub fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk("ucfb", &chunks.concat())
}

/// A level of these chunks.
pub fn level(name: &str, chunks: &[Vec<u8>]) -> Vec<u8> {
    let inside = chunks.concat();
    chunk(
        "lvl_",
        &[words(&[hash(name), inside.len() as u32]), inside].concat(),
    )
}

/// What an empty list munges to.
pub fn empty_file() -> Vec<u8> {
    words(&[0, 0, hash("StreamList"), 0])
}

/// A `.snd` config, from text with brackets after every keyword and no spaces in its names.
pub fn config(name: &str, text: &str) -> Vec<u8> {
    let mut blocks = vec![chunk("NAME", &words(&[hash(name)]))];
    let is_gap = |letter: char| letter.is_whitespace() || letter == ';';
    let mut rest = text.trim_start_matches(is_gap);
    while !rest.is_empty() {
        if let Some(inside) = rest.strip_prefix('{') {
            blocks.push(Vec::new());
            rest = inside;
        } else if let Some(after) = rest.strip_prefix('}') {
            let block = chunk("SCOP", &blocks.pop().unwrap());
            blocks.last_mut().unwrap().extend(block);
            rest = after;
        } else {
            let (call, after) = rest.split_once(')').unwrap();
            blocks.last_mut().unwrap().extend(statement(call));
            rest = after;
        }
        rest = rest.trim_start_matches(is_gap);
    }
    chunk("snd_", &blocks.concat())
}

fn statement(call: &str) -> Vec<u8> {
    let (keyword, arguments) = call.split_once('(').unwrap();
    let bits = |argument: &str| match argument.strip_prefix('"') {
        Some("\"") => 0,
        Some(name) => hash(name.trim_end_matches('"')),
        None => argument.parse::<f32>().unwrap().to_bits(),
    };
    let arguments = arguments.split([',', ' ']).filter(|one| !one.is_empty());
    let arguments: Vec<_> = arguments.map(bits).collect();
    let count = vec![arguments.len() as u8];
    chunk(
        "DATA",
        &[
            words(&[hash(keyword)]),
            count,
            words(&arguments),
            words(&[0]),
        ]
        .concat(),
    )
}

/// A sample or a segment.
#[derive(Clone, Default)]
pub struct Entry {
    /// Its name.
    pub name: &'static str,
    /// Frames in a second.
    pub rate: u32,
    /// Its coded audio.
    pub bytes: Vec<u8>,
    /// Its length.
    pub frames: u32,
    /// The entry whose audio it shares.
    pub alias: Option<&'static str>,
}

impl Entry {
    /// A signal as 16-bit PCM.
    pub fn pcm(name: &'static str, signal: &Signal) -> Self {
        let samples = signal
            .iter()
            .map(|sample| (sample * 32768.0).round() as i16);
        Self {
            name,
            rate: signal.rate,
            bytes: samples.flat_map(i16::to_le_bytes).collect(),
            frames: signal.len() as u32,
            alias: None,
        }
    }

    /// An entry with no audio of its own.
    pub fn alias(name: &'static str, target: &'static str) -> Self {
        Self {
            name,
            rate: 1,
            alias: Some(target),
            ..Self::default()
        }
    }
}

/// A sample bank in the format with this code.
pub fn bank(name: &str, format: u32, entries: &[Entry]) -> Vec<u8> {
    let header = [
        ("Name", hash(name)),
        ("Format", format),
        ("NumSamples", entries.len() as u32),
        ("Template", 0),
    ];
    let (info, data) = index(&header, "SampleInfo", entries, 1);
    chunk(
        "SoundBankList",
        &chunk("SampleBank", &[info, data].concat()),
    )
}

/// A bank that only names samples. As in real ones, all but the first are aliases of a stand-in.
pub fn template(name: &str, samples: &[&'static str]) -> Vec<u8> {
    let mut entries: Vec<_> = samples
        .iter()
        .map(|name| Entry::alias(name, samples[0]))
        .collect();
    entries[0] = Entry {
        alias: None,
        bytes: vec![0; 100],
        ..entries[0].clone()
    };
    let header = [
        ("Name", hash(name)),
        ("Format", 2),
        ("NumSamples", samples.len() as u32),
        ("Template", 1),
    ];
    let (info, _) = index(&header, "SampleInfo", &entries, 1);
    chunk("SoundBankList", &chunk("SampleBank", &info))
}

/// A stream whose header has these tags too. Each segment is padded to a disc sector.
pub fn stream(name: &str, tags: &[(&str, u32)], entries: &[Entry]) -> Vec<u8> {
    let header = [
        &[("Name", hash(name)), ("NumSegments", entries.len() as u32)],
        tags,
    ]
    .concat();
    let (info, data) = index(&header, "SegmentInfo", entries, 2048);
    chunk(
        "StreamList",
        &chunk("Stream", &[info, chunk("_pad", &[0; 20]), data].concat()),
    )
}

/// Strands of one length, taking turns `run` bytes at a time.
pub fn weave(strands: &[Vec<u8>], run: usize) -> Vec<u8> {
    let rows = 0..strands[0].len().div_ceil(run);
    let runs = rows.flat_map(|row| {
        strands
            .iter()
            .map(move |strand| strand.chunks(run).nth(row).unwrap())
    });
    runs.flatten().copied().collect()
}

/// The `Info` and `Data` chunks.
fn index(
    header: &[(&str, u32)],
    marker: &str,
    entries: &[Entry],
    alignment: usize,
) -> (Vec<u8>, Vec<u8>) {
    let tagged = |pairs: &[(&str, u32)]| -> Vec<u32> {
        pairs
            .iter()
            .flat_map(|(tag, value)| [hash(tag), *value])
            .collect()
    };
    let mut info = tagged(header);
    info.push(hash(marker));
    let mut data = Vec::new();
    for entry in entries {
        let size = entry.bytes.len();
        let padding = size.next_multiple_of(alignment) - size;
        info.push(hash("Sample"));
        info.extend(tagged(&[
            ("ID", hash(entry.name)),
            ("Frequency", entry.rate),
            ("Size", size as u32),
            ("SizeSamples", entry.frames),
            ("Padding", padding as u32),
        ]));
        info.extend(
            entry
                .alias
                .iter()
                .flat_map(|target| [hash("Alias"), hash(target)]),
        );
        info.push(hash("SampleEnd"));
        data.extend(&entry.bytes);
        data.resize(data.len() + padding, 0x55);
    }
    info.extend([hash("Padding"), 8, 0, 0]);
    (chunk("Info", &words(&info)), chunk("Data", &data))
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
