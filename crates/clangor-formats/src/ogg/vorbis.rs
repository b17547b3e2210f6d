//! Vorbis's headers.

use super::{Headers, MASKS, vorbis_setup};
use crate::Error;
use crate::bits::Bits;
use crate::codec::symphonia::VORBIS;
use crate::input::field;

pub(super) fn read(identity: &[u8], setup: &[u8], offset: u64) -> Result<Headers, Error> {
    let damaged = || Error::malformed("the Vorbis headers are damaged", offset);
    let identity: &[u8; 30] = identity.first_chunk().ok_or_else(damaged)?;
    let channels = identity[11];
    let mask = MASKS.get(usize::from(channels).checked_sub(1).ok_or_else(damaged)?);
    let too_many = || Error::unsupported(format!("Vorbis in {channels} channels"), offset + 11);
    let channel_mask = *mask.ok_or_else(too_many)?;
    let [short, long] = [identity[28] & 15, identity[28] >> 4].map(|exponent| 1_u32 << exponent);
    let modes = vorbis_setup::long_modes(setup, channels.into()).ok_or_else(damaged)?;
    // The decoder puts the channels in WAV's order. A packet overlaps only the one before it.
    let codec = VORBIS.decoder(&[identity, setup].concat(), offset, (long / 2).into())?;

    // A packet completes the frames from the middle of the last block to the middle of its own.
    let mode_bits = vorbis_setup::bits_for(modes.len() as u32 - 1);
    let measure = move |packet: &[u8], previous: &mut u32| {
        let mut bits = Bits::new(packet);
        if packet.is_empty() || bits.flag() {
            return None;
        }
        let size = if *modes.get(bits.read(mode_bits) as usize)? {
            long
        } else {
            short
        };
        Some(match std::mem::replace(previous, size) {
            0 => 0,
            previous => (previous + size) / 4,
        })
    };
    Ok(Headers {
        rate: u32::from_le_bytes(field(identity, 12)),
        channels: channels.into(),
        channel_mask,
        pre_skip: 0,
        measure: Box::new(measure),
        codec,
    })
}
