//! All of the game's audio code. It says what happened and where, and the configs decide the rest.

use clangor::{Bank, BankId, EmitterId, Engine, Error, Event, Outcome, Play};

use crate::game::{Happening, World};
use crate::recordings;

const EAR_HEIGHT: f32 = 1.6;

pub fn common_bank() -> Result<Bank, Error> {
    // A game with files would write `Bank::load("audio/common")`.
    recordings::of_common(Bank::loader().file("common.snd", include_str!("common.snd"))).load()
}

fn level_bank() -> Result<Bank, Error> {
    recordings::of_level(Bank::loader().file("level.snd", include_str!("level.snd"))).load()
}

pub struct Audio {
    pub engine: Engine,
    level: Option<BankId>,
    truck: EmitterId,
}

impl Audio {
    pub fn new(mut engine: Engine, world: &World) -> Result<Self, Error> {
        let level = Some(engine.add_bank(level_bank()?)?);
        engine
            .diagnostics()
            .iter()
            .for_each(|problem| eprintln!("{problem}"));
        let truck = engine.emitter(world.truck);
        engine.play_on(truck, "truck");
        engine.play("patrol");
        Ok(Self {
            engine,
            level,
            truck,
        })
    }

    /// Once a frame. Returns the subtitle of a line that has begun.
    pub fn update(
        &mut self,
        world: &World,
        happenings: &[Happening],
        seconds: f64,
    ) -> Result<Option<&str>, Error> {
        let [x, y, z] = world.player;
        self.engine
            .listen_along([x, y + EAR_HEIGHT, z], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]);
        self.engine.move_to(self.truck, world.truck);
        self.engine.set(self.truck, "speed", world.truck_speed);
        for happening in happenings {
            self.tell(world, *happening)?;
        }
        self.engine.update_after(seconds);

        let mut subtitle = None;
        while let Some(event) = self.engine.next_event() {
            match event {
                Event::Sound(event) if event.outcome() == Outcome::Started => {
                    let line = SUBTITLES.iter().find(|(sound, _)| event.sound() == *sound);
                    subtitle = line.map(|(_, words)| *words).or(subtitle);
                }
                Event::Ignored(mistake) => eprintln!("{mistake}"),
                _ => {}
            }
        }
        Ok(subtitle)
    }

    fn tell(&mut self, world: &World, happening: Happening) -> Result<(), Error> {
        let engine = &mut self.engine;
        match happening {
            Happening::Step(surface) => {
                _ = engine.play_at(world.player, Play::new("footstep").with("surface", surface))
            }
            Happening::Shot => _ = engine.play_at(world.player, "rifle"),
            // Lines wait their turn, since their bus takes one at a time.
            Happening::Radio(line) => _ = engine.play(Play::new(line).queued()),
            Happening::Alarm => _ = engine.play("alarm"),
            Happening::Menu(is_open) => {
                engine.play("click");
                engine.set_snapshot("paused", f32::from(is_open));
                match is_open {
                    true => engine.over(0.15).pause_bus("world"),
                    false => engine.over(0.15).resume_bus("world"),
                }
            }
            // The square spreads what the ear notices more evenly along the slider.
            Happening::Slider(bus, position) => engine.set_bus_gain(bus, position * position),
            Happening::LevelEnds => self
                .level
                .take()
                .map_or(Ok(()), |level| engine.remove_bank(level))?,
        }
        Ok(())
    }
}

const SUBTITLES: [(&str, &str); 2] = [
    ("radio_hello", "Patrol, report."),
    ("radio_warning", "They have seen you."),
];
