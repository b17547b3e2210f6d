//! Each test states a behaviour, renders it, and measures the audio against a value worked out here.
//! Renders run under an allocator that aborts if the renderer allocates or frees, unless they are
//! offline and stream, and so decode in step.

mod asheron;
mod audit;
mod banks;
mod battlefront;
mod binaural;
mod built;
mod bus_controls;
mod buses;
mod capture;
mod choice;
mod combinations;
mod cruise;
mod determinism;
#[cfg(target_os = "linux")]
mod device;
mod disk;
mod distance;
mod doppler;
mod dothack;
mod ducking;
mod filters;
mod fonts;
mod graphs;
mod hostile;
mod hosting;
mod jukebox;
mod laws;
mod layers;
mod layouts;
mod limiter;
mod limits;
mod listeners;
mod live_streams;
mod midi;
mod movement;
mod music;
mod overload;
mod panning;
mod patches;
mod plans;
mod playlists;
mod pod;
mod profiles;
mod ps2;
mod pushed;
mod queues;
#[cfg(feature = "watch")]
mod reloading;
mod replaying;
mod resampling;
mod reverb;
mod rig;
mod scenes;
mod sequences;
mod spaces;
mod stored;
mod streams;
mod switches;
mod thug;
mod transport;
mod trials;
mod voices;
mod watchers;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
