use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clangor_dsp::Limiter;

use super::Engine;
use crate::audit::survey;
use crate::director::Material;
use crate::mixer::Source;
use crate::{Audit, Diagnostic, EmitterId, Event, InstanceId, Layout, Name, Reason, Status};

/// Asking what happened.
impl Engine {
    /// The problems in the banks. The rest of them plays all the same.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The oldest event that updates have collected and the game has not read.
    ///
    /// A game need not read events. Only the latest 65,536 are kept, but [`count`](Self::count) misses none.
    pub fn next_event(&mut self) -> Option<Event> {
        self.inbox.take(self.rate_f64())
    }

    /// How many plays have been refused, been stolen or ended for this reason, as of the last update.
    pub fn count(&self, reason: Reason) -> u64 {
        self.inbox.endings(reason)
    }

    /// What has gone unheard since the engine was made, and why: watchers whose values the game never set, sounds that
    /// never played, values that nothing reads. It is for tests and tools, and takes too long to call on every frame.
    pub fn audit(&self) -> Audit {
        survey(&self.plan, &self.ledger, |name| {
            self.inbox.spell(name).name().to_string()
        })
    }

    /// Whether any bank defines a sound of this name, or has a file that [plays under it](crate::Loader::files_as).
    pub fn has_sound<'a>(&self, sound: impl Into<Name<'a>>) -> bool {
        let name = sound.into();
        self.plan
            .sound_of(name.key, &Material::File(name.as_checksum()))
            .is_some()
    }

    /// The seconds of a sound's or a stream's longest sample at a pitch of 1, if it has any of its own.
    pub fn duration<'a>(&self, sound: impl Into<Name<'a>>) -> Option<f64> {
        let name = sound.into();
        let seconds = |source: &Arc<Source>| Some(source.frames()? as f64 / source.rate());
        let Some(sound) = self
            .plan
            .sound_index(name.key)
            .map(|index| &self.plan.sounds[index])
        else {
            return seconds(self.plan.file(&Material::File(name.as_checksum()))?.1);
        };
        let sources = sound
            .samples
            .iter()
            .filter_map(|choice| self.plan.source(sound, choice.name.hash()));
        sources.filter_map(seconds).reduce(f64::max)
    }

    /// Whether an emitter has been made and not removed.
    pub fn has_emitter(&self, emitter: EmitterId) -> bool {
        self.emitters.has(emitter)
    }

    /// What an instance is doing, as of the last block mixed.
    pub fn status(&self, instance: InstanceId) -> Status {
        self.handles
            .gauge(instance)
            .map_or(Status::Ended, |gauge| gauge.get().0)
    }

    /// Whether an instance is yet to end. It may be waiting, virtual or paused.
    pub fn is_playing(&self, instance: InstanceId) -> bool {
        self.status(instance) != Status::Ended
    }

    /// Seconds into its sample that an instance has reached, if it has started and not ended. For a layered
    /// sound it is that of the first layer that is left.
    pub fn playhead(&self, instance: InstanceId) -> Option<f64> {
        let (status, seconds) = self.handles.gauge(instance)?.get();
        (!matches!(status, Status::Waiting | Status::Ended)).then_some(seconds)
    }

    /// How many plays had not ended as of the last update, counting those made since.
    pub fn instances(&self) -> usize {
        self.handles.in_use()
    }

    /// How many instances had a voice after the last block.
    pub fn voices(&self) -> usize {
        self.channel.shared.audible.load(Relaxed) as usize
    }

    /// The mix rate in hertz.
    pub fn rate(&self) -> u32 {
        self.settings.rate
    }

    /// Seconds of audio mixed so far, which is the earliest time that a call can take effect.
    pub fn time(&self) -> f64 {
        self.channel.shared.next_block.load(Relaxed) as f64 / self.rate_f64()
    }

    /// Seconds from its [`time`](Self::time) until a sound is heard: the limiter's 64 frames, and the
    /// device's buffer if the engine has opened one.
    pub fn latency(&self) -> f64 {
        let device = cfg_select! {
            feature = "device" => self.output.as_ref().map_or(0.0, |output| output.latency().as_secs_f64()),
            _ => 0.0,
        };
        Limiter::DELAY as f64 / self.rate_f64() + device
    }

    pub(crate) fn layout(&self) -> Layout {
        self.settings.layout
    }

    #[cfg(feature = "device")]
    pub(crate) fn scenes(&self) -> &[clangor_script::Scene] {
        &self.plan.scenes
    }

    #[cfg(feature = "device")]
    pub(crate) fn is_watching(&self) -> bool {
        cfg_select! {
            feature = "watch" => self.banks.list.iter().any(|held| held.reloading.is_some()),
            _ => false,
        }
    }

    pub(crate) fn loops(&self, sound: Name) -> bool {
        self.plan
            .sound_index(sound.key)
            .is_some_and(|index| self.plan.sounds[index].is_endless)
    }

    /// Whether a reverb has anything still to give.
    pub(crate) fn is_ringing(&self) -> bool {
        self.channel.shared.is_ringing.load(Relaxed)
    }
}
