//! Builds that leave a codec out.

use clangor_formats::decode;

use crate::reference::encode_busy;

#[test]
fn the_missing_feature_is_named() {
    for (options, feature) in [
        ("-f flac", "flac"),
        ("-f mp3", "mp3"),
        ("-f opus", "opus"),
        ("-c:a libvorbis -f ogg", "vorbis"),
    ] {
        let message = decode(&encode_busy(1, options)).unwrap_err().to_string();
        assert!(
            message.ends_with(&format!("built without the `{feature}` feature")),
            "{message}"
        );
    }
}
