//! Opus's header, and its packets by way of `ropus`.

use ropus::OpusMSDecoder;
use ropus::opus::decoder::opus_packet_get_nb_samples;

use super::{Headers, speakers};
use crate::input::field;
use crate::packets::PacketCodec;
use crate::{Error, Samples};

/// Opus has this rate, whatever it was made from.
const RATE: i32 = 48_000;

/// The decoder's state converges but never matches. Speech is slowest: after 600 ms it can still
/// be out by -54 dB.
const PRE_ROLL: u64 = 1500 * RATE as u64 / 1000;

pub(super) fn read(header: &[u8], offset: u64) -> Result<Headers, Error> {
    let damaged = || Error::malformed("the Opus header is damaged", offset);
    let (fixed, table) = header.split_first_chunk::<19>().ok_or_else(damaged)?;
    let (version, channels, family) = (fixed[8], fixed[9], fixed[18]);
    if version > 15 {
        return Err(Error::unsupported(
            format!("version {version} of Ogg Opus"),
            offset + 8,
        ));
    }
    let count = usize::from(channels);
    let (streams, coupled, mapping) = match (family, table) {
        (0, _) if matches!(channels, 1 | 2) => (1, channels - 1, &[0, 1][..count]),
        (1 | 2 | 255, [streams, coupled, mapping @ ..]) if (1..=mapping.len()).contains(&count) => {
            (*streams, *coupled, &mapping[..count])
        }
        (0..=2 | 255, _) => return Err(damaged()),
        _ => {
            return Err(Error::unsupported(
                format!("Opus channel mapping {family}"),
                offset + 18,
            ));
        }
    };
    let (order, channel_mask) = if family <= 1 {
        speakers(channels)
    } else {
        ((0..count).collect(), 0)
    };
    let mapping: Vec<_> = order.into_iter().map(|channel| mapping[channel]).collect();
    let decoder = OpusMSDecoder::new(
        RATE,
        channels.into(),
        streams.into(),
        coupled.into(),
        &mapping,
    );
    let decibels = f64::from(i16::from_le_bytes(field(fixed, 16))) / 256.0;
    let codec = Opus {
        decoder: decoder.map_err(|_| damaged())?,
        channels: count,
        scale: (libm::pow(10.0, decibels / 20.0) / 32_768.0) as f32,
        pcm: Vec::new(),
    };
    Ok(Headers {
        rate: RATE.cast_unsigned(),
        channels: channels.into(),
        channel_mask,
        pre_skip: u16::from_le_bytes(field(fixed, 10)).into(),
        measure: Box::new(|packet, _| frames_in(packet).map(i32::cast_unsigned)),
        codec: Box::new(codec),
    })
}

fn frames_in(packet: &[u8]) -> Option<i32> {
    packet.first()?;
    opus_packet_get_nb_samples(packet, RATE).ok()
}

struct Opus {
    decoder: OpusMSDecoder,
    channels: usize,
    /// From the decoder's 16 bits to a full scale of 1, with the header's gain.
    scale: f32,
    pcm: Vec<i16>,
}

impl PacketCodec for Opus {
    fn pre_roll(&self) -> u64 {
        PRE_ROLL
    }

    fn reset(&mut self) {
        self.decoder.reset();
    }

    fn decode(&mut self, bytes: &[u8], out: &mut Samples) -> Option<usize> {
        let frames = frames_in(bytes)?;
        self.pcm.resize(frames as usize * self.channels, 0);
        self.decoder
            .decode(
                Some(bytes),
                bytes.len() as i32,
                &mut self.pcm,
                frames,
                false,
            )
            .ok()?;
        out.floats().extend(
            self.pcm
                .iter()
                .map(|sample| f32::from(*sample) * self.scale),
        );
        Some(bytes.len())
    }
}
