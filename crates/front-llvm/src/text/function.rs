//! Parses a function's header and blocks, and keeps the names of its values.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpsmith_base::Span;

use super::cursor::Name;
use super::types::starts_type;
use super::{Parser, linkage_named, starts_top_level};
use crate::types::TypeId;
use crate::unit::{
    AttributeList, Body, Definition, Flags, Function, Linkage, Operand, ParamAttributes, Run, Symbol, convention,
};
use crate::{Locate, Result, error};

/// A value or block: its index, and where it was first used if it is not defined yet.
#[derive(Clone, Copy)]
struct Mention {
    index: u32,
    awaited_at: Option<Span>,
}

/// The function that is being parsed.
#[derive(Default)]
pub struct Scope<'a> {
    pub body: Body,
    values: FxHashMap<Name<'a>, Mention>,
    blocks: FxHashMap<Name<'a>, Mention>,
    awaited: usize,
    /// What the next value or block with no name is called.
    next_number: u32,
}

impl<'a> Scope<'a> {
    fn name_or_number(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.wrapping_add(1);
        }
        name
    }
}

/// Defines a name, which gets the index `fresh` unless it has been used already.
fn settle<'a>(names: &mut FxHashMap<Name<'a>, Mention>, name: Name<'a>, fresh: usize, span: Span) -> Result<u32> {
    match names.entry(name) {
        Entry::Vacant(entry) => Ok(entry.insert(Mention { index: fresh as u32, awaited_at: None }).index),
        Entry::Occupied(mut entry) => match entry.get_mut().awaited_at.take() {
            Some(_) => Ok(entry.get().index),
            None => Err(error(span, format!("`%{}` is defined twice", entry.key()))),
        },
    }
}

fn convention_named(word: &str) -> Option<u32> {
    Some(match word {
        "ptx_kernel" => convention::PTX_KERNEL,
        "spir_kernel" => convention::SPIR_KERNEL,
        "amdgpu_kernel" => convention::AMDGPU_KERNEL,
        "amdgpu_vs" => convention::AMDGPU_VS,
        "amdgpu_gs" => convention::AMDGPU_GS,
        "amdgpu_ps" => convention::AMDGPU_PS,
        "amdgpu_cs" => convention::AMDGPU_CS,
        "amdgpu_hs" => convention::AMDGPU_HS,
        "amdgpu_ls" => convention::AMDGPU_LS,
        "amdgpu_es" => convention::AMDGPU_ES,
        _ => word.strip_prefix("cc")?.parse().ok()?,
    })
}

impl<'a> Parser<'a> {
    /// What a function or call has in front of its result's type. Gives the calling convention.
    pub(super) fn result_attributes(&mut self, list: &mut AttributeList) -> Result<u32> {
        let mut convention = 0;
        loop {
            let ends = |word: &str| starts_type(word) || word == "cc" || convention_named(word).is_some();
            let attributes = self.param_attributes(None, ends)?;
            if attributes.sign_extends || attributes.stack_align > 0 {
                *list.at(0) = attributes;
            }
            match self.cursor.word_of(convention_named) {
                Some(named) => convention = named,
                None if self.cursor.eat_word("cc") => convention = self.cursor.number()?,
                None => return Ok(convention),
            }
        }
    }

    pub(super) fn function(&mut self, is_defined: bool) -> Result<()> {
        while self.cursor.peek() == b'!' {
            self.attachment()?;
        }
        let linkage = self.cursor.word_of(linkage_named).unwrap_or(Linkage::External);
        let mut list = AttributeList::default();
        let (convention, result) = (self.result_attributes(&mut list)?, self.ty()?);
        let (span, index) = (self.cursor.span(), self.symbol()?);

        self.scope.values.clear();
        self.scope.blocks.clear();
        (self.scope.body, self.scope.next_number) = (Body::default(), 0);
        let (mut params, mut is_variadic) = (SmallVec::<[TypeId; 16]>::new(), false);
        self.cursor.expect(b'(')?;
        self.list(b')', |parser| {
            is_variadic = parser.cursor.eat_word("...");
            if is_variadic { Ok(()) } else { parser.parameter(&mut params, &mut list, is_defined) }
        })?;
        let ty = self.unit.types.function(result, &params, is_variadic).at(span)?;

        let (mut groups, own) = self.function_attributes(|_, word| !starts_top_level(word))?;
        if !own.is_empty() {
            groups.push(self.unit.attribute_groups.len() as u32);
            self.unit.attribute_groups.push(own);
        }
        let attributes = self.unit.add_attribute_list(list);
        let mut function = Function { convention, attributes, groups, is_defined, ..Function::default() };
        if is_defined {
            while self.cursor.peek() == b'!' {
                if let ("reqd_work_group_size", node) = self.attachment()? {
                    function.work_group_size = Some(node);
                }
            }
            function.body = Some(self.body()?);
        }
        let definition = Definition::Function(function);
        self.define(index, Symbol { name: Cow::default(), span, linkage, space: 0, ty, definition })
    }

    fn parameter(&mut self, params: &mut SmallVec<[TypeId; 16]>, list: &mut AttributeList, binds: bool) -> Result<()> {
        let (ty, pointee) = self.type_and_pointee()?;
        params.push(ty);
        let attributes = self.param_attributes(pointee, |_| false)?;
        if attributes != ParamAttributes::default() {
            *list.at(params.len()) = attributes;
        }
        let (span, name) = (self.cursor.span(), self.local_name()?);
        if binds { self.define_value(name, ty, span).map(drop) } else { Ok(()) }
    }

    fn local_name(&mut self) -> Result<Option<Name<'a>>> {
        (self.cursor.peek() == b'%').then(|| self.cursor.name(b'%')).transpose()
    }

    fn body(&mut self) -> Result<Body> {
        self.cursor.expect(b'{')?;
        loop {
            self.block()?;
            while self.cursor.eat_word("uselistorder") {
                self.use_list_order()?;
            }
            if self.cursor.eat(b'}') {
                break;
            }
        }
        if self.scope.awaited > 0 {
            let mentions = self.scope.values.iter().chain(&self.scope.blocks);
            let awaited = mentions.filter_map(|(name, mention)| Some((mention.awaited_at?, name)));
            if let Some((span, name)) = awaited.min_by_key(|awaited| awaited.0) {
                return Err(error(span, format!("`%{name}` is used, but never defined")));
            }
        }
        self.scope.awaited = 0;
        Ok(std::mem::take(&mut self.scope.body))
    }

    fn label(&mut self) -> Option<Name<'a>> {
        let mut ahead = self.cursor;
        let name = ahead.bare_name().ok().filter(|_| ahead.eat(b':'))?;
        self.cursor = ahead;
        Some(name)
    }

    fn block(&mut self) -> Result<()> {
        let span = self.cursor.span();
        let label = if self.cursor.peek() == b'%' { None } else { self.label() };
        let (name, fresh) = (self.scope.name_or_number(label), self.scope.body.blocks.len());
        let block = settle(&mut self.scope.blocks, name, fresh, span)?;
        if block as usize == fresh {
            self.scope.body.blocks.push(Run::default());
        }
        let start = self.scope.body.instructions.len() as u32;
        while !self.statement(block)? {}
        self.scope.body.blocks[block as usize] = Run { start, end: self.scope.body.instructions.len() as u32 };
        Ok(())
    }

    /// Gives whether it ends the block.
    fn statement(&mut self, block: u32) -> Result<bool> {
        if self.cursor.eat(b'#') {
            self.cursor.word();
            return self.cursor.skip_parentheses().map(|_| false);
        }
        let (span, name) = (self.cursor.span(), self.local_name()?);
        if name.is_some() {
            self.cursor.expect(b'=')?;
        }
        let mut instruction = self.instruction()?;
        if instruction.ty != TypeId::VOID {
            instruction.result = self.define_value(name, instruction.ty, span)?;
        } else if name.is_some() {
            return Err(error(span, "this instruction gives no value to name"));
        }
        while self.cursor.eat(b',') {
            match self.attachment()? {
                ("dbg", node) => instruction.location = node,
                ("invariant.load", _) => instruction.flags |= Flags::INVARIANT,
                ("llvm.loop", node) => self.scope.body.loops.push((block, node)),
                _ => {}
            }
        }
        self.scope.body.instructions.push(instruction);
        Ok(instruction.operation.is_terminator())
    }

    fn define_value(&mut self, name: Option<Name<'a>>, ty: TypeId, span: Span) -> Result<u32> {
        let (name, fresh) = (self.scope.name_or_number(name), self.scope.body.locals.len());
        let index = settle(&mut self.scope.values, name, fresh, span)?;
        if index as usize == fresh {
            self.scope.body.locals.push(ty);
        }
        self.agree(self.scope.body.locals[index as usize], ty, span).map(|()| index)
    }

    #[inline]
    fn agree(&self, used: TypeId, defined: TypeId, span: Span) -> Result<()> {
        if used == defined {
            return Ok(());
        }
        let [used, defined] = [used, defined].map(|ty| self.unit.types.show(ty));
        Err(error(span, format!("this value has the type `{defined}`, but is used as `{used}`")))
    }

    pub(super) fn local(&mut self, ty: TypeId) -> Result<Operand> {
        let span = self.cursor.span();
        let name = self.cursor.name(b'%')?;
        let scope = &mut self.scope;
        let &mut Mention { index, .. } = scope.values.entry(name).or_insert_with(|| {
            scope.awaited += 1;
            scope.body.locals.push(ty);
            Mention { index: scope.body.locals.len() as u32 - 1, awaited_at: Some(span) }
        });
        self.agree(ty, self.scope.body.locals[index as usize], span)?;
        Ok(Operand(index))
    }

    pub(super) fn block_reference(&mut self) -> Result<Operand> {
        let span = self.cursor.span();
        let name = self.cursor.name(b'%')?;
        let scope = &mut self.scope;
        let mention = scope.blocks.entry(name).or_insert_with(|| {
            scope.awaited += 1;
            scope.body.blocks.push(Run::default());
            Mention { index: scope.body.blocks.len() as u32 - 1, awaited_at: Some(span) }
        });
        Ok(Operand(mention.index))
    }
}
