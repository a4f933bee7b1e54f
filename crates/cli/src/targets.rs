//! `warpsmith targets`.

use warpsmith::{Feature, Target};

use crate::{Outcome, output};

pub fn main() -> Outcome {
    let mut text = String::from("Processors, for --target:\n");
    for target in Target::all() {
        text += &format!("  {:9} {}\n", target.name(), description(target));
    }
    text += "\nFeatures of PTX targets, for --features:\n";
    for feature in Feature::ALL {
        text += &format!("  {:9} {}\n", feature.name(), feature.description());
    }
    output::print(text)
}

fn description(target: Target) -> String {
    match target {
        Target::Ptx(processor) => {
            let version = processor.features().version();
            let reach = if processor.is_portable() { "this and later GPUs" } else { "this GPU or its family alone" };
            format!("PTX {}.{} or later, for {reach}", version / 10, version % 10)
        }
        Target::Gcn(processor) => format!("An AMD code object, with waves of {}", processor.wave_size()),
        Target::R600(processor) => {
            let (family, products) = (processor.generation().name(), processor.products());
            format!("{family} code for the {products}, with waves of {}", processor.wave_size())
        }
        Target::Amdil => "AMD IL, as tokens or as text".to_owned(),
    }
}
