use std::time::Instant;

/// Seconds over which velocities are averaged when updates are timed by the wall clock.
const WALL_CLOCK_AVERAGING: f64 = 0.05;

/// The time at which a batch is sealed.
#[derive(Clone, Copy)]
pub(super) struct Tick {
    /// Seconds of the game's time: in all, and since the last batch.
    pub time: f64,
    pub interval: f64,
    /// Seconds over which velocities are averaged, to hide the jitter of a measured clock.
    pub averaging: f64,
}

/// The game's time, which turns moves into velocities and sets the length of glides.
pub(super) struct Clock {
    /// When the last update was. `None` offline or with no clock, where rendering is what makes time pass.
    last_instant: Option<Instant>,
    last_rendered: f64,
    time: f64,
    last_tick: f64,
    averaging: f64,
}

impl Clock {
    pub fn new(is_offline: bool) -> Self {
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        let last_instant = (has_clock && !is_offline).then(Instant::now);
        Self {
            last_instant,
            last_rendered: 0.0,
            time: 0.0,
            last_tick: 0.0,
            averaging: 0.0,
        }
    }

    /// Moves on by the seconds that the game gives, or else by those that have passed.
    pub fn advance(&mut self, given: Option<f64>, rendered: f64) {
        let wall = self.last_instant.as_mut().map(|last| {
            let now = Instant::now();
            (now - std::mem::replace(last, now)).as_secs_f64()
        });
        self.time += given.or(wall).unwrap_or(rendered - self.last_rendered);
        self.last_rendered = rendered;
        self.averaging = if given.is_none() && wall.is_some() {
            WALL_CLOCK_AVERAGING
        } else {
            0.0
        };
    }

    pub fn tick(&mut self) -> Tick {
        let interval = self.time - std::mem::replace(&mut self.last_tick, self.time);
        Tick {
            time: self.time,
            interval,
            averaging: self.averaging,
        }
    }
}
