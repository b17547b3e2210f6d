//! The studio: a page in the browser that shows a running engine, and acts on it.
//!
//! ```text
//! game thread ◀── requests ── a thread for each connection ◀══ WebSockets ══▶ page
//!      └── project, log ──▶ Hub ──▶ ┘        ▲
//!                    audio thread ── snapshots, sound
//! ```
//!
//! Neither the game nor the audio thread ever waits for a connection. The routes and messages are private to the page,
//! which is built into the same binary, and may change in any release.
//!
//! | Module | Thread | Job |
//! |---|---|---|
//! | `probes`, `snapshot` | audio | Fills in snapshots, times blocks and copies the mix, while a page asks |
//! | `hub`, `log` | all but audio | What the game and the connections share |
//! | `server`, `http`, `files` | own | Takes connections, refuses strangers and serves the page |
//! | `session`, `request` | own | Talks with one page |
//! | `camera` | own | Sends for snapshots |
//! | `relay` | own | Passes the mix to a page |
//! | `reports` | own | Everything that a page is told, as JSON |
//!
//! The director's side is `director::inspection`, and the game's is `engine::studio`. The page is in `page`.

mod camera;
mod files;
mod http;
mod hub;
mod log;
mod probes;
mod relay;
mod reports;
mod request;
mod server;
mod session;
mod snapshot;

use std::io;
use std::net::SocketAddr;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Weak};

pub(crate) use self::http::is_studio;
pub(crate) use self::hub::{Hub, Outlet, Project};
pub(crate) use self::log::LOG_LINES;
pub(crate) use self::probes::{AudioProbes, GameProbes, probes};
pub(crate) use self::request::{Action, Errand, Id, Reply, Setting, Subject};
use self::server::Server;
pub(crate) use self::snapshot::{
    BusView, EmitterView, InstanceView, ListenerView, Playing, Snapshot,
};
use crate::{EmitterId, InstanceId, Settings};

/// The game's side of an open studio. Dropping it closes the port and every connection.
pub(crate) struct Studio {
    server: Server,
    pub hub: Arc<Hub>,
    pub errands: Receiver<Errand>,
    /// What the page has made, as against what the game has.
    pub plays: Vec<InstanceId>,
    pub emitters: Vec<EmitterId>,
    pub grip: Option<Grip>,
    /// Whether every bus is metered. Otherwise only `Root` is, whose meter changes no sum.
    pub meters_buses: bool,
    /// The project's name, if the engine is the studio's own and not a game's.
    pub title: Option<Arc<str>>,
}

/// An emitter that is being dragged. It stays under the pointer, wherever the game moves it.
pub(crate) struct Grip {
    pub emitter: EmitterId,
    /// In the game's axes.
    pub position: [f32; 3],
    pub has_doppler: bool,
    /// The page lets go by closing, too.
    pub page: Weak<()>,
}

impl Studio {
    pub fn open(port: u16, probes: &mut GameProbes, settings: &Settings) -> io::Result<Self> {
        let listener = Server::bind(port)?;
        let lenses = probes.attach(settings).ok_or(io::ErrorKind::ResourceBusy)?;
        let (hub, errands) = Hub::new(lenses, settings);
        Ok(Self {
            server: Server::start(listener, hub.clone())?,
            hub,
            errands,
            plays: Vec::new(),
            emitters: Vec::new(),
            grip: None,
            meters_buses: false,
            title: None,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.server.address
    }
}
