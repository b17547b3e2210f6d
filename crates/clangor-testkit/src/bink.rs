//! Builds Bink files of random but legal sound, since ffmpeg cannot encode any.

use crate::Random;

/// Mono and stereo with the RDFT, and then with the DCT.
const TRACK_FLAGS: [u32; 4] = [0, 0x2000, 0x1000, 0x3000];

/// The frames by which each track's last block is longer than its sound.
pub const TRIMMED: usize = 100;

#[derive(Default)]
struct BitWriter(Vec<bool>);

impl BitWriter {
    fn put(&mut self, width: usize, value: usize) -> usize {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        value
    }
}

/// A block, and its length as 16-bit PCM.
fn block(revision: u8, rate: usize, flags: u32, random: &mut Random) -> (Vec<u8>, usize) {
    const EDGES: [usize; 7] = [4400, 5300, 6400, 7700, 9500, 12_000, 15_500];
    const RUNS: [usize; 16] = [2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 32, 64];
    let channels = if flags & 0x2000 == 0 { 1 } else { 2 };
    let (planes, woven) = if flags & 0x1000 == 0 {
        (1, channels)
    } else {
        (channels, 1)
    };
    let base = 512 << (usize::from(rate >= 22_050) + usize::from(rate >= 44_100));
    let length = if revision == b'b' { base } else { base * woven };
    let bands = 18
        + EDGES
            .iter()
            .filter(|hertz| 2 * **hertz < rate * woven)
            .count();

    let mut bits = BitWriter::default();
    bits.put(if flags & 0x1000 == 0 { 0 } else { 2 }, 0);
    for _ in 0..planes {
        for _ in 0..2 {
            if revision == b'b' {
                bits.put(32, (random.below(8000) as f32 - 4000.0).to_bits() as usize);
            } else {
                bits.put(5, random.below(13));
                bits.put(24, random.below(1 << 24));
            }
        }
        for _ in 0..bands {
            bits.put(8, random.below(24));
        }
        let mut left = length - 2;
        while left > 0 {
            let run = match revision {
                b'b' => 16,
                _ if bits.put(1, random.below(2)) == 0 => 8,
                _ => 8 * RUNS[bits.put(4, random.below(16))],
            };
            let width = bits.put(4, random.below(16));
            for _ in 0..run.min(left) {
                if bits.put(width, random.below(1 << width.min(8))) != 0 {
                    bits.put(1, random.below(2));
                }
            }
            left = left.saturating_sub(run);
        }
    }
    bits.0.resize(bits.0.len().next_multiple_of(32), false);
    let bytes = bits
        .0
        .chunks(8)
        .map(|byte| byte.iter().rfold(0, |sum, bit| sum << 1 | u8::from(*bit)));
    (bytes.collect(), length / 16 * 15 * planes * 2)
}

fn words(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|value| (value as u32).to_le_bytes())
        .collect()
}

/// Four tracks, with `blocks` blocks in each video frame. The rate is at least 8,000.
pub fn bik(revision: u8, rate: usize, blocks: &[usize]) -> Vec<u8> {
    let mut random = Random(revision.into());
    let frames = blocks.iter().enumerate().map(|(number, count)| {
        let mut frame = Vec::new();
        for flags in TRACK_FLAGS {
            let made = (0..*count).map(|_| block(revision, rate, flags, &mut random));
            let (bytes, sizes): (Vec<_>, Vec<usize>) = made.unzip();
            let mut packet = bytes.concat();
            if *count > 0 {
                let is_last = blocks[number + 1..].iter().all(|count| *count == 0);
                let trim = usize::from(is_last) * TRIMMED * if flags & 0x2000 == 0 { 2 } else { 4 };
                packet.splice(..0, words([sizes.iter().sum::<usize>() - trim]));
            }
            frame.extend([words([packet.len()]), packet].concat());
        }
        [frame, vec![0; 16]].concat()
    });
    let frames: Vec<_> = frames.collect();

    let mut tracks = words((revision == b'k').then_some(0));
    tracks.extend(words([0; 4]));
    tracks.extend(words(
        TRACK_FLAGS.map(|flags| rate | (flags as usize) << 16),
    ));
    tracks.extend(words(0..4));
    let mut offsets = vec![44 + tracks.len() + 4 * (frames.len() + 1)];
    for (number, frame) in frames.iter().enumerate() {
        offsets.push(offsets[number] + frame.len());
    }
    let (count, largest) = (frames.len(), frames.iter().map(Vec::len).max().unwrap());
    let header = words([
        offsets[count] - 8,
        count,
        largest,
        count,
        16,
        16,
        25,
        1,
        0,
        4,
    ]);
    offsets[0] |= 1;
    [
        vec![b'B', b'I', b'K', revision],
        header,
        tracks,
        words(offsets),
        frames.concat(),
    ]
    .concat()
}
