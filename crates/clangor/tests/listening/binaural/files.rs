use clangor::Hrtf;

use super::*;

#[test]
fn a_file_that_cannot_be_used_is_named_with_the_cause() {
    let (folder, kemar) = (tempfile::tempdir().unwrap(), std::fs::read(KEMAR).unwrap());
    let mut other_kind = kemar.clone();
    let name = b"SimpleFreeFieldHRIR";
    for at in (0..kemar.len()).filter(|&at| kemar[at..].starts_with(name)) {
        other_kind[at..][..name.len()].copy_from_slice(b"SimpleFreeFieldHRTF");
    }
    let mut damaged = kemar.clone();
    damaged[96..2000].fill(0xff);
    for (name, bytes, cause) in [
        ("missing.sofa", None, "No such file"),
        ("empty.sofa", Some(&[][..]), "not a SOFA file"),
        (
            "sound.sofa",
            Some(&float_wav(&[&noise(RATE, 100, 0)])),
            "not a SOFA file",
        ),
        ("stub.sofa", Some(&kemar[..100]), "cut short"),
        ("half.sofa", Some(&kemar[..kemar.len() / 2]), "cut short"),
        ("damaged.sofa", Some(&damaged), "it is damaged"),
        ("other.sofa", Some(&other_kind), "`SimpleFreeFieldHRIR`"),
    ] {
        let path = folder.path().join(name);
        bytes.inspect(|bytes| std::fs::write(&path, bytes).unwrap());
        let message = Hrtf::load(&path).unwrap_err().to_string();
        println!("{message}");
        assert!(
            message.contains(name) && message.contains(cause),
            "{message}"
        );
    }
}
