#![no_main]

libfuzzer_sys::fuzz_target!(
    |bytes: &[u8]| (clangor_stress::targets::named("soundfont").run)(bytes)
);
