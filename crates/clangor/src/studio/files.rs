//! The page's files, which are built in. The studio reads nothing from the disk.

macro_rules! built_in {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = built_in! {
    "index.html" "icon.svg"
    "frame.css" "controls.css" "panels.css" "inspector.css"
    "main.js" "link.js" "state.js" "audition.js" "dom.js" "format.js" "long-list.js" "slider.js"
    "header.js" "sounds.js" "problems.js" "buses.js" "voices.js" "log.js"
    "map.js" "map-drawing.js" "map-view.js" "dots.js" "stipple.js"
    "inspector.js" "transport.js" "parameters.js" "chart.js"
    "speaker.js" "speaker-worklet.js"
};

/// The media type and the text of the file at a request's path.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = match path.strip_prefix('/')? {
        "" => "index.html",
        name => name,
    };
    let &(name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some((kind, text))
}
