//! Sets of subtarget features, as bit masks that are closed under implication.

use std::collections::HashMap;

use warpsmith_tablegen::{Error, Record, Records};

pub type FeatureSet = u128;

/// Each feature's bit is its position among the features, which is also that of its enum variant.
pub struct FeatureTable<'a> {
    closures: HashMap<Record<'a>, FeatureSet>,
}

impl<'a> FeatureTable<'a> {
    pub fn new(records: &'a Records) -> Result<FeatureTable<'a>, Error> {
        let mut table = FeatureTable { closures: HashMap::new() };
        for (index, feature) in records.derived_from("SubtargetFeature").into_iter().enumerate() {
            let too_many = || Error::at(feature, format!("a target has at most {} features", FeatureSet::BITS));
            let own = FeatureSet::checked_shl(1, index as u32).ok_or_else(too_many)?;
            let closure = own | table.field(feature, "Implies")?;
            table.closures.insert(feature, closure);
        }
        Ok(table)
    }

    /// A feature and all that it implies.
    pub fn closure(&self, feature: Record<'a>) -> FeatureSet {
        self.closures.get(&feature).copied().unwrap_or(0)
    }

    /// The features in a list field, without what they imply.
    pub fn listed(&self, record: Record<'a>, field: &str) -> Result<FeatureSet, Error> {
        // A feature can only imply earlier ones, so its own bit is its highest.
        Ok(record.defs(field)?.into_iter().fold(0, |set, feature| set | 1 << self.closure(feature).ilog2()))
    }

    /// The features in a list field, and all that they imply.
    pub fn field(&self, record: Record<'a>, field: &str) -> Result<FeatureSet, Error> {
        Ok(record.defs(field)?.into_iter().fold(0, |set, feature| set | self.closure(feature)))
    }
}

/// A set as a Rust expression.
pub fn literal(set: FeatureSet) -> String {
    format!("Features({set:#x})")
}
