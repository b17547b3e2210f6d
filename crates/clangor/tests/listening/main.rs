//! Each test states a behaviour, renders it, and measures the audio against a value worked out here.
//! Every render runs under an allocator that aborts if the renderer allocates or frees.

mod asheron;
mod buses;
mod choice;
mod determinism;
#[cfg(target_os = "linux")]
mod device;
mod distance;
mod doppler;
mod hostile;
mod limiter;
mod movement;
mod overload;
mod panning;
mod plans;
mod resampling;
mod rig;
mod scenes;
mod transport;
mod voices;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
