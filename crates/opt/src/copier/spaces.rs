//! Address-space inference for phis. The builder's rules do the rest.

use smallvec::SmallVec;
use warpsmith_ir::{Body, Op, Type, Value};

use super::Copier;

/// How many values the search from one phi may look at.
const SEARCH_LIMIT: usize = 64;

impl Copier<'_, '_> {
    /// The type of pointer that a generic phi can become.
    pub(super) fn space_of_phi(&mut self, phi: Value) -> Type {
        let body = self.source.body;
        *self.phi_spaces.entry(phi).or_insert_with(|| common_space(body, phi).unwrap_or(Type::Ptr))
    }
}

/// The one space that every pointer which flows into `phi` was cast from.
fn common_space(body: &Body, phi: Value) -> Option<Type> {
    let mut seen = SmallVec::<[Value; 16]>::from_slice(&[phi]);
    let (mut space, mut next) = (None, 0);
    while let Some(&value) = seen.get(next) {
        next += 1;
        let operands = body.operands(value);
        let (found, sources) = match body[value].op {
            Op::Phi | Op::Undef => (None, operands),
            Op::PtrAdd => (None, &operands[..1]),
            Op::Select => (None, &operands[1..]),
            Op::SpaceCast => (Some(body.ty(operands[0])), &[][..]),
            // Only a global pointer can be null.
            Op::Const if body[value].bits() == 0 => (Some(Type::GlobalPtr), operands),
            _ => return None,
        };
        if found.is_some_and(|found| *space.get_or_insert(found) != found) {
            return None;
        }
        for source in sources {
            if !seen.contains(source) {
                seen.push(*source);
            }
            if seen.len() > SEARCH_LIMIT {
                return None;
            }
        }
    }
    space
}
