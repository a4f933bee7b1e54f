//! Reads the table of types.

use smallvec::SmallVec;

use super::stream::Record;
use super::{Fields, Outcome, Reader};
use crate::types::{Kind, TypeId, Types};

pub struct StatedType {
    pub id: TypeId,
    /// The numbers of a typed pointer's pointee, or of a function's result and parameters.
    pub parts: SmallVec<[u64; 2]>,
}

impl Reader<'_> {
    #[inline]
    pub(super) fn ty(&self, fields: &mut Fields) -> Outcome<TypeId> {
        fields.entry(&self.types, "type").map(|stated| stated.id)
    }

    fn type_list(&self, mut fields: Fields) -> Outcome<SmallVec<[TypeId; 16]>> {
        (0..fields.0.len()).map(|_| self.ty(&mut fields)).collect()
    }

    pub(super) fn type_record(&mut self, types: &mut Types, record: &Record) -> Outcome<()> {
        use warpsmith_ir::Type;
        let (mut fields, mut parts) = (Fields(&record.fields), SmallVec::new());
        let kind = match record.code {
            // The number of types, and a struct's name.
            1 | 19 => return Ok(()),
            2 => Kind::Void,
            3 => Kind::Float(Type::F32),
            4 => Kind::Float(Type::F64),
            5 => Kind::Label,
            7 | 27 => Kind::Int(fields.word()?),
            8 => {
                parts.push(fields.next()?);
                Kind::Pointer(fields.word()?)
            }
            10 => Kind::Float(Type::F16),
            11 => fields.next().and_then(|count| Ok(Kind::Array(self.ty(&mut fields)?, count)))?,
            12 => match (fields.word()?, self.ty(&mut fields)?, fields.next_or_zero()) {
                (lanes, lane, 0) => Kind::Vector(lane, lanes),
                _ => return Err("scalable vectors are not supported on GPUs".into()),
            },
            13 => Kind::LongFloat(80),
            14 | 15 => Kind::LongFloat(128),
            16 => Kind::Metadata,
            18 | 20 => Kind::Struct { is_packed: fields.next()? != 0, fields: types.list(&self.type_list(fields)?) },
            21 => {
                let is_variadic = fields.next()? != 0;
                parts.extend_from_slice(fields.0);
                Kind::Function {
                    is_variadic,
                    result: self.ty(&mut fields)?,
                    params: types.list(&self.type_list(fields)?),
                }
            }
            22 => Kind::Token,
            23 => Kind::Float(Type::BF16),
            25 => Kind::Pointer(fields.word()?),
            _ => Kind::Opaque,
        };
        self.types.push(StatedType { id: types.intern(kind)?, parts });
        Ok(())
    }

    /// What a typed pointer with this number points to.
    pub(super) fn pointee(&self, pointer: u64) -> Option<&StatedType> {
        self.types.get(*self.types.get(pointer as usize)?.parts.first()? as usize)
    }
}
