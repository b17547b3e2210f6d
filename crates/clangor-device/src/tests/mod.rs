//! Tests of whole outputs. Each addresses only a server or a file of its own.

#[cfg(all(target_os = "linux", feature = "alsa"))]
mod alsa;
mod convert;
#[cfg(target_os = "linux")]
mod feeds;
#[cfg(target_os = "linux")]
mod pulse;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
