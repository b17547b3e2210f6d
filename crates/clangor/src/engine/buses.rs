use clangor_script::{BusControl, Output};

use super::timed::{GAINS, PITCHES};
use super::{Engine, Timed};
use crate::channel::{Command, Order};
use crate::plan::{Indices, Plan};
use crate::{Meter, Name, Property};

/// Changing the mix. These settings hold for sounds that start later too, and through a change of bank.
impl Engine {
    /// Sets a bus's fader, which multiplies its `Gain`. The fader of `Root` is the master volume.
    pub fn set_bus_gain<'a>(&mut self, bus: impl Into<Name<'a>>, gain: f32) {
        self.at_once().set_bus_gain(bus, gain);
    }

    /// Multiplies the pitch of everything on a bus, as for slow motion. The delays of layers stretch with it.
    pub fn set_bus_pitch<'a>(&mut self, bus: impl Into<Name<'a>>, ratio: f32) {
        self.at_once().set_bus_pitch(bus, ratio);
    }

    /// Filters a bus, where this is lower than its `LowPass`. 20,000 hertz or more is no filter.
    pub fn set_bus_low_pass<'a>(&mut self, bus: impl Into<Name<'a>>, hertz: f32) {
        self.at_once().set_bus_low_pass(bus, hertz);
    }

    /// Filters a bus, where this is higher than its `HighPass`. 10 hertz or less is no filter.
    pub fn set_bus_high_pass<'a>(&mut self, bus: impl Into<Name<'a>>, hertz: f32) {
        self.at_once().set_bus_high_pass(bus, hertz);
    }

    /// Silences a bus or lets it be heard, whatever its `Mute` says. Its sounds play on.
    pub fn mute_bus<'a>(&mut self, bus: impl Into<Name<'a>>, is_muted: bool) {
        self.at_once().mute_bus(bus, is_muted);
    }

    /// Overrides a bus's `Solo`. While any bus is solo, only such buses and those under them are heard.
    pub fn solo_bus<'a>(&mut self, bus: impl Into<Name<'a>>, is_solo: bool) {
        self.at_once().solo_bus(bus, is_solo);
    }

    /// Holds everything on a bus, and whatever starts on it later, until [`resume_bus`](Self::resume_bus).
    pub fn pause_bus<'a>(&mut self, bus: impl Into<Name<'a>>) {
        self.at_once().pause_bus(bus);
    }

    /// Lets a paused bus go on. Sounds that were themselves [paused](Self::pause) stay so.
    pub fn resume_bus<'a>(&mut self, bus: impl Into<Name<'a>>) {
        self.at_once().resume_bus(bus);
    }

    /// What a bus adds to the output, after its effects and all faders, as of the last block mixed.
    /// Only the meter of `Root` includes the reverb.
    ///
    /// The first call for a bus starts its meter from the next update, and gives zeros.
    pub fn meter<'a>(&mut self, bus: impl Into<Name<'a>>) -> Meter {
        let bus = bus.into();
        let Some(index) = self.expect_name("meter", "bus", bus, |plan| &plan.bus_indices) else {
            return Meter::default();
        };
        if self.plan.meters[index].ask_for() {
            self.push(Command::at_once(Order::Meter(bus.key.hash)));
        }
        self.plan.meters[index].get()
    }

    /// Blends a `Snapshot` in or out: 0 is not at all, and 1 is in full. It takes its `FadeInTime` or
    /// `FadeOutTime`, or that share of it for a smaller change.
    pub fn set_snapshot<'a>(&mut self, snapshot: impl Into<Name<'a>>, weight: f32) {
        self.at_once().set_snapshot(snapshot, weight);
    }

    /// Multiplies a property of every sound that has this `Group`. A factor of 1 puts it back.
    pub fn scale_group<'a>(&mut self, group: impl Into<Name<'a>>, property: Property, factor: f32) {
        self.at_once().scale_group(group, property, factor);
    }

    /// Looks a name up in one of the plan's tables, and tells the game if it is not there.
    pub(super) fn expect_name(
        &mut self,
        call: &str,
        kind: &str,
        name: Name,
        table: fn(&Plan) -> &Indices,
    ) -> Option<usize> {
        let index = table(&self.plan).get(name.key.hash);
        if index.is_none() {
            self.ignore(call, format_args!("there is no {kind} named `{name}`"));
        }
        index
    }
}

impl Timed<'_> {
    /// See [`Engine::set_bus_gain`].
    pub fn set_bus_gain<'a>(self, bus: impl Into<Name<'a>>, gain: f32) {
        self.set_bus("set_bus_gain", bus.into(), BusControl::Gain, gain);
    }

    /// See [`Engine::set_bus_pitch`].
    pub fn set_bus_pitch<'a>(self, bus: impl Into<Name<'a>>, ratio: f32) {
        self.set_bus("set_bus_pitch", bus.into(), BusControl::Pitch, ratio);
    }

    /// See [`Engine::set_bus_low_pass`].
    pub fn set_bus_low_pass<'a>(self, bus: impl Into<Name<'a>>, hertz: f32) {
        self.set_bus("set_bus_low_pass", bus.into(), BusControl::LowPass, hertz);
    }

    /// See [`Engine::set_bus_high_pass`].
    pub fn set_bus_high_pass<'a>(self, bus: impl Into<Name<'a>>, hertz: f32) {
        self.set_bus("set_bus_high_pass", bus.into(), BusControl::HighPass, hertz);
    }

    /// See [`Engine::mute_bus`]. It takes no time, whatever [`over`](Self::over) says.
    pub fn mute_bus<'a>(self, bus: impl Into<Name<'a>>, is_muted: bool) {
        self.set_bus("mute_bus", bus.into(), BusControl::Mute, is_muted.into());
    }

    /// See [`Engine::solo_bus`]. It takes no time, whatever [`over`](Self::over) says.
    pub fn solo_bus<'a>(self, bus: impl Into<Name<'a>>, is_solo: bool) {
        self.set_bus("solo_bus", bus.into(), BusControl::Solo, is_solo.into());
    }

    /// See [`Engine::pause_bus`]. With [`over`](Self::over), the bus fades out first.
    pub fn pause_bus<'a>(self, bus: impl Into<Name<'a>>) {
        self.set_bus("pause_bus", bus.into(), BusControl::Pause, 1.0);
    }

    /// See [`Engine::resume_bus`]. With [`over`](Self::over), the bus fades in.
    pub fn resume_bus<'a>(self, bus: impl Into<Name<'a>>) {
        self.set_bus("resume_bus", bus.into(), BusControl::Pause, 0.0);
    }

    /// See [`Engine::set_snapshot`].
    pub fn set_snapshot<'a>(self, snapshot: impl Into<Name<'a>>, weight: f32) {
        let (call, snapshot) = ("set_snapshot", snapshot.into());
        if self
            .engine
            .expect_name(call, "snapshot", snapshot, |plan| &plan.snapshot_indices)
            .is_some()
            && let Some(weight) = self.engine.checked(call, weight, 0.0..=1.0)
        {
            self.send(call, Order::Snapshot(snapshot.key.hash, weight));
        }
    }

    /// See [`Engine::scale_group`].
    pub fn scale_group<'a>(self, group: impl Into<Name<'a>>, property: Property, factor: f32) {
        self.scale_output(group.into(), property.output(), factor);
    }

    pub(crate) fn scale_output(self, group: Name, output: Output, factor: f32) {
        let call = "scale_group";
        let least = if output == Output::Pan {
            -GAINS.end()
        } else {
            0.0
        };
        if self
            .engine
            .expect_name(call, "group", group, |plan| &plan.group_indices)
            .is_some()
            && let Some(factor) = self.engine.checked(call, factor, least..=*GAINS.end())
        {
            self.send(call, Order::Group(group.key.hash, output, factor));
        }
    }

    pub(crate) fn set_bus(self, call: &str, bus: Name, control: BusControl, value: f32) {
        let range = match control {
            BusControl::Pitch => PITCHES,
            BusControl::LowPass | BusControl::HighPass => 0.0..=f32::INFINITY,
            BusControl::Gain | BusControl::Mute | BusControl::Solo | BusControl::Pause => GAINS,
        };
        if self
            .engine
            .expect_name(call, "bus", bus, |plan| &plan.bus_indices)
            .is_some()
            && let Some(value) = self.engine.checked(call, value, range)
        {
            self.send(call, Order::Bus(bus.key.hash, control, value));
        }
    }
}
