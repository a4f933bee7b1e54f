//! Reads the table of types.

use smallvec::SmallVec;
use warpsmith_ir::Type;

use super::stream::Record;
use super::{Fields, Outcome, Reader};
use crate::types::{Kind, TypeId, Types};

const TYPE_COUNT: u64 = 1;
const VOID: u64 = 2;
const FLOAT: u64 = 3;
const DOUBLE: u64 = 4;
const LABEL: u64 = 5;
const INTEGER: u64 = 7;
const TYPED_POINTER: u64 = 8;
const HALF: u64 = 10;
const ARRAY: u64 = 11;
const VECTOR: u64 = 12;
const X86_FP80: u64 = 13;
const FP128: u64 = 14;
const PPC_FP128: u64 = 15;
const METADATA: u64 = 16;
const UNNAMED_STRUCT: u64 = 18;
const STRUCT_NAME: u64 = 19;
const NAMED_STRUCT: u64 = 20;
const FUNCTION: u64 = 21;
const TOKEN: u64 = 22;
const BFLOAT: u64 = 23;
const OPAQUE_POINTER: u64 = 25;
const BYTE: u64 = 27;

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
        let (mut fields, mut parts) = (Fields(&record.fields), SmallVec::new());
        let kind = match record.code {
            TYPE_COUNT | STRUCT_NAME => return Ok(()),
            VOID => Kind::Void,
            LABEL => Kind::Label,
            METADATA => Kind::Metadata,
            TOKEN => Kind::Token,
            INTEGER | BYTE => Kind::Int(fields.word()?),
            HALF => Kind::Float(Type::F16),
            BFLOAT => Kind::Float(Type::BF16),
            FLOAT => Kind::Float(Type::F32),
            DOUBLE => Kind::Float(Type::F64),
            X86_FP80 => Kind::LongFloat(80),
            FP128 | PPC_FP128 => Kind::LongFloat(128),
            ARRAY => {
                let count = fields.next()?;
                Kind::Array(self.ty(&mut fields)?, count)
            }
            VECTOR => match (fields.word()?, self.ty(&mut fields)?, fields.next_or_zero()) {
                (lanes, lane, 0) => Kind::Vector(lane, lanes),
                _ => return Err("scalable vectors are not supported on GPUs".into()),
            },
            UNNAMED_STRUCT | NAMED_STRUCT => {
                Kind::Struct { is_packed: fields.next()? != 0, fields: types.list(&self.type_list(fields)?) }
            }
            FUNCTION => {
                let is_variadic = fields.next()? != 0;
                parts.extend_from_slice(fields.0);
                let result = self.ty(&mut fields)?;
                Kind::Function { is_variadic, result, params: types.list(&self.type_list(fields)?) }
            }
            TYPED_POINTER => {
                parts.push(fields.next()?);
                Kind::Pointer(fields.word()?)
            }
            OPAQUE_POINTER => Kind::Pointer(fields.word()?),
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
