//! Functions, variables and aliases, with their attributes.

use std::borrow::Cow;

use smallvec::SmallVec;
use warpsmith_base::Span;

use super::{Body, Operand};
use crate::types::TypeId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParamAttributes {
    /// The type that `byval` points to.
    pub by_value: Option<TypeId>,
    pub by_reference: Option<TypeId>,
    pub align: u32,
    pub stack_align: u32,
    pub no_alias: bool,
    pub sign_extends: bool,
}

/// The attributes of a result and then of each parameter. Those past the end have none.
#[derive(Clone, Debug, Default)]
pub struct AttributeList(pub Vec<ParamAttributes>);

impl AttributeList {
    pub fn result(&self) -> ParamAttributes {
        self.0.first().copied().unwrap_or_default()
    }

    pub fn param(&self, index: usize) -> ParamAttributes {
        self.0.get(index + 1).copied().unwrap_or_default()
    }

    /// `position` is 0 for the result.
    pub fn at(&mut self, position: usize) -> &mut ParamAttributes {
        if self.0.len() <= position {
            self.0.resize(position + 1, ParamAttributes::default());
        }
        &mut self.0[position]
    }
}

/// Attributes of functions: each a name and a value, which may be empty.
pub type AttributeGroup<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// It is kept, and another module's definition may stand in for it.
    Weak,
    /// Like `Weak`, but dropped if unused.
    Discardable,
    Internal,
    /// A list for the compiler, such as `llvm.used`.
    Appending,
}

/// The calling conventions that matter to us, by LLVM's numbers.
pub mod convention {
    pub const PTX_KERNEL: u32 = 71;
    pub const SPIR_KERNEL: u32 = 76;
    pub const AMDGPU_VS: u32 = 87;
    pub const AMDGPU_GS: u32 = 88;
    pub const AMDGPU_PS: u32 = 89;
    pub const AMDGPU_CS: u32 = 90;
    pub const AMDGPU_KERNEL: u32 = 91;
    pub const AMDGPU_HS: u32 = 93;
    pub const AMDGPU_LS: u32 = 95;
    pub const AMDGPU_ES: u32 = 96;
}

#[derive(Debug, Default)]
pub struct Function {
    pub convention: u32,
    /// In `Unit::attribute_lists`.
    pub attributes: u32,
    /// In `Unit::attribute_groups`.
    pub groups: SmallVec<[u32; 2]>,
    /// Its `!reqd_work_group_size` node.
    pub work_group_size: Option<u32>,
    pub is_defined: bool,
    /// Bitcode's is absent until it is needed.
    pub body: Option<Body>,
}

#[derive(Debug)]
pub enum Definition {
    /// It has only been mentioned so far.
    Missing,
    Function(Function),
    Variable {
        initializer: Option<Operand>,
        is_constant: bool,
        align: u32,
    },
    Alias(Operand),
}

#[derive(Debug)]
pub struct Symbol<'a> {
    /// Empty if it is only numbered.
    pub name: Cow<'a, str>,
    pub span: Span,
    pub linkage: Linkage,
    pub space: u32,
    /// The type of the function, or of what the variable holds.
    pub ty: TypeId,
    pub definition: Definition,
}

impl Symbol<'_> {
    pub fn is_defined(&self) -> bool {
        match &self.definition {
            Definition::Missing => false,
            Definition::Function(function) => function.is_defined,
            Definition::Variable { initializer, .. } => initializer.is_some(),
            Definition::Alias(_) => true,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        if let Definition::Function(function) = &self.definition { Some(function) } else { None }
    }
}
