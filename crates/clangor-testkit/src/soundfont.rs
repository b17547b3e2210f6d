//! SoundFont banks of either version, written from the numbers that the file holds.

/// A preset zone or an instrument zone.
#[derive(Clone, Debug, Default)]
pub struct ZoneRecord {
    /// The number and amount of each generator.
    pub generators: Vec<(u16, i16)>,
    /// Source, destination, amount, amount source and transform.
    pub modulators: Vec<(u16, u16, i16, u16, u16)>,
}

/// A zone with these generators and no modulators.
pub fn zone(generators: &[(u16, i16)]) -> ZoneRecord {
    ZoneRecord {
        generators: generators.to_vec(),
        modulators: Vec::new(),
    }
}

/// The amount of a key or velocity range.
pub fn range(low: u8, high: u8) -> i16 {
    i16::from_le_bytes([low, high])
}

/// A sample's header. SoundFont 1 stores only the name and addresses.
#[derive(Clone, Debug)]
pub struct SampleRecord {
    /// At most 20 bytes.
    pub name: String,
    /// Start, end, loop start and loop end.
    pub addresses: [u32; 4],
    /// Frames per second.
    pub rate: u32,
    /// The key at which it was recorded.
    pub key: u8,
    /// Cents.
    pub correction: i8,
    /// The other sample of a stereo pair.
    pub link: u16,
    /// 1 is mono, 2 right and 4 left; 0x8000 marks the ROM.
    pub kind: u16,
}

/// A bank to be written.
#[derive(Clone, Debug, Default)]
pub struct BankFile {
    /// Major and minor. Version 1 is written without padding, as many real banks are.
    pub version: (u16, u16),
    /// The body of `INAM`.
    pub name: String,
    /// The bank, program and zones of each preset.
    pub presets: Vec<(u16, u16, Vec<ZoneRecord>)>,
    /// The zones of each instrument.
    pub instruments: Vec<Vec<ZoneRecord>>,
    /// The sample headers.
    pub samples: Vec<SampleRecord>,
    /// The body of `smpl`.
    pub words: Vec<i16>,
    /// The body of `sm24`.
    pub low_bytes: Option<Vec<u8>>,
}

impl BankFile {
    /// An empty bank of version 1.0 or 2.04, whose name is of odd size.
    pub fn new(major: u16) -> Self {
        Self {
            version: (major, if major == 1 { 0 } else { 4 }),
            name: "Test\0".to_owned(),
            ..Self::default()
        }
    }

    /// Preset 0:0, which plays one instrument, which plays a ramp of 1,000 frames whose header
    /// loops from 200 to 800.
    pub fn of_one_zone(major: u16, mut preset: ZoneRecord, mut instrument: ZoneRecord) -> Self {
        let mut bank = Self::new(major);
        bank.add_sample("ramp", &(0..1000).collect::<Vec<_>>(), [200, 800]);
        preset.generators.push((41, 0));
        instrument.generators.push((53, 0));
        bank.presets.push((0, 0, vec![preset]));
        bank.instruments.push(vec![instrument]);
        bank
    }

    /// Adds middle C in mono at 22,050 Hz, with loop points that count from its start.
    pub fn add_sample(
        &mut self,
        name: &str,
        words: &[i16],
        loop_points: [u32; 2],
    ) -> &mut SampleRecord {
        let start = self.words.len() as u32;
        self.words.extend(words.iter().chain(&[0; 46]));
        self.samples.push(SampleRecord {
            name: name.to_owned(),
            addresses: [0, words.len() as u32, loop_points[0], loop_points[1]].map(|at| start + at),
            rate: 22_050,
            key: 60,
            correction: 0,
            link: 0,
            kind: 1,
        });
        self.samples.last_mut().unwrap()
    }

    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        let is_old = self.version.0 == 1;
        let chunk = |id: &str, body: &[u8]| {
            let padding = vec![0; if is_old { 0 } else { body.len() % 2 }];
            [
                id.as_bytes(),
                &(body.len() as u32).to_le_bytes(),
                body,
                &padding,
            ]
            .concat()
        };
        let list = |form: &str, chunks: &[Vec<u8>]| {
            chunk("LIST", &[form.as_bytes(), &chunks.concat()].concat())
        };
        let info = [
            chunk("ifil", &words(&[self.version.0, self.version.1])),
            chunk("INAM", self.name.as_bytes()),
        ];

        let mut audio = Vec::new();
        if is_old {
            let names = self.samples.iter().flat_map(|sample| name(&sample.name));
            audio.push(chunk("snam", &names.collect::<Vec<_>>()));
        }
        let samples = self.words.iter().flat_map(|word| word.to_le_bytes());
        audio.push(chunk("smpl", &samples.collect::<Vec<_>>()));
        audio.extend(self.low_bytes.iter().map(|bytes| chunk("sm24", bytes)));

        let (mut phdr, mut presets) = (Vec::new(), Bags::default());
        for (bank, program, zones) in &self.presets {
            phdr.extend(name(&format!("preset {program}")));
            phdr.extend(words(&[
                *program,
                *bank,
                presets.add(zones),
                0,
                0,
                0,
                0,
                0,
                0,
            ]));
        }
        phdr.extend(name("EOP"));
        phdr.extend(words(&[0, 0, presets.add(&[]), 0, 0, 0, 0, 0, 0]));
        let (mut inst, mut instruments) = (Vec::new(), Bags::default());
        for (index, zones) in self.instruments.iter().chain([&Vec::new()]).enumerate() {
            inst.extend(name(&format!("instrument {index}")));
            inst.extend(words(&[instruments.add(zones)]));
        }
        let tables = [
            [phdr].into_iter().chain(presets.finish(is_old)),
            [inst].into_iter().chain(instruments.finish(is_old)),
        ];
        let tables = tables
            .into_iter()
            .flatten()
            .chain([self.sample_headers(is_old)]);
        let ids = "phdr pbag pmod pgen inst ibag imod igen shdr".split(' ');
        let tables: Vec<_> = ids.zip(tables).map(|(id, body)| chunk(id, &body)).collect();

        let lists = [
            b"sfbk".to_vec(),
            list("INFO", &info),
            list("sdta", &audio),
            list("pdta", &tables),
        ];
        chunk("RIFF", &lists.concat())
    }

    fn sample_headers(&self, is_old: bool) -> Vec<u8> {
        let mut bytes = Vec::new();
        for sample in &self.samples {
            let addresses = sample.addresses.map(u32::to_le_bytes).concat();
            if is_old {
                bytes.extend(addresses);
                continue;
            }
            bytes.extend(name(&sample.name));
            bytes.extend(addresses);
            bytes.extend(sample.rate.to_le_bytes());
            bytes.extend([sample.key, sample.correction.cast_unsigned()]);
            bytes.extend(words(&[sample.link, sample.kind]));
        }
        if !is_old {
            bytes.extend(name("EOS").into_iter().chain([0; 26]));
        }
        bytes
    }
}

/// The zone, modulator and generator tables of one level.
#[derive(Default)]
struct Bags {
    bags: Vec<u16>,
    modulators: Vec<u16>,
    generators: Vec<u16>,
}

impl Bags {
    /// Returns the index of the first zone.
    fn add(&mut self, zones: &[ZoneRecord]) -> u16 {
        let first = self.bags.len() / 2;
        for zone in zones {
            self.bags.extend([
                (self.generators.len() / 2) as u16,
                (self.modulators.len() / 5) as u16,
            ]);
            for &(number, amount) in &zone.generators {
                self.generators.extend([number, amount.cast_unsigned()]);
            }
            for &(source, destination, amount, scale, transform) in &zone.modulators {
                self.modulators.extend([
                    source,
                    destination,
                    amount.cast_unsigned(),
                    scale,
                    transform,
                ]);
            }
        }
        first as u16
    }

    fn finish(mut self, is_old: bool) -> [Vec<u8>; 3] {
        self.add(&[zone(&[(0, 0)])]);
        self.modulators.extend(vec![0; if is_old { 3 } else { 5 }]);
        [self.bags, self.modulators, self.generators].map(|table| words(&table))
    }
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn name(text: &str) -> Vec<u8> {
    text.bytes().chain([0; 20]).take(20).collect()
}
