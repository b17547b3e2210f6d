//! A bar chart of W1, in SVG.
//!
//! It has a ground of its own, so it can be read on any page, and turns dark where the reader prefers that.

use crate::quality::Quality;
use crate::report::{level, processor};

const WIDTH: f64 = 880.0;
const MARGIN: f64 = 24.0;
/// The heights of the titles and column heads, of a row, and of the notes.
const HEAD: f64 = 112.0;
const ROW: f64 = 27.0;
const FOOT: f64 = 56.0;
const BAR: f64 = 17.0;
/// Where bars start, and the length of the longest.
const BARS: f64 = 236.0;
const LONGEST: f64 = 360.0;
/// The right edges of the columns of quality.
const COLUMNS: [f64; 3] = [724.0, 802.0, WIDTH - MARGIN];
/// A bar that is this many times the next is cut short, so that the others can be told apart.
const OUTLIER: f64 = 2.0;
/// It is then drawn as this many times the next.
const CUT: f64 = 1.2;

const STYLE: &str = "
text { font: 14px system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
.title { font-size: 19px } .title, .ours { font-weight: 600 } .note { font-size: 12px; fill: #59636e }
.end { text-anchor: end } .ground { fill: #fff; stroke: #d1d9e0 } .gap { fill: #fff } .stripe { fill: #f6f8fa }
rect.ours { fill: #d9590b } rect.peer { fill: #8c98a5 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #9198a1 } .ground { fill: #0d1117; stroke: #3d444d } .gap { fill: #0d1117 }
  .stripe { fill: #151b23 } rect.ours { fill: #f0883e } rect.peer { fill: #6e7a88 }
}
";

/// One engine in one mode.
pub struct Bar<'a> {
    pub name: String,
    /// The engine's name and version.
    pub release: String,
    pub is_ours: bool,
    /// Nanoseconds per voice per frame.
    pub cost: f64,
    pub quality: &'a Quality,
}

/// The chart, with the fastest first.
pub fn draw(mut bars: Vec<Bar>) -> String {
    let mut releases: Vec<_> = bars.iter().map(|bar| bar.release.clone()).collect();
    releases.dedup();
    bars.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let full = match &bars[..] {
        [.., next, last] if last.cost > OUTLIER * next.cost => CUT * next.cost,
        all => all.last().map_or(1.0, |bar| bar.cost),
    };
    let bottom = HEAD + ROW * bars.len() as f64;
    let height = bottom + FOOT;
    let title = "Time to mix a voice, and how clean it sounds";
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         viewBox='0 0 {WIDTH} {height}' role='img'>\n<title>{title}</title>\n<style>{STYLE}</style>\n\
         <rect class='ground' x='0.5' y='0.5' width='{}' height='{}' rx='8'/>\n",
        WIDTH - 1.0,
        height - 1.0
    );
    svg += &text("title", MARGIN, 38.0, title);
    svg += &text(
        "note",
        MARGIN,
        58.0,
        "256 looping voices, each resampled and moving in 3D, on one core. Lower is better in every column.",
    );
    svg += &text("note", BARS, HEAD - 10.0, "Nanoseconds per voice per frame");
    for (x, [upper, lower]) in COLUMNS.into_iter().zip([
        ["THD+N, dB", "at 1 kHz"],
        ["THD+N, dB", "at 10 kHz"],
        ["Alias,", "dB"],
    ]) {
        svg += &text("note end", x, HEAD - 25.0, upper);
        svg += &text("note end", x, HEAD - 10.0, lower);
    }
    for (index, bar) in bars.iter().enumerate() {
        let top = HEAD + ROW * index as f64;
        if index.is_multiple_of(2) {
            svg += &rectangle("stripe", [MARGIN / 2.0, top], [WIDTH - MARGIN, ROW]);
        }
        svg += &row(bar, top, full);
    }
    svg += &text("note", MARGIN, bottom + 22.0, &releases.join(", "));
    svg += &text("note", MARGIN, bottom + 39.0, &processor());
    svg + "</svg>\n"
}

/// `full` is the cost of a bar of the greatest length.
fn row(bar: &Bar, top: f64, full: f64) -> String {
    let class = if bar.is_ours { "ours" } else { "peer" };
    let (line, length) = (top + ROW / 2.0 + 5.0, LONGEST * (bar.cost / full).min(1.0));
    let top = top + (ROW - BAR) / 2.0;
    let mut svg = text(class, MARGIN, line, &bar.name);
    svg += &rectangle(class, [BARS, top], [length, BAR]);
    if bar.cost > full {
        for x in [26.0, 16.0].map(|back| BARS + length - back) {
            svg += &format!("<path class='gap' d='M{x} {top}h4l-7 {BAR}h-4z'/>\n");
        }
    }
    let places = if bar.cost < 10.0 { 2 } else { 1 };
    svg += &text(
        class,
        BARS + length + 7.0,
        line,
        &format!("{:.places$}", bar.cost),
    );
    for (x, decibels) in COLUMNS.into_iter().zip(bar.quality.levels()) {
        svg += &text(&format!("{class} end"), x, line, &level(decibels, 0));
    }
    svg
}

fn text(class: &str, x: f64, y: f64, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text class='{class}' x='{x:.1}' y='{y:.1}'>{words}</text>\n")
}

fn rectangle(class: &str, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> String {
    format!("<rect class='{class}' x='{x}' y='{y}' width='{width:.1}' height='{height}' rx='2'/>\n")
}
