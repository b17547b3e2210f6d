//! FLAC and MP3 packets, by way of Symphonia's decoders.

use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_MP3};
use symphonia::core::codecs::audio::{
    AudioCodecId, AudioCodecParameters, AudioDecoder, AudioDecoderOptions,
};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use crate::packets::{PacketCodec, contained};
use crate::{Error, Samples};

pub(crate) struct Kind {
    id: AudioCodecId,
    name: &'static str,
}

pub(crate) const FLAC: Kind = Kind {
    id: CODEC_ID_FLAC,
    name: "FLAC",
};
pub(crate) const MP3: Kind = Kind {
    id: CODEC_ID_MP3,
    name: "MP3",
};

impl Kind {
    /// A decoder for the stream with these `headers`, which are at `offset` in the file.
    pub(crate) fn decoder(
        &self,
        headers: &[u8],
        offset: u64,
        pre_roll: u64,
    ) -> Result<Box<dyn PacketCodec>, Error> {
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(self.id)
            .with_extra_data(headers.into());
        let options = AudioDecoderOptions::default().gapless(true);
        let codecs = symphonia::default::get_codecs();
        let reason = match contained(|| Some(codecs.make_audio_decoder(&parameters, &options))) {
            Some(Ok(decoder)) => return Ok(Box::new(Adapter { decoder, pre_roll })),
            Some(Err(error)) => format!(": {error}"),
            None => String::new(),
        };
        Err(Error::malformed(
            format!("the {} headers are damaged{reason}", self.name),
            offset,
        ))
    }
}

struct Adapter {
    decoder: Box<dyn AudioDecoder>,
    pre_roll: u64,
}

impl PacketCodec for Adapter {
    fn pre_roll(&self) -> u64 {
        self.pre_roll
    }

    fn reset(&mut self) {
        self.decoder.reset();
    }

    fn decode(&mut self, bytes: &[u8], out: &mut Samples) -> Option<usize> {
        let packet = PacketRef::new(0, Timestamp::ZERO, Duration::ZERO, bytes);
        let audio = self.decoder.decode_ref(&packet).ok()?;
        match out {
            Samples::I16(out) => audio.copy_to_vec_interleaved(out),
            Samples::F32(out) => audio.copy_to_vec_interleaved(out),
        }
        Some(bytes.len())
    }
}
