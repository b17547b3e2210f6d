//! Loop points and speakers, from a file's tags.
//!
//! | Module | Job |
//! |---|---|
//! | `comments` | Vorbis comments, which FLAC and Opus also use |
//! | `id3` | ID3v2 |

pub(crate) mod comments;
pub(crate) mod id3;

use crate::Info;
use crate::audio::{fit_loop, fit_mask};

/// A longer tag is a picture or prose, and is not read.
const LONGEST_TAG: usize = 256;

/// The values of the tags that matter. The first of each is kept.
#[derive(Default)]
pub(crate) struct Tags {
    start: Option<String>,
    end: Option<String>,
    length: Option<String>,
    mask: Option<String>,
}

impl Tags {
    fn add(&mut self, name: &str, value: &str) {
        let slot = match name
            .replace(['_', '-', ' '], "")
            .to_ascii_uppercase()
            .as_str()
        {
            "LOOPSTART" | "LOOPBEGIN" => &mut self.start,
            "LOOPEND" => &mut self.end,
            "LOOPLENGTH" | "LOOPLEN" => &mut self.length,
            "WAVEFORMATEXTENSIBLECHANNELMASK" => &mut self.mask,
            _ => return,
        };
        slot.get_or_insert_with(|| value.trim().to_owned());
    }

    /// The speakers, which only FLAC names in this way.
    pub(crate) fn channel_mask(&self, channels: u16) -> Option<u32> {
        let digits = self.mask.as_ref()?.to_ascii_lowercase();
        let mask = u32::from_str_radix(digits.strip_prefix("0x")?, 16).ok()?;
        Some(fit_mask(mask, channels))
    }

    /// Gives `info` the loop, made to fit. An end is the first frame that does not repeat.
    pub(crate) fn set_loop(&self, info: &mut Info, warnings: &mut Vec<String>) {
        let mut frames = [None; 3];
        for (slot, text) in frames
            .iter_mut()
            .zip([&self.start, &self.end, &self.length])
        {
            let Some(text) = text else { continue };
            *slot = parse_frames(text, info.rate);
            if slot.is_none() {
                let text = text.escape_debug();
                warnings.push(format!(
                    "the loop point `{text}` is not a frame or a time, so the loop is ignored"
                ));
                return;
            }
        }
        let [start, end, length] = frames;
        // An end or a length of zero stands for the end of the audio.
        let [end, length] = [end, length].map(|frames| frames.filter(|frames| *frames > 0));
        if start.or(end).or(length).is_some() {
            let start = start.unwrap_or(0);
            let end = length.map(|length| start.saturating_add(length)).or(end);
            info.loop_region = fit_loop(start..end.unwrap_or(info.frames), info.frames, warnings);
        }
    }
}

/// A whole number is frames. Anything else is a time, as in `1.5` or `2:03.25`.
fn parse_frames(text: &str, rate: u32) -> Option<u64> {
    if !text.contains([':', '.']) {
        return text.parse().ok();
    }
    let mut parts = text
        .split(':')
        .map(|part| part.parse().ok().filter(|part: &f64| *part >= 0.0));
    let seconds = parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part?))?;
    Some((seconds * f64::from(rate)).round() as u64)
}

/// Whether `bytes` are nothing, or begin one of the tags that follow a file's audio.
pub(crate) fn is_trailer(bytes: &[u8]) -> bool {
    matches!(
        bytes.get(..3),
        None | Some(b"TAG" | b"APE" | b"ID3" | b"LYR")
    )
}
