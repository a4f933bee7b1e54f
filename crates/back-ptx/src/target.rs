//! A processor, with any features that were asked for beside its own.

use std::fmt;

use warpsmith_isa_ptx::{Feature, Features, Processor};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    processor: Processor,
    /// With the version of the language that the output has at least.
    features: Features,
    demotes_doubles: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetError {
    UnknownProcessor(String),
    UnknownFeature(String),
    /// Only `double` can be turned off.
    CannotDisable(Feature),
    /// No processor has all of the features that were asked for.
    NoSuchCombination,
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TargetError::UnknownProcessor(name) => write!(f, "'{name}' is not a known processor"),
            TargetError::UnknownFeature(name) => write!(f, "'{name}' is not a feature of PTX"),
            TargetError::CannotDisable(feature) => {
                write!(f, "'{}' cannot be turned off; choose an earlier processor", feature.name())
            }
            TargetError::NoSuchCombination => f.write_str("no processor has all of these features"),
        }
    }
}

impl std::error::Error for TargetError {}

impl From<Processor> for Target {
    fn from(processor: Processor) -> Target {
        let features = processor.features();
        Target { processor, features, demotes_doubles: !features.has(Feature::Double) }
    }
}

pub(crate) fn every_version() -> Features {
    Feature::language_version(u32::MAX).closure()
}

fn find_processor(name: &str) -> Option<Processor> {
    if name == "generic" {
        return Some(Processor::ALL[0]);
    }
    let model = name.strip_prefix("sm_").or(name.strip_prefix("compute_"))?;
    let mut processors = Processor::ALL.into_iter();
    processors.clone().find(|each| each.name().strip_prefix("sm_") == Some(model)).or_else(|| {
        // The driver of a GPU that is newer than these tables compiles portable PTX for it.
        let capability: u16 = model.strip_suffix(['a', 'f']).unwrap_or(model).parse().ok()?;
        processors.rfind(|each| each.is_portable()).filter(|newest| newest.capability() < capability.into())
    })
}

impl Target {
    /// `name` is `sm_90`, `compute_90` or the like. `features` is a list such as `+ptx87,-double`, and may be empty.
    ///
    /// A version of the language is the least that the output will have. Any other feature that the processor lacks
    /// selects the first later processor that has it.
    pub fn parse(name: &str, features: &str) -> Result<Target, TargetError> {
        let processor = find_processor(name).ok_or_else(|| TargetError::UnknownProcessor(name.to_owned()))?;
        let (mut wanted, mut demotes_doubles) = (processor.features(), false);
        for item in features.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let name = item.strip_prefix(['+', '-']).unwrap_or(item);
            match Feature::from_name(name).ok_or_else(|| TargetError::UnknownFeature(name.to_owned()))? {
                Feature::Double if item.starts_with('-') => demotes_doubles = true,
                feature if item.starts_with('-') => return Err(TargetError::CannotDisable(feature)),
                feature => {
                    wanted |= feature.closure();
                    demotes_doubles &= feature != Feature::Double;
                }
            }
        }
        let mut later = Processor::ALL[processor as usize..].iter().map(|&each| Target::from(each));
        let found = later.find(|each| each.available().includes(wanted)).ok_or(TargetError::NoSuchCombination)?;
        Ok(Target {
            features: found.features | wanted,
            demotes_doubles: found.demotes_doubles || demotes_doubles,
            ..found
        })
    }

    pub fn processor(&self) -> Processor {
        self.processor
    }

    pub fn name(&self) -> &'static str {
        self.processor.name()
    }

    /// Its features, and the least version of the language that its output has.
    pub fn features(&self) -> Features {
        if self.demotes_doubles { self.features.without(Feature::Double) } else { self.features }
    }

    /// What code for it may use: any version of the language can be asked for.
    pub(crate) fn available(&self) -> Features {
        self.features | every_version()
    }
}
