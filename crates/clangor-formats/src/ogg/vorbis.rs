//! Vorbis's headers.

use super::{Headers, speakers};
use crate::Error;
use crate::input::field;
use crate::vorbis::{Fault, Setup, Vorbis};

pub(super) fn read(identity: &[u8], setup: &[u8], offset: u64) -> Result<Headers, Error> {
    let damaged = || Error::malformed("the Vorbis headers are damaged", offset);
    let identity: &[u8; 30] = identity.first_chunk().ok_or_else(damaged)?;
    let [version, rate] = [7, 12].map(|at| u32::from_le_bytes(field(identity, at)));
    let channels = identity[11];
    let [short, long] = [identity[28] & 15, identity[28] >> 4].map(|exponent| 1 << exponent);
    if version != 0 || rate == 0 || channels == 0 || ![64, short, long, 8192].is_sorted() {
        return Err(damaged());
    }
    let setup =
        Setup::read(setup, channels.into(), [short, long]).map_err(|fault| match fault {
            Fault::Damaged => damaged(),
            Fault::FloorZero => Error::unsupported("early Vorbis (floor type 0)", offset),
        })?;

    // A packet completes the frames from the middle of the last block to the middle of its own.
    let modes = setup.modes.clone();
    let measure = move |packet: &[u8], previous: &mut u32| {
        let size = modes.block_size(packet)? as u32;
        Some(match std::mem::replace(previous, size) {
            0 => 0,
            previous => (previous + size) / 4,
        })
    };
    let (order, channel_mask) = speakers(channels);
    Ok(Headers {
        rate,
        channels: channels.into(),
        channel_mask,
        pre_skip: 0,
        measure: Box::new(measure),
        codec: Box::new(Vorbis::new(setup, order)),
    })
}
