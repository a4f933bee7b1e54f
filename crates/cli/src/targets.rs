//! `warpsmith targets`.

use warpsmith::{Feature, Processor};

use crate::{Outcome, output};

pub fn main() -> Outcome {
    let mut text = String::from("Processors, for --target:\n");
    for processor in Processor::ALL {
        let version = processor.features().version();
        let reach = if processor.is_portable() { "this and later GPUs" } else { "this GPU or its family alone" };
        text += &format!("  {:9} PTX {}.{} or later, for {reach}\n", processor.name(), version / 10, version % 10);
    }
    text += "\nFeatures, for --features:\n";
    for feature in Feature::ALL {
        text += &format!("  {:9} {}\n", feature.name(), feature.description());
    }
    output::write_text("-".as_ref(), &text)
}
