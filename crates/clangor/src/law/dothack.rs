//! .hack on the PS2.
