//! The PlayStation 2's banks: an `.hd` and a `.bd`, written from the bytes of their records.

/// A wave of ADPCM. Each of its frames is a code from -8 to 7, which decodes to 2,048 times as much.
///
/// It is padded with zeros to a whole block of 28. With `loop_block`, it repeats from that block.
pub fn wave(codes: &[i8], loop_block: Option<usize>) -> Vec<u8> {
    let last = codes.len().div_ceil(28) - 1;
    let block = |(number, codes): (usize, &[i8])| {
        let mut block = [0; 16];
        block[0] = 1;
        block[1] = u8::from(number == last)
            | u8::from(loop_block.is_some()) << 1
            | u8::from(loop_block == Some(number)) << 2;
        for (frame, code) in codes.iter().enumerate() {
            block[2 + frame / 2] |= (code.cast_unsigned() & 15) << (4 * (frame % 2));
        }
        block
    };
    codes.chunks(28).enumerate().flat_map(block).collect()
}

/// One split, with a set of its own.
#[derive(Clone)]
pub struct Split {
    /// Its record, but for the index of its set.
    pub record: [u8; 20],
    /// The set's velocity curve, and its lowest and highest velocity.
    pub set: [u8; 3],
    /// The records of the set's samples.
    pub samples: Vec<[u8; 42]>,
}

/// A program's record, but for the place and number of its splits; and those splits.
#[derive(Clone)]
pub struct Program {
    /// Its record.
    pub record: [u8; 36],
    /// Its splits.
    pub splits: Vec<Split>,
}

impl Program {
    /// It plays one wave for every note: dry, at full volume, in the middle, with middle C as its base note and a bend
    /// of two semitones. Its envelope is full after three frames, and falls at once when it is released.
    pub fn of_wave(wave: u8) -> Self {
        fn record<const N: usize>(fields: &[(usize, u8)]) -> [u8; N] {
            let mut bytes = [0; N];
            fields.iter().for_each(|&(at, value)| bytes[at] = value);
            bytes
        }
        let sample = [(0, wave), (4, 127), (11, 60), (13, 64), (16, 127), (41, 3)];
        let split = Split {
            record: record(&[(4, 127), (7, 1), (9, 1), (16, 127), (17, 64)]),
            set: [0, 1, 127],
            samples: vec![record(&sample)],
        };
        Self {
            record: record(&[(6, 127), (7, 64)]),
            splits: vec![split],
        }
        .envelope([0x000F, 0x1FC0])
    }

    /// Sets a byte of its own record.
    pub fn own(mut self, at: usize, value: u8) -> Self {
        self.record[at] = value;
        self
    }

    /// Sets a byte of its first split.
    pub fn split(mut self, at: usize, value: u8) -> Self {
        self.splits[0].record[at] = value;
        self
    }

    /// Sets a byte of its first sample.
    pub fn sample(mut self, at: usize, value: u8) -> Self {
        self.splits[0].samples[0][at] = value;
        self
    }

    /// Sets its first sample's two envelope registers.
    pub fn envelope(mut self, registers: [u16; 2]) -> Self {
        let bytes = registers.map(u16::to_le_bytes);
        self.splits[0].samples[0][18..22].copy_from_slice(bytes.as_flattened());
        self
    }
}

/// The `.hd` and the `.bd` for programs by their numbers, and for waves with their rates.
pub fn bank(programs: &[(usize, Program)], waves: &[(u16, Vec<u8>)]) -> [Vec<u8>; 2] {
    let (mut sets, mut samples, mut entries, mut bd) = (vec![], vec![], vec![], vec![]);
    let mut records = vec![None; programs.iter().map(|it| it.0 + 1).max().unwrap()];
    for (number, program) in programs {
        let mut record = program.record.to_vec();
        record[..6].copy_from_slice(&[36, 0, 0, 0, program.splits.len() as u8, 20]);
        for split in &program.splits {
            record.extend((sets.len() as u16).to_le_bytes());
            record.extend(&split.record[2..]);
            let mut set = [&split.set[..], &[split.samples.len() as u8]].concat();
            for sample in &split.samples {
                set.extend((samples.len() as u16).to_le_bytes());
                samples.push(Some(sample.to_vec()));
            }
            sets.push(Some(set));
        }
        records[*number] = Some(record);
    }
    for (rate, blocks) in waves {
        let ([low, high], loops) = (rate.to_le_bytes(), blocks[1] >> 1 & 1);
        entries.push(Some([long(bd.len()), [low, high, loops, 0]].concat()));
        bd.extend(blocks);
    }

    let tables = [
        table(b"gorP", &records),
        table(b"tesS", &sets),
        table(b"lpmS", &samples),
        table(b"igaV", &entries),
    ];
    let start = |table: usize| 80 + tables[..table].iter().map(Vec::len).sum::<usize>();
    let head = [
        64,
        start(4),
        bd.len(),
        start(0),
        start(1),
        start(2),
        start(3),
    ];
    let mut hd = b"IECSsreV\x10\0\0\0\0\0\x01\x01IECSdaeH".to_vec();
    hd.extend(head.map(long).as_flattened());
    hd.resize(80, 0xFF);
    hd.extend(tables.concat());
    [hd, bd]
}

fn table(tag: &[u8; 4], records: &[Option<Vec<u8>>]) -> Vec<u8> {
    let (mut list, mut body) = (Vec::new(), Vec::<u8>::new());
    let first = 16 + 4 * records.len();
    for record in records {
        list.extend((record.as_ref()).map_or([0xFF; 4], |_| long(first + body.len())));
        body.extend(record.iter().flatten());
    }
    let header = [
        *b"IECS",
        *tag,
        long(first + body.len()),
        long(records.len() - 1),
    ];
    [header.as_flattened(), &list, &body].concat()
}

fn long(number: usize) -> [u8; 4] {
    (number as u32).to_le_bytes()
}
