//! Parses types. A typed pointer becomes an opaque one.

use smallvec::SmallVec;

use super::Parser;
use super::cursor::Name;
use crate::types::{Kind, TypeId};
use crate::{Locate, Result, error};

#[derive(Clone, Copy)]
pub enum NamedType {
    /// Its body starts at this byte, further on.
    Ahead(usize),
    /// Its body is being read.
    Open,
    Known(TypeId),
}

fn kind_named(word: &str) -> Option<Kind> {
    Some(match word {
        "ptr" => Kind::Pointer(0),
        "label" => Kind::Label,
        "metadata" => Kind::Metadata,
        "token" => Kind::Token,
        "fp128" | "ppc_fp128" => Kind::LongFloat(128),
        "x86_fp80" => Kind::LongFloat(80),
        "opaque" | "x86_mmx" | "x86_amx" | "target" => Kind::Opaque,
        // The bytes of LLVM 23 differ from integers only in what an optimiser may assume.
        _ => Kind::Int(word.strip_prefix(['i', 'b'])?.parse().ok()?),
    })
}

fn common_type(word: &str) -> Option<TypeId> {
    Some(match word {
        "i32" => TypeId::I32,
        "i64" => TypeId::I64,
        "float" => TypeId::FLOAT,
        "i1" => TypeId::I1,
        "i8" => TypeId::I8,
        "i16" => TypeId::I16,
        "double" => TypeId::DOUBLE,
        "half" => TypeId::HALF,
        "bfloat" => TypeId::BFLOAT,
        "void" => TypeId::VOID,
        _ => return None,
    })
}

pub fn starts_type(word: &str) -> bool {
    common_type(word).is_some() || kind_named(word).is_some()
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        Ok(self.type_and_pointee()?.0)
    }

    /// A type and, if it is a typed pointer, what that points to.
    pub(super) fn type_and_pointee(&mut self) -> Result<(TypeId, Option<TypeId>)> {
        let span = self.cursor.span();
        let mut ty = match self.cursor.word_of(common_type) {
            Some(ty) => ty,
            None => self.other_type()?,
        };
        let mut pointee = None;
        loop {
            let space = match self.cursor.peek() {
                b'*' => 0,
                b'a' if self.cursor.peek_word() == "addrspace" => self.address_space()?,
                b'(' => {
                    (ty, pointee) = (self.nested(|parser| parser.function_type(ty))?, None);
                    continue;
                }
                _ => return Ok((ty, pointee)),
            };
            self.cursor.expect(b'*')?;
            (pointee, ty) = (Some(ty), self.pointer(space).at(span)?);
        }
    }

    #[inline]
    pub(super) fn pointer(&mut self, space: u32) -> Result<TypeId, String> {
        if space == 0 { Ok(TypeId::PTR) } else { self.unit.types.intern(Kind::Pointer(space)) }
    }

    /// `addrspace(N)`, or 0 if that is not here.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.cursor.eat_word("addrspace") {
            return Ok(0);
        }
        self.cursor.expect(b'(')?;
        let space = match self.cursor.peek() {
            b'"' => match self.cursor.raw_string()? {
                "A" => self.unit.types.layout().stated_stack_space(),
                "G" => 1,
                _ => 0,
            },
            _ => self.cursor.number()?,
        };
        self.cursor.expect(b')').map(|()| space)
    }

    fn other_type(&mut self) -> Result<TypeId> {
        let span = self.cursor.span();
        match self.cursor.peek() {
            b'%' => return self.named_type(),
            b'{' | b'[' | b'<' => return self.nested(Self::composite_type),
            _ => {}
        }
        match self.cursor.word_of(kind_named) {
            Some(Kind::Pointer(_)) => {
                let space = self.address_space()?;
                self.pointer(space).at(span)
            }
            Some(Kind::Opaque) => self.cursor.skip_parentheses().map(|_| TypeId::OPAQUE),
            Some(kind) => self.unit.types.intern(kind).at(span),
            None => self.cursor.expected("a type"),
        }
    }

    fn composite_type(&mut self) -> Result<TypeId> {
        let (span, is_angled) = (self.cursor.span(), self.cursor.eat(b'<'));
        let ty = if self.cursor.eat(b'{') {
            let mut fields = SmallVec::<[TypeId; 16]>::new();
            self.list(b'}', |parser| parser.ty().map(|field| fields.push(field)))?;
            self.unit.types.structure(&fields, is_angled)
        } else if is_angled {
            if self.cursor.eat_word("vscale") {
                return Err(error(span, "scalable vectors are not supported on GPUs"));
            }
            let lanes = self.cursor.number()?;
            self.cursor.expect_word("x")?;
            let lane = self.ty()?;
            self.unit.types.intern(Kind::Vector(lane, lanes))
        } else {
            self.cursor.expect(b'[')?;
            let count = self.cursor.number()?;
            self.cursor.expect_word("x")?;
            let element = self.ty()?;
            self.cursor.expect(b']')?;
            self.unit.types.intern(Kind::Array(element, count))
        };
        if is_angled {
            self.cursor.expect(b'>')?;
        }
        ty.at(span)
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        let span = self.cursor.span();
        let mut params = SmallVec::<[TypeId; 16]>::new();
        let mut is_variadic = false;
        self.cursor.expect(b'(')?;
        self.list(b')', |parser| {
            is_variadic = parser.cursor.eat_word("...");
            if is_variadic { Ok(()) } else { parser.ty().map(|param| params.push(param)) }
        })?;
        self.unit.types.function(result, &params, is_variadic).at(span)
    }

    fn named_type(&mut self) -> Result<TypeId> {
        let (span, name) = (self.cursor.span(), self.cursor.name(b'%')?);
        let is_pointee = self.cursor.peek() == b'*' || self.cursor.peek_word() == "addrspace";
        if !self.named_types.contains_key(&name) && !self.has_found_types {
            self.find_type_definitions();
        }
        match self.named_types.get(&name).copied() {
            Some(NamedType::Known(ty)) => Ok(ty),
            // A type can hold itself only through a pointer, whose pointee does not matter there.
            Some(NamedType::Open) => Ok(TypeId::OPAQUE),
            Some(NamedType::Ahead(_)) if is_pointee && self.depth > 0 => Ok(TypeId::OPAQUE),
            Some(NamedType::Ahead(at)) => {
                let resumed = self.cursor;
                self.cursor.at = at;
                let ty = self.type_body(name)?;
                self.cursor = resumed;
                Ok(ty)
            }
            None => Err(error(span, format!("the type `%{name}` is not defined"))),
        }
    }

    fn find_type_definitions(&mut self) {
        self.has_found_types = true;
        let (mut ahead, from) = (self.cursor, self.cursor.at);
        for line_end in memchr::memchr_iter(b'\n', &ahead.text.as_bytes()[from..]) {
            let line = ahead.text[from + line_end + 1..].trim_start_matches([' ', '\t']);
            ahead.at = ahead.text.len() - line.len();
            if ahead.peek() == b'%'
                && let Ok(name) = ahead.name(b'%')
                && ahead.eat(b'=')
                && ahead.eat_word("type")
            {
                self.named_types.entry(name).or_insert(NamedType::Ahead(ahead.at));
            }
        }
    }

    fn type_body(&mut self, name: Name<'a>) -> Result<TypeId> {
        self.named_types.insert(name.clone(), NamedType::Open);
        let ty = self.nested(Self::ty)?;
        self.named_types.insert(name, NamedType::Known(ty));
        Ok(ty)
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let name = self.cursor.name(b'%')?;
        self.cursor.expect(b'=')?;
        self.cursor.expect_word("type")?;
        self.type_body(name).map(drop)
    }
}
