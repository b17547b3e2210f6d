/// How a voice or a bus is filtered: a low-pass, then a high-pass, then a shelf.
///
/// The shelf has Butterworth poles whatever its gains, so one state serves the direct path and the
/// send. At `w` times the crossover its power gain is `(low² + high² w⁴) / (1 + w⁴)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// The -3 dB point of a second-order Butterworth low-pass, as a fraction of the rate. At 0.5
    /// or more there is none.
    pub low_pass: f32,
    /// The same for a high-pass. At 0 there is none.
    pub high_pass: f32,
    /// The crossover of the shelf, as a fraction of the rate.
    pub crossover: f32,
    /// The shelf's gains below and above the crossover, for the direct path.
    pub direct: [f32; 2],
    /// The same for the reverb send.
    pub send: [f32; 2],
}

impl Tone {
    /// The tone that changes nothing.
    pub const FLAT: Self = Self {
        low_pass: 0.5,
        high_pass: 0.0,
        crossover: 0.1,
        direct: [1.0; 2],
        send: [1.0; 2],
    };

    /// Whether it changes nothing, as [`Tone::FLAT`] does with any crossover.
    #[inline]
    pub fn is_flat(&self) -> bool {
        let cuts = self.low_pass < 0.5 || self.high_pass > 0.0;
        !cuts && self.direct == [1.0; 2] && self.send == [1.0; 2]
    }

    /// Its fields in order, padded to half a tile.
    #[inline]
    pub(super) fn fields(&self) -> [f32; 8] {
        let ([direct_low, direct_high], [send_low, send_high]) = (self.direct, self.send);
        [
            self.low_pass,
            self.high_pass,
            self.crossover,
            direct_low,
            direct_high,
            send_low,
            send_high,
            0.0,
        ]
    }
}
