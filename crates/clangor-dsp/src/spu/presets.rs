//! The registers of the nine presets.

const MODES: usize = 9;
const ECHO: usize = 6;
const DELAY: usize = 7;

/// A row for each register, by the name that the chip's documents give it, and a column for each mode.
#[rustfmt::skip]
pub(super) const REGISTERS: [[u16; MODES]; 32] = [
    // Room  Studio A, B and C       Hall    Space   Echo    Delay   Pipe
    [0x007D, 0x0033, 0x00B1, 0x00E3, 0x01A5, 0x033D, 0x0003, 0x0003, 0x0017], // dAPF1
    [0x005B, 0x0025, 0x007F, 0x00A9, 0x0139, 0x0231, 0x0003, 0x0003, 0x0013], // dAPF2
    [0x6D80, 0x70F0, 0x70F0, 0x6F60, 0x6000, 0x7E00, 0x7FFF, 0x7FFF, 0x70F0], // vIIR
    [0x54B8, 0x4FA8, 0x4FA8, 0x4FA8, 0x5000, 0x5000, 0x7FFF, 0x7FFF, 0x4FA8], // vCOMB1
    [0xBED0, 0xBCE0, 0xBCE0, 0xBCE0, 0x4C00, 0xB400, 0x0000, 0x0000, 0xBCE0], // vCOMB2
    [0x0000, 0x4410, 0x4510, 0x4510, 0xB800, 0xB000, 0x0000, 0x0000, 0x4510], // vCOMB3
    [0x0000, 0xC0F0, 0xBEF0, 0xBEF0, 0xBC00, 0x4C00, 0x0000, 0x0000, 0xBEF0], // vCOMB4
    [0xBA80, 0x9C00, 0xB4C0, 0xA680, 0xC000, 0xB000, 0x8100, 0x0000, 0x8500], // vWALL
    [0x5800, 0x5280, 0x5280, 0x5680, 0x6000, 0x6000, 0x0000, 0x0000, 0x5F80], // vAPF1
    [0x5300, 0x4EC0, 0x4EC0, 0x52C0, 0x5C00, 0x5400, 0x0000, 0x0000, 0x54C0], // vAPF2
    [0x04D6, 0x03E4, 0x0904, 0x0DFB, 0x15BA, 0x1ED6, 0x1FFD, 0x1FFD, 0x0371], // mLSAME
    [0x0333, 0x031B, 0x076B, 0x0B58, 0x11BB, 0x1A31, 0x0FFD, 0x0FFD, 0x02AF], // mRSAME
    [0x03F0, 0x03A4, 0x0824, 0x0D09, 0x14C2, 0x1D14, 0x1009, 0x1009, 0x02E5], // mLCOMB1
    [0x0227, 0x02AF, 0x065F, 0x0A3C, 0x10BD, 0x183B, 0x0009, 0x0009, 0x01DF], // mRCOMB1
    [0x0374, 0x0372, 0x07A2, 0x0BD9, 0x11BC, 0x1BC2, 0x0000, 0x0000, 0x02B0], // mLCOMB2
    [0x01EF, 0x0266, 0x0616, 0x0973, 0x0DC1, 0x16B2, 0x0000, 0x0000, 0x01D7], // mRCOMB2
    [0x0336, 0x031C, 0x076C, 0x0B59, 0x11C0, 0x1A32, 0x1009, 0x1009, 0x0358], // dLSAME
    [0x01B7, 0x025D, 0x05ED, 0x08DA, 0x0DC3, 0x15EF, 0x0009, 0x0009, 0x026A], // dRSAME
    [0x0335, 0x025C, 0x05EC, 0x08D9, 0x0DC0, 0x15EE, 0x1FFF, 0x1FFF, 0x01D6], // mLDIFF
    [0x01B6, 0x018E, 0x042E, 0x05E9, 0x09C1, 0x1055, 0x1FFF, 0x1FFF, 0x011E], // mRDIFF
    [0x0334, 0x022F, 0x050F, 0x07EC, 0x0BC4, 0x1334, 0x1FFE, 0x1FFE, 0x012D], // mLCOMB3
    [0x01B5, 0x0135, 0x0305, 0x04B0, 0x07C1, 0x0F2D, 0x1FFE, 0x1FFE, 0x00B1], // mRCOMB3
    [0x0334, 0x01D2, 0x0462, 0x06EF, 0x0A00, 0x11F6, 0x1FFE, 0x1FFE, 0x011F], // mLCOMB4
    [0x01B5, 0x00B7, 0x02B7, 0x03D2, 0x06CD, 0x0C5D, 0x1FFE, 0x1FFE, 0x0059], // mRCOMB4
    [0x0334, 0x018F, 0x042F, 0x05EA, 0x09C2, 0x1056, 0x1FFE, 0x1FFE, 0x01A0], // dLDIFF
    [0x01B5, 0x00B5, 0x0265, 0x031D, 0x05C1, 0x0AE1, 0x1FFE, 0x1FFE, 0x00E3], // dRDIFF
    [0x01B4, 0x00B4, 0x0264, 0x031C, 0x05C0, 0x0AE0, 0x1008, 0x1008, 0x0058], // mLAPF1
    [0x0136, 0x0080, 0x01B2, 0x0238, 0x041A, 0x07A2, 0x1004, 0x1004, 0x0040], // mRAPF1
    [0x00B8, 0x004C, 0x0100, 0x0154, 0x0274, 0x0464, 0x0008, 0x0008, 0x0028], // mLAPF2
    [0x005C, 0x0026, 0x0080, 0x00AA, 0x013A, 0x0232, 0x0004, 0x0004, 0x0014], // mRAPF2
    [0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000], // vLIN
    [0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000], // vRIN
];

/// The samples in each mode's ring.
const RINGS: [usize; MODES] = [
    4960, 4000, 9248, 14_320, 22_256, 31_584, 49_184, 49_184, 7680,
];
pub(super) const LONGEST_RING: usize = RINGS[ECHO];

/// Samples in each unit of a register that holds a place.
const UNIT: usize = 4;
/// Units that each step of the delay parameter adds.
const UNITS_PER_DELAY: usize = 32;
const LONGEST_DELAY: u8 = 127;
/// The wall's gain for each step of the feedback parameter. It wraps, so from 128 the gain is negative.
const GAIN_PER_FEEDBACK: u16 = 258;

/// One of the chip's presets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpuPreset {
    column: usize,
    /// The delay and the feedback, where they replace the table's.
    timing: Option<(u8, u8)>,
}

impl SpuPreset {
    /// Mode 1.
    pub const ROOM: Self = Self {
        column: 0,
        timing: None,
    };

    /// Room, Studio A, B and C, Hall, Space, Echo, Delay or Pipe, by a number from 1 to 9.
    pub fn of_mode(mode: u8) -> Option<Self> {
        let column = usize::from(mode).checked_sub(1)?;
        (column < MODES).then_some(Self {
            column,
            timing: None,
        })
    }

    /// Echo or Delay with other parameters. A delay counts as at most 127. The other modes have none.
    pub fn timed(self, delay: u8, feedback: u8) -> Self {
        let timing =
            matches!(self.column, ECHO | DELAY).then_some((delay.min(LONGEST_DELAY), feedback));
        Self { timing, ..self }
    }

    pub(super) fn wiring(self) -> Wiring {
        let gain = |row: usize| REGISTERS[row][self.column].cast_signed();
        let place = |row: usize| UNIT * usize::from(REGISTERS[row][self.column]);
        let pair = |row: usize| [place(row), place(row + 1)];
        let mut wiring = Wiring {
            ring: RINGS[self.column],
            all_pass_delays: pair(0),
            smoothing: gain(2),
            comb_gains: [3, 4, 5, 6].map(gain),
            wall: gain(7),
            all_pass_gains: [8, 9].map(gain),
            same_ends: pair(10),
            combs: [12, 14, 20, 22].map(pair),
            same_sources: pair(16),
            cross_ends: pair(18),
            cross_sources: pair(24),
            all_passes: [26, 28].map(pair),
            input_gains: [30, 31].map(gain),
        };
        if let Some((delay, feedback)) = self.timing {
            wiring.retime(delay, feedback);
        }
        wiring
    }
}

/// A preset's registers by their jobs. Gains are in 32,768ths. Places are samples ahead of the ring's
/// cursor, in pairs of left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Wiring {
    pub ring: usize,
    pub input_gains: [i16; 2],
    /// How much of what reaches a wall comes back, and how quickly the reflection follows it.
    pub wall: i16,
    pub smoothing: i16,
    /// Where reflections are written and read: those that stay on their side, and those that cross.
    pub same_ends: [usize; 2],
    pub same_sources: [usize; 2],
    pub cross_ends: [usize; 2],
    pub cross_sources: [usize; 2],
    pub combs: [[usize; 2]; 4],
    pub comb_gains: [i16; 4],
    pub all_passes: [[usize; 2]; 2],
    /// These two are for the first all-pass and the second, on both sides.
    pub all_pass_delays: [usize; 2],
    pub all_pass_gains: [i16; 2],
}

impl Wiring {
    /// Gives each side a line of the same length, with the left's above the right's.
    fn retime(&mut self, delay: u8, feedback: u8) {
        let line = UNIT * UNITS_PER_DELAY * (usize::from(delay) + 1);
        self.same_ends = [
            2 * line - self.all_pass_delays[0],
            line - self.all_pass_delays[1],
        ];
        self.combs[0][0] = self.combs[0][1] + line;
        self.same_sources[0] = self.same_sources[1] + line;
        self.all_passes[0] = self.all_passes[1].map(|place| place + line);
        self.wall = GAIN_PER_FEEDBACK
            .wrapping_mul(feedback.into())
            .cast_signed();
    }
}
