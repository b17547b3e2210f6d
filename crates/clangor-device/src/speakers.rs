//! Which speaker each channel is for.

/// A speaker's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Speaker {
    Mono,
    Left,
    Right,
    Centre,
    Lfe,
    RearLeft,
    RearRight,
    SideLeft,
    SideRight,
}

/// The usual layout of so many channels, in WAV's order.
pub(super) fn layout(channels: u16) -> Result<&'static [Speaker], String> {
    use Speaker::*;
    Ok(match channels {
        1 => &[Mono],
        2 => &[Left, Right],
        4 => &[Left, Right, RearLeft, RearRight],
        5 => &[Left, Right, Centre, RearLeft, RearRight],
        6 => &[Left, Right, Centre, Lfe, RearLeft, RearRight],
        8 => &[
            Left, Right, Centre, Lfe, RearLeft, RearRight, SideLeft, SideRight,
        ],
        _ => return Err(format!("no speaker layout has {channels} channels")),
    })
}
