//! Rendering
//!
//! `count` is in samples, not frames or bytes. It may be anything, and the audio is the same however it is cut up. An
//! offline engine decodes its streams here, so its renderer is not real-time.

use clangor::Renderer;

use crate::boundary::*;
use crate::handles::*;
use crate::results::*;

/// Samples in each frame of the output.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_renderer_get_channels(
    renderer: clangor_renderer,
    mut channels: Out<u32>,
) -> clangor_result {
    realtime(|| {
        let channels = channels.cleared("channels")?;
        renderer
            .with(|it| Ok(it.channels()))
            .map(|count| *channels = count as u32)
    })
}

fn mix<T>(
    renderer: clangor_renderer,
    samples: &mut [T],
    put: fn(&mut Renderer, &mut [T]),
) -> Answer {
    renderer.with(|renderer| {
        put(renderer, samples);
        Ok(())
    })
}

/// Overwrites `samples` with the next interleaved audio, or with silence if the renderer has been destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_render_f32(
    renderer: clangor_renderer,
    mut samples: Out<f32>,
    count: usize,
) -> clangor_result {
    realtime(|| {
        // SAFETY: the count is the caller's.
        let samples = unsafe { samples.slice(count, true, "samples") }?;
        mix(renderer, samples, Renderer::render)
    })
}

/// The same in 16 bits, rounded to the nearest and clipped.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_render_i16(
    renderer: clangor_renderer,
    mut samples: Out<i16>,
    count: usize,
) -> clangor_result {
    realtime(|| {
        // SAFETY: the count is the caller's.
        let samples = unsafe { samples.slice(count, true, "samples") }?;
        mix(renderer, samples, Renderer::render_i16)
    })
}

/// Adds the next audio to what `samples` holds, for a game that mixes other audio itself.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_add_to_f32(
    renderer: clangor_renderer,
    mut samples: Out<f32>,
    count: usize,
) -> clangor_result {
    realtime(|| {
        // SAFETY: the count is the caller's.
        let samples = unsafe { samples.slice(count, false, "samples") }?;
        mix(renderer, samples, Renderer::add_to)
    })
}

/// The same in 16 bits. The sums are clipped.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_add_to_i16(
    renderer: clangor_renderer,
    mut samples: Out<i16>,
    count: usize,
) -> clangor_result {
    realtime(|| {
        // SAFETY: the count is the caller's.
        let samples = unsafe { samples.slice(count, false, "samples") }?;
        mix(renderer, samples, Renderer::add_to_i16)
    })
}
