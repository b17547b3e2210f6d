use clangor_script::Symbol;

use super::Engine;
use crate::play::WhenFull;
use crate::{Name, Play};

/// Finding sounds in the tables of foley and of trigger regions. The game then plays them as it likes.
impl Engine {
    /// The sound for one class of soldier doing something on a surface, if there is one. `surface` is a
    /// `FoleyFXGroup`, and `event` a property of `FoleyFXSoldier`.
    ///
    /// ```
    /// # fn example(audio: &mut clangor::Engine, trooper: clangor::EmitterId) {
    /// if let Some(step) = audio.foley("metal_foley", "trooper", "FootstepLeftRun") {
    ///     audio.play_on(trooper, step);
    /// }
    /// # }
    /// ```
    pub fn foley<'a>(
        &self,
        surface: impl Into<Name<'a>>,
        class: impl Into<Name<'a>>,
        event: impl Into<Name<'a>>,
    ) -> Option<Play<'static>> {
        let [surface, class, event] =
            [surface.into(), class.into(), event.into()].map(|name| name.key.hash);
        let surface = self
            .plan
            .foley
            .iter()
            .find(|it| it.name.hash() == surface)?;
        let member = surface
            .members
            .iter()
            .find(|it| it.class.as_ref().map(Symbol::hash) == Some(class))?;
        look_up(&member.events, event)
    }

    /// The sound that a `Region` has for a side, when this share of its reinforcements is left: that of its
    /// enabled `Group` with the highest `Reinforcements` not above the share.
    ///
    /// While the player is inside, play it at the region's centre as often as you check. Its `PlayInterval` paces
    /// it, and it never takes the place of another sound.
    pub fn region<'a>(
        &self,
        region: impl Into<Name<'a>>,
        side: impl Into<Name<'a>>,
        reinforcements: f32,
    ) -> Option<Play<'static>> {
        let (region, side) = (region.into().key.hash, side.into().key.hash);
        let stages = self
            .plan
            .regions
            .iter()
            .find(|it| it.name.hash() == region)?
            .stages
            .iter();
        let stage = stages
            .rev()
            .filter(|stage| {
                stage.reinforcements <= reinforcements
                    && !self.disabled_groups.contains(&stage.name.hash())
            })
            .max_by(|a, b| a.reinforcements.total_cmp(&b.reinforcements))?;
        look_up(&stage.sounds, side).map(|play| Play {
            when_full: WhenFull::GiveUp,
            ..play
        })
    }

    /// Switches a `Group` of trigger regions on or off. All start on.
    pub fn enable_region_group<'a>(&mut self, group: impl Into<Name<'a>>, is_on: bool) {
        let group = group.into();
        let mut stages = self.plan.regions.iter().flat_map(|region| &region.stages);
        if !stages.any(|stage| stage.name.hash() == group.key.hash) {
            self.ignore(
                "enable_region_group",
                format_args!("no region has a group named `{group}`"),
            );
        } else if is_on {
            self.disabled_groups.remove(&group.key.hash);
        } else {
            self.disabled_groups.insert(group.key.hash);
        }
    }
}

fn look_up(sounds: &[(u32, Symbol)], key: u32) -> Option<Play<'static>> {
    let (_, sound) = sounds.iter().find(|(its, _)| *its == key)?;
    Some(Play::new(Name {
        key: Name::new(sound.text()).key,
        text: "",
    }))
}
