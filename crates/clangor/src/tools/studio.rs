//! An engine that is run for the studio alone, and the search for a game's.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use clangor_dsp::BLOCK;

use crate::{Bank, Engine, Error, Renderer, Settings};

/// After a longer stop, as under a debugger, the lost time is not made up.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(1);

/// An engine with no game, and with its studio open.
pub struct Host {
    /// It must be updated often.
    pub engine: Engine,
    /// Where the page is.
    pub address: SocketAddr,
    /// Any thread that stands in for a device ends when this is dropped.
    _life: Arc<()>,
}

impl Host {
    /// `title` names the project on the page. If it `uses_device` and there is one it plays there, and otherwise
    /// through the page.
    ///
    /// # Errors
    /// As for [`Engine::open`] and [`Engine::open_studio`].
    pub fn new(
        bank: Bank,
        settings: Settings,
        title: &str,
        port: u16,
        uses_device: bool,
    ) -> Result<Self, Error> {
        let life = Arc::new(());
        let mut engine = if uses_device {
            Engine::open(bank, settings)?
        } else {
            let (engine, renderer) = Engine::with_renderer(bank, settings)?;
            let (rate, life) = (engine.rate(), Arc::downgrade(&life));
            (thread::Builder::new().name("clangor-clock".into()))
                .spawn(move || keep_time(renderer, rate, &life))
                .map_err(|cause| Error::new(format!("cannot start the audio thread: {cause}")))?;
            engine
        };
        let address = engine.open_studio(port)?;
        engine.give_over_to_studio(title);
        Ok(Self {
            engine,
            address,
            _life: life,
        })
    }

    /// Why the device that it tried for is not in use.
    pub fn device_absence(&self) -> Option<String> {
        self.engine.device_absence()
    }
}

/// Renders in real time, for the page alone.
fn keep_time(mut renderer: Renderer, rate: u32, life: &Weak<()>) {
    let mut block = vec![0.0; BLOCK * renderer.channels()];
    let length = Duration::from_secs_f64(BLOCK as f64 / f64::from(rate));
    let mut due = Instant::now();
    while life.strong_count() > 0 {
        renderer.render(&mut block);
        if due.elapsed() > LONGEST_CATCH_UP {
            due = Instant::now();
        }
        due += length;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

/// The address of the studio that a game has opened on this port.
///
/// # Errors
/// If nothing listens there, or something else does.
pub fn find(port: u16) -> Result<SocketAddr, Error> {
    match crate::studio::is_studio(port) {
        Ok(true) => Ok((Ipv4Addr::LOCALHOST, port).into()),
        Ok(false) => Err(Error::new(format!(
            "the program on port {port} is not a studio"
        ))),
        Err(cause) => Err(Error::new(format!(
            "no game has a studio on port {port}: {cause}"
        ))),
    }
}
