//! Opens the studio, and answers it on each update. It acts only through the engine's ordinary calls.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use super::Engine;
use crate::geometry::Vec3;
use crate::studio::{Action, Errand, Grip, Id, Outlet, Project, Reply, Setting, Studio, Subject};
use crate::{EmitterId, Error, InstanceId, Name, Play, Scope, Target, Value};

/// The most requests that one update sees to. The rest wait for the next.
const ERRANDS_PER_UPDATE: usize = 256;
/// The most emitters that pages may place.
const MOST_PLACED: usize = 1000;
/// The values that a [`Play`] can bring. Any more are set just after it.
const VALUES_PER_PLAY: usize = 4;

impl Engine {
    /// Serves the studio: a page on which to see and hear what this engine is doing, and to mix it. It needs the
    /// `studio` feature. Returns the page's address, and the same one again if it is already open.
    ///
    /// It listens on `127.0.0.1` only, at `port`, or at a port of the system's choosing if that is 0 or in use. It
    /// closes when the engine is dropped. Any program on this machine can connect, so it is for development builds.
    ///
    /// What is done on the page takes effect during [`update`](Self::update). Looking changes nothing in the audio,
    /// takes no events from the game, and never makes the game or the audio thread wait.
    ///
    /// ```no_run
    /// # fn example(audio: &mut clangor::Engine) -> Result<(), clangor::Error> {
    /// let address = audio.open_studio(7440)?;
    /// println!("the studio is at http://{address}");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the system refuses the port or a thread.
    pub fn open_studio(&mut self, port: u16) -> Result<SocketAddr, Error> {
        if let Some(studio) = &self.studio {
            return Ok(studio.address());
        }
        let studio =
            Studio::open(port, &mut self.channel.probes, &self.settings).map_err(|cause| {
                Error::new(format!("cannot open the studio on port {port}: {cause}"))
            })?;
        self.inbox.start_copying();
        Ok(self.studio.insert(Box::new(studio)).address())
    }

    /// Tells the open studio that no game is using this engine.
    pub(crate) fn give_over_to_studio(&mut self, title: &str) {
        if let Some(studio) = &mut self.studio {
            (studio.title, studio.meters_buses) = (Some(title.into()), true);
        }
    }

    pub(super) fn serve_studio(&mut self) {
        let Some(mut studio) = self.studio.take() else {
            return;
        };
        for _ in 0..ERRANDS_PER_UPDATE {
            let Ok(errand) = studio.errands.try_recv() else {
                break;
            };
            let reply = match self.obey(&mut studio, &errand) {
                Ok(made) => made.map(Reply::Made),
                Err(why) => Some(errand.action.refusal(why)),
            };
            // A page that has gone needs no answer.
            _ = reply.map(|reply| errand.replies.try_send(reply));
        }
        studio.grip.take_if(|grip| !self.keep_hold(grip));
        self.post_news(&studio);
        self.studio = Some(studio);
    }

    /// Returns what it has made, or why it could not act.
    fn obey(&mut self, studio: &mut Studio, errand: &Errand) -> Result<Option<Subject>, String> {
        match errand.action {
            Action::Play {
                ref sound,
                emitter,
                ref values,
            } => {
                let emitter = emitter.map(|id| self.living(id)).transpose()?;
                let play = self.audition(sound, emitter, values);
                studio.plays.retain(|&play| self.is_playing(play));
                studio.plays.push(play);
                return Ok(Some(Subject::Play(play.into())));
            }
            Action::Place(position) => {
                if studio.emitters.len() == MOST_PLACED {
                    return Err(format!(
                        "The studio has already placed {MOST_PLACED} emitters."
                    ));
                }
                let emitter = self.emitter(self.in_game_space(position)?);
                studio.emitters.push(emitter);
                return Ok(Some(Subject::Emitter(emitter.into())));
            }
            Action::Remove(id) => {
                let place = studio.emitters.iter().position(|&it| it == id.into());
                let place = place.ok_or("Only the game can remove an emitter that it has made.")?;
                self.dismiss(studio.emitters.remove(place));
            }
            Action::Clear => {
                studio.plays.drain(..).for_each(|play| self.stop(play));
                studio.emitters.drain(..).for_each(|it| self.dismiss(it));
            }
            Action::Hold {
                emitter,
                position,
                has_doppler,
            } => {
                studio.grip = Some(Grip {
                    emitter: self.living(emitter)?,
                    position: self.in_game_space(position)?,
                    has_doppler,
                    page: errand.page.clone(),
                });
            }
            // Its last move may have come in this same update.
            Action::Release => _ = studio.grip.take().map(|grip| self.keep_hold(&grip)),
            Action::Turn { emitter, forward } => {
                let [forward, up] =
                    [forward, [0.0, 1.0, 0.0]].map(|it| self.settings.axes.unmap(Vec3(it)));
                let emitter = self.living(emitter)?;
                self.turn_along(emitter, forward, up);
            }
            Action::Stop(subject) => self.stop(target(subject)),
            Action::Pause(subject, true) => self.pause(target(subject)),
            Action::Pause(subject, false) => self.resume(target(subject)),
            Action::Seek(subject, seconds) => self.seek(target(subject), seconds),
            Action::Gain(subject, gain) => self.set_gain(target(subject), gain),
            Action::Pitch(subject, ratio) => self.set_pitch(target(subject), ratio),
            Action::Set(subject, ref name, ref setting) => {
                let scope = match subject {
                    Some(Subject::Emitter(id)) => self.living(id)?.into(),
                    Some(Subject::Play(id)) => InstanceId::from(id).into(),
                    None => Scope::GLOBAL,
                };
                match setting {
                    Some(setting) => self.set(scope, whole(name), value(setting)),
                    None => self.unset(scope, whole(name)),
                }
            }
            Action::Fader(ref bus, gain) => self.set_bus_gain(whole(bus), gain),
            Action::Mute(ref bus, is_muted) => self.mute_bus(whole(bus), is_muted),
            Action::Solo(ref bus, is_solo) => self.solo_bus(whole(bus), is_solo),
            Action::MeterBuses => studio.meters_buses = true,
            Action::Profile(ref name) => self.set_profile(name).map_err(|it| it.to_string())?,
        }
        Ok(None)
    }

    fn audition(
        &mut self,
        sound: &str,
        emitter: Option<EmitterId>,
        values: &[(String, Setting)],
    ) -> InstanceId {
        let play = emitter.into_iter().fold(Play::new(sound), Play::on);
        // A switch reads its value as it starts.
        let (first, rest) = values.split_at(values.len().min(VALUES_PER_PLAY));
        let play = (first.iter()).fold(play, |play, (name, it)| play.with(whole(name), value(it)));
        let play = self.play(play);
        for (name, setting) in rest {
            self.set(play, whole(name), value(setting));
        }
        play
    }

    fn dismiss(&mut self, emitter: EmitterId) {
        self.stop(emitter);
        self.remove_emitter(emitter);
    }

    /// Puts an emitter back where the pointer is. Returns false if the page or the emitter has gone.
    fn keep_hold(&mut self, grip: &Grip) -> bool {
        let holds = grip.page.strong_count() > 0 && self.living(grip.emitter.into()).is_ok();
        match (holds, grip.has_doppler) {
            (true, true) => self.move_to(grip.emitter, grip.position),
            (true, false) => self.teleport(grip.emitter, grip.position),
            (false, _) => {}
        }
        holds
    }

    fn living(&mut self, emitter: Id) -> Result<EmitterId, String> {
        let found = self.emitters.has_plays(emitter.into());
        found
            .map(|_| emitter.into())
            .ok_or_else(|| "That emitter has been removed.".into())
    }

    fn in_game_space(&self, position: [f32; 3]) -> Result<[f32; 3], String> {
        let (axes, unit) = (self.settings.axes, self.settings.unit);
        let position = axes.unmap(Vec3(position) * unit.recip());
        let usable = axes.vector(position, unit).map(|_| position);
        usable.ok_or_else(|| "That place is too far away.".into())
    }

    /// Does nothing if there is no page, or if one is reading the last news.
    fn post_news(&mut self, studio: &Studio) {
        let Some(mut board) = studio.hub.free_board() else {
            return;
        };
        let plan = self.plan.clone();
        if !(board.project.as_ref()).is_some_and(|it| Arc::ptr_eq(&it.plan, &plan)) {
            board.project = Some(Arc::new(Project {
                plan: plan.clone(),
                bank: self.bank.clone(),
                linked_as: self.linked_as.clone(),
                diagnostics: self.diagnostics.clone(),
                title: studio.title.clone(),
                catalogue: OnceLock::new(),
            }));
        }
        let metered = if studio.meters_buses {
            plan.buses.len()
        } else {
            1
        };
        for bus in &plan.buses[..metered] {
            self.meter(Name::from_hash(bus.name.hash(), bus.name.text()));
        }

        let (time, rate) = (self.time(), self.rate_f64());
        board.log.skip(self.inbox.take_lost_copies());
        while let Some(event) = self.inbox.take_copy(rate) {
            board.log.add(time, event);
        }
        board.outlet = match self.device() {
            Some(name) => Outlet::Device(name),
            None if self.output.is_none() && studio.title.is_none() => Outlet::Game,
            None => Outlet::Nowhere,
        };
        (board.underruns, board.meters_buses) = (self.underruns(), studio.meters_buses);
        board.emitters.clone_from(&studio.emitters);
    }
}

/// A name that is not a sound's, so that nothing in it is a kind's prefix.
fn whole(text: &str) -> Name<'_> {
    Name::from_hash(clangor_script::hash(text), text)
}

fn value(setting: &Setting) -> Value {
    match setting {
        Setting::Number(number) => (*number).into(),
        Setting::Word(word) => whole(word).into(),
    }
}

fn target(subject: Subject) -> Target {
    match subject {
        Subject::Emitter(id) => EmitterId::from(id).into(),
        Subject::Play(id) => InstanceId::from(id).into(),
    }
}
