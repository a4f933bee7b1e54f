//! Draws the times as pairs of bars on one linear scale.

use svg::Document;
use svg::node::element::{Rectangle, Text};

const WIDTH: f64 = 720.0;
const NAMES_WIDTH: f64 = 130.0;
const LONGEST_BAR: f64 = 440.0;
const BAR_HEIGHT: f64 = 16.0;
const ROW_HEIGHT: f64 = 46.0;
const TITLE_HEIGHT: f64 = 38.0;

pub struct Row {
    pub name: String,
    pub ours: f64,
    pub theirs: f64,
}

fn label(x: f64, top: f64, text: String) -> Text {
    Text::new(text).set("x", x.round()).set("y", top + BAR_HEIGHT - 4.0)
}

pub fn draw(rows: &[Row]) -> Document {
    let height = TITLE_HEIGHT + ROW_HEIGHT * rows.len() as f64;
    let scale = LONGEST_BAR / rows.iter().map(|row| row.theirs.max(row.ours)).fold(0.0, f64::max);
    let mut chart = (Document::new().set("viewBox", (0.0, 0.0, WIDTH, height)).set("width", WIDTH))
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .add(Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white"))
        .add(label(10.0, 8.0, "Time from CUDA C++ to PTX".into()).set("font-weight", "bold"));
    for (index, row) in rows.iter().enumerate() {
        let top = TITLE_HEIGHT + ROW_HEIGHT * index as f64;
        chart = chart.add(label(10.0, top + BAR_HEIGHT / 2.0, row.name.clone()));
        let ours = format!("warpsmith {:.2} ms, {:.0}x as fast", row.ours, row.theirs / row.ours);
        for (top, time, colour, text) in [
            (top, row.theirs, "#9aa0a6", format!("NVRTC {:.1} ms", row.theirs)),
            (top + BAR_HEIGHT + 2.0, row.ours, "#d9480f", ours),
        ] {
            let bar = Rectangle::new().set("x", NAMES_WIDTH).set("y", top).set("height", BAR_HEIGHT);
            chart = chart.add(bar.set("width", format!("{:.1}", time * scale)).set("fill", colour));
            chart = chart.add(label(NAMES_WIDTH + time * scale + 6.0, top, text));
        }
    }
    chart
}
