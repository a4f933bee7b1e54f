//! What goes to standard error: diagnostics, in colour on a terminal, and the progress of a simulation.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

const LABELS: [(&str, AnsiColor); 4] = [
    ("error:", AnsiColor::Red),
    ("warning:", AnsiColor::Yellow),
    ("note:", AnsiColor::Cyan),
    ("ok:", AnsiColor::Green),
];

pub fn show(log: &str) {
    if !log.is_empty() {
        // There is nowhere left to report a failure to.
        let _ = anstream::stderr().write_all(log.split_inclusive('\n').map(coloured).collect::<String>().as_bytes());
    }
}

/// A label starts its line or follows a position. Quoted source lines are indented or start with their number.
fn coloured(line: &str) -> String {
    let is_excerpt = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
    let found = LABELS.iter().filter_map(|&(label, colour)| Some((line.find(label)?, label, colour)));
    match found.min_by_key(|found| found.0) {
        Some((at, label, colour)) if !is_excerpt && (at == 0 || line[..at].ends_with(": ")) => {
            let (bold, bright) = (Style::new().bold(), colour.on_default().bold());
            format!("{bold}{}{bold:#}{bright}{label}{bright:#}{}", &line[..at], &line[at + label.len()..])
        }
        _ => line.to_owned(),
    }
}

/// Runs `work`, which counts finished blocks, with a bar on a terminal if it takes long.
pub fn with_progress<T>(blocks: u64, work: impl FnOnce(Option<Arc<AtomicU64>>) -> T) -> T {
    const FIRST_SHOWN: Duration = Duration::from_millis(700);
    const REDRAWN: Duration = Duration::from_millis(100);
    if !std::io::stderr().is_terminal() {
        return work(None);
    }
    let finished = Arc::new(AtomicU64::new(0));
    let (running, ended) = mpsc::channel::<()>();
    let counted = finished.clone();
    let drawing = std::thread::spawn(move || {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} blocks, {eta} left");
        let bar = ProgressBar::new(blocks).with_style(style.expect("it is valid"));
        let mut wait = FIRST_SHOWN;
        while ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
            bar.set_position(counted.load(Ordering::Relaxed));
            wait = REDRAWN;
        }
        bar.finish_and_clear();
    });
    let result = work(Some(finished));
    drop(running);
    let _ = drawing.join();
    result
}
