//! Virtual functions and their tables.
//!
//! An object has a pointer to a table at its start, and another in each base with virtual functions that is not
//! there. A table holds the distance from that pointer back to the whole object, its deallocator or null, and then
//! the functions. No object with a table can pass between the host and the device, so this need not be the ABI's form.

use smallvec::SmallVec;
use warpsmith_preprocess::TokenKind as T;

use super::access::Access;
use super::list::Elements;
use super::{Checked, Failed, Sema, fail, with_stack};
use crate::entity::{ClassId, Definition, Flags, Function, FunctionId, Traits};
use crate::names;
use crate::syntax::Pos;
use crate::tree::{Category, Element, Kind, Node};
use crate::types::{Signature, Type};

const POLYMORPHIC_TRAITS: Traits = Traits::POLYMORPHIC
    .union(Traits::NOT_AGGREGATE)
    .union(Traits::NOT_EMPTY)
    .union(Traits::NOT_STANDARD_LAYOUT)
    .union(Traits::REUSABLE_PADDING)
    .union(Traits::COMPLEX_DEFAULT)
    .union(Traits::COMPLEX_COPY)
    .union(Traits::COMPLEX_ASSIGNMENT)
    .union(Traits::NOT_TRIVIALLY_COPYABLE);

pub struct Table {
    /// Where the pointer to it is in the object.
    pub offset: u64,
    /// Each final overrider, with the offset of the part of the object that it is called on.
    pub entries: Vec<(FunctionId, u64)>,
}

impl Table {
    /// How many bytes lie between the start of the whole object and the pointer to this table.
    pub const DISTANCE: u64 = 0;
    pub const DEALLOCATOR: u64 = 1;
    pub const FIRST_FUNCTION: u64 = 2;
}

impl<'a> Sema<'a> {
    fn overrides(&self, function: FunctionId, other: FunctionId) -> bool {
        let Function { name, template_parameters, .. } = self.functions[function];
        // A result may be covariant, but that of a conversion function is part of its name.
        let result = self.signature(if name == names::CONVERSION { other } else { function }).result;
        name == self.functions[other].name
            && template_parameters.is_none()
            && Signature { result, ..self.signature(other) } == self.signature(function)
    }

    /// A class's own table starts as that of its first base that has one.
    fn inherit_table(&mut self, class: ClassId) {
        let mut tables = self.classes[class].bases.iter().map(|base| self.classes[base.class].virtuals());
        if self.classes[class].virtuals().is_empty()
            && let Some(first) = tables.find(|table| !table.is_empty())
        {
            self.classes[class].extra().virtuals = first.to_vec();
        }
    }

    /// The virtual functions of a class's bases that one of its functions overrides.
    fn overridden_by(&self, class: ClassId, function: FunctionId) -> SmallVec<[FunctionId; 2]> {
        let tables = self.classes[class].bases.iter().flat_map(|base| self.virtual_tables(base.class));
        tables
            .flat_map(|table| table.entries)
            .map(|(other, _)| other)
            .filter(|&other| self.overrides(function, other))
            .collect()
    }

    /// Gives a function the slot of the one that it overrides there or, if it is virtual otherwise, a new one.
    pub(super) fn place_in_table(&mut self, class: ClassId, id: FunctionId) {
        self.inherit_table(class);
        let is_virtual = self.functions[id].flags.contains(Flags::VIRTUAL) || !self.overridden_by(class, id).is_empty();
        match self.classes[class].virtuals().iter().position(|&other| self.overrides(id, other)) {
            Some(slot) => self.classes[class].extra().virtuals[slot] = id,
            None if is_virtual => self.classes[class].extra().virtuals.push(id),
            None => return,
        }
        self.functions[id].flags |= Flags::VIRTUAL;
        self.classes[class].traits |= POLYMORPHIC_TRAITS;
    }

    pub(super) fn finish_virtual_functions(&mut self, class: ClassId) -> Checked<()> {
        self.inherit_table(class);
        if !self.classes[class].traits.contains(Traits::DECLARES_DESTRUCTOR) {
            let destructor = self.destructor(class);
            self.place_in_table(class, destructor);
        }
        let is_pure = |&(function, _): &(FunctionId, u64)| self.functions[function].flags.contains(Flags::PURE);
        let is_abstract = self.virtual_tables(class).iter().any(|table| table.entries.iter().any(is_pure));
        self.classes[class].traits.set(Traits::ABSTRACT, is_abstract);
        Ok(())
    }

    /// Fails if an overrider's result would have to be moved to be that of the function which it overrides.
    pub fn check_covariance(&mut self, id: FunctionId) -> Checked<()> {
        let Function { class, pos, .. } = self.functions[id];
        let target = |sema: &Self, ty: Type| sema.types.class(sema.types.pointee(ty).or(sema.types.referent(ty))?);
        let own = self.signature(id).result;
        for other in self.overridden_by(class.ok_or(Failed)?, id) {
            let theirs = self.signature(other).result;
            let offset = match target(self, own).zip(target(self, theirs)) {
                Some((derived, base)) => {
                    self.complete_class(derived, pos)?;
                    self.base_offset(derived, base, Access::Ignored, pos)?
                }
                None => u64::from(own != theirs),
            };
            if offset != 0 {
                fail!(
                    self,
                    pos,
                    "the result of this override must be `{}`, or a class that starts with that one",
                    self.show(theirs)
                );
            }
        }
        Ok(())
    }

    /// The tables of an object of this class, its own first.
    pub fn virtual_tables(&self, class: ClassId) -> Vec<Table> {
        let mut own = self.classes[class].virtuals().to_vec();
        own.retain(|&id| self.functions[id].class == Some(class));
        let mut tables = Vec::new();
        for base in self.classes[class].bases.iter().filter(|base| !self.classes[base.class].virtuals().is_empty()) {
            for mut table in with_stack(|| self.virtual_tables(base.class)) {
                table.offset += base.offset;
                for (function, offset) in &mut table.entries {
                    match own.iter().find(|&&id| self.overrides(id, *function)) {
                        Some(&overrider) => (*function, *offset) = (overrider, 0),
                        None => *offset += base.offset,
                    }
                }
                tables.push(table);
            }
        }
        if tables.is_empty() && !own.is_empty() {
            tables.push(Table { offset: 0, entries: Vec::new() });
        }
        if let Some(first) = tables.first_mut() {
            first.entries.extend(self.classes[class].virtuals()[first.entries.len()..].iter().map(|&id| (id, 0)));
        }
        tables
    }

    /// Whether a virtual call on this object is sure to reach `function`. A using-declaration may name one that it is not.
    pub(super) fn is_final_overrider(&self, function: FunctionId, object: Option<Node<'a>>) -> bool {
        let whole = object.filter(|it| matches!(it.kind, Kind::Variable(_)) || it.is_prvalue());
        let is_in_tables = |class| {
            self.virtual_tables(class).iter().flat_map(|table| &table.entries).any(|&(other, _)| other == function)
        };
        self.functions[function].flags.contains(Flags::FINAL)
            || whole.and_then(|it| self.types.class(it.ty)).is_some_and(is_in_tables)
    }

    /// The pointers to tables that a constructor or destructor sets.
    pub(super) fn table_elements(&self, class: ClassId, pos: Pos) -> Elements<'a> {
        let pointer = |(index, table): (u32, Table)| {
            Element::at(table.offset, self.value(Kind::VirtualTable(self.classes[class].ty, index), Type::NULLPTR, pos))
        };
        (0..).zip(self.virtual_tables(class)).map(pointer).collect()
    }

    /// What a slot holds in the table of the object that a pointer points to.
    pub(super) fn table_slot(&mut self, pointer: Node<'a>, slot: u64, ty: Type) -> Checked<Node<'a>> {
        let table = self.types.pointer(ty);
        let table_pointer = self.types.pointer(table);
        let table = self.load_scalar(self.deref(self.retyped(pointer, table_pointer), Category::Lvalue));
        let slot = self.int(slot.into(), Type::SIZE, pointer.pos);
        self.binary(T::OpenBracket, table, slot, pointer.pos).map(|place| self.load_scalar(place))
    }

    /// What a pointer to a virtual function holds: a plain member function that makes the virtual call.
    pub(super) fn dispatcher(&mut self, function: FunctionId) -> FunctionId {
        if let Some(&known) = self.function_instances.get(&(function, &[][..])) {
            return known;
        }
        let Function { name, ty, pos, owner, .. } = self.functions[function];
        let id = self.new_helper(name, ty, Definition::Forwarding(function), pos, owner);
        self.function_instances.insert((function, &[]), id);
        id
    }
}
