//! Runs apps with no window or device, and measures the audio that they render.

// The example and the manual are written against the `bevy` crate, which is too slow to build here. This program takes
// its name, and has the part of its prelude that needs no renderer.
extern crate self as bevy;

mod banks;
mod courtyard;
mod manual;
mod placing;
mod playing;
mod reloading;
mod rig;
mod sources;
mod values;

mod prelude {
    pub use bevy_app::prelude::*;
    pub use bevy_asset::prelude::*;
    pub use bevy_ecs::prelude::*;
    pub use bevy_math::prelude::*;
    pub use bevy_time::prelude::*;
    pub use bevy_transform::prelude::*;
}
