//! Each test states a behaviour, renders it, and measures the audio against a value worked out here.
//! Renders run under an allocator that aborts if the renderer allocates or frees, unless they are
//! offline and stream, and so decode in step.

mod asheron;
mod buses;
mod choice;
mod determinism;
#[cfg(target_os = "linux")]
mod device;
mod distance;
mod doppler;
mod hostile;
mod layouts;
mod limiter;
mod live_streams;
mod movement;
mod overload;
mod panning;
mod plans;
mod playlists;
mod pushed;
mod queues;
mod random_calls;
mod resampling;
mod rig;
mod scenes;
mod streams;
mod transport;
mod voices;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
