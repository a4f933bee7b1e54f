//! Sets of features, and the versions of the language among them.

use std::ops::{BitOr, BitOrAssign};

use crate::Feature;

/// A set of features, with a bit for each in the order of [`Feature::ALL`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features(pub u128);

impl Features {
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    #[inline]
    pub fn includes(self, other: Features) -> bool {
        other.0 & !self.0 == 0
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Feature> {
        Feature::ALL.into_iter().filter(move |&feature| self.has(feature))
    }

    /// These features, less `feature` alone: what implies it stays.
    pub fn without(self, feature: Feature) -> Features {
        Features(self.0 & !(1 << feature as u32))
    }

    /// The most advanced of these features that `available` lacks.
    pub fn first_missing(self, available: Features) -> Option<Feature> {
        Features(self.0 & !available.0).iter().next_back()
    }

    /// Ten times the latest version of the language among these.
    pub fn version(self) -> u32 {
        self.iter().map(Feature::version).max().unwrap_or(0)
    }
}

impl BitOr for Features {
    type Output = Features;

    #[inline]
    fn bitor(self, other: Features) -> Features {
        Features(self.0 | other.0)
    }
}

impl BitOrAssign for Features {
    #[inline]
    fn bitor_assign(&mut self, other: Features) {
        self.0 |= other.0;
    }
}

impl Feature {
    /// The latest known version that is not after `version`, given as ten times its number; or else the first.
    pub fn language_version(version: u32) -> Feature {
        let is_known = |feature: &Feature| (1..=version).contains(&feature.version());
        Feature::ALL.into_iter().rfind(is_known).unwrap_or(Feature::Ptx20)
    }
}
