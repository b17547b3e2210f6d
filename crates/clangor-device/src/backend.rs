//! Chooses a back end, and opens it again after each loss.

use std::convert::Infallible;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::Device;
#[cfg(any(not(target_os = "linux"), feature = "alsa"))]
use super::native;
use super::output::Shared;
#[cfg(target_os = "linux")]
use super::pulse;

/// The pause between attempts to open a device.
const RETRY: Duration = Duration::from_millis(250);

/// A server or device that keeps us waiting this long has hung.
pub(super) const HANG: Duration = Duration::from_secs(2);

/// How a back end stops playing: always with the reason, in words for a user.
pub(super) type Ended = Result<Infallible, String>;

/// The device thread: plays on whatever can be opened, until the source is closed.
pub(super) fn keep_playing(shared: &Arc<Shared>) {
    #[cfg(target_os = "linux")]
    let mut server_expected = shared.request.server.is_some();
    while !shared.source.is_closed() {
        #[cfg(target_os = "linux")]
        let Err(reason) = play(shared, &mut server_expected);
        #[cfg(not(target_os = "linux"))]
        let Err(reason) = native::play(shared);

        shared.source.detach();
        // Most attempts fail as the last did, and have nothing to add.
        if shared.status.device().and_then(Result::err).as_ref() != Some(&reason) {
            shared.status.lost(&reason);
        }
        thread::park_timeout(RETRY);
    }
}

/// ALSA is tried only while no server has been named or met. One that is restarting will want the
/// sound card back, and could not have it if ALSA had been given it meanwhile.
#[cfg(target_os = "linux")]
fn play(shared: &Arc<Shared>, server_expected: &mut bool) -> Ended {
    match pulse::Socket::connect(shared.request.server.as_deref()) {
        Ok(socket) => {
            *server_expected = true;
            pulse::play(socket, shared)
        }
        #[cfg(feature = "alsa")]
        Err(reason) if !*server_expected => {
            native::play(shared).map_err(|alsa| format!("{reason}; with ALSA, {alsa}"))
        }
        Err(reason) => Err(reason),
    }
}

pub(super) fn devices() -> Vec<Device> {
    #[cfg(target_os = "linux")]
    if let Ok(socket) = pulse::Socket::connect(None) {
        return pulse::devices(socket).unwrap_or_default();
    }
    cfg_select! {
        any(not(target_os = "linux"), feature = "alsa") => { native::devices() }
        _ => { Vec::new() }
    }
}
