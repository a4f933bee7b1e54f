//! `warpsmith targets`.

use warpsmith::{Feature, Target};

use crate::{Outcome, output};

pub fn main() -> Outcome {
    let mut text = String::from("Processors, for --target:\n");
    for target in Target::all() {
        text += &match target {
            Target::Ptx(processor) => {
                let version = processor.features().version();
                let reach =
                    if processor.is_portable() { "this and later GPUs" } else { "this GPU or its family alone" };
                format!("  {:9} PTX {}.{} or later, for {reach}\n", processor.name(), version / 10, version % 10)
            }
            Target::Gcn(processor) => {
                format!("  {:9} An AMD code object, with waves of {}\n", processor.name(), processor.wave_size())
            }
            Target::R600(processor) => {
                let (family, products) = (processor.generation().name(), processor.products());
                format!(
                    "  {:9} {family} code for the {products}, with waves of {}\n",
                    target.name(),
                    processor.wave_size()
                )
            }
            Target::Amdil => format!("  {:9} AMD IL, as tokens or as text\n", target.name()),
        };
    }
    text += "\nFeatures of PTX targets, for --features:\n";
    for feature in Feature::ALL {
        text += &format!("  {:9} {}\n", feature.name(), feature.description());
    }
    output::write_text("-".as_ref(), &text)
}
