//! What the stages after `sema` ask of it, besides bodies: name expressions, attributes and the parts of patterns.

use smallvec::SmallVec;

use super::lookup::Want;
use super::{Checked, Sema, Task, fail};
use crate::entity::{Entity, Flags, Function, FunctionId, ScopeId};
use crate::mangle;
use crate::parse::Parser;
use crate::syntax::{Attribute, AttributeKind, Expr, Name, Operand, Pos};
use crate::tree::{Kind, Written};
use crate::types::Argument;

impl<'a> Sema<'a> {
    /// Makes sure that the kernel or variable which an expression names is emitted, and gives its symbol.
    pub fn lowered_name(&mut self, start: Pos) -> Checked<String> {
        let syntax = Parser::new(self, start).name_expression()?;
        let mut named = self.check(syntax).and_then(|expr| self.resolved(expr))?;
        while let Kind::AddressOf(inner) | Kind::Deref(inner) = named.kind {
            named = inner;
        }
        match named.kind {
            Kind::Function(id) if self.is_device_function(id) => {
                self.functions[id].flags |= Flags::ROOT;
                Ok(mangle::function(self, id))
            }
            Kind::Variable(id) if self.variables[id].flags.intersects(Flags::MEMORY_SPACE) => {
                self.variables[id].flags |= Flags::ROOT;
                Ok(mangle::variable(self, id))
            }
            _ => {
                fail!(self, start, "a name expression must name a kernel, or a `__device__` or `__constant__` variable")
            }
        }
    }

    /// The attributes of all of a kernel's declarations, in order, with their operands.
    pub fn kernel_attributes(&mut self, id: FunctionId) -> Checked<Vec<(AttributeKind, SmallVec<[u32; 3]>)>> {
        let Function { attributes, scope, instance, flags, .. } = self.functions[id];
        let mut all: Vec<_> = attributes.iter().map(|&attribute| (attribute, scope)).collect();
        let (declared, arguments) = instance.filter(|_| !flags.contains(Flags::SPECIALIZED)).unwrap_or((id, &[]));
        for (attribute, parameters) in self.later_attributes.get(&declared).cloned().unwrap_or_default() {
            all.push((attribute, self.template_scope(parameters.scope, parameters.list, arguments)));
        }
        all.iter()
            .map(|(attribute, scope)| Ok((attribute.kind, self.attribute_values(id, attribute, *scope)?)))
            .collect()
    }

    fn attribute_values(
        &mut self,
        function: FunctionId,
        attribute: &Attribute<'a>,
        scope: ScopeId,
    ) -> Checked<SmallVec<[u32; 3]>> {
        self.run_task(Task::Function(function), scope, attribute.pos, |sema| {
            let mut values = SmallVec::new();
            for &operand in attribute.operands {
                match u32::try_from(sema.integer_constant(operand)?) {
                    Ok(value) => values.push(value),
                    Err(_) => fail!(sema, operand.pos, "this must be a count that fits in 32 bits"),
                }
            }
            Ok(values)
        })
    }

    /// A literal, type or plain name in a template's signature, as a template argument.
    pub fn pattern_of(&mut self, expr: &'a Expr<'a>, scope: ScopeId) -> Option<Argument<'a>> {
        let operand = Operand { expr, start: expr.pos, end: expr.pos.after(1) };
        self.in_scope(scope, |sema| {
            sema.quietly(|sema| {
                let written: [Written; 1] = [sema.written_argument(&operand)?];
                Ok(sema.unmatched(&written)?[0])
            })
        })
    }

    pub fn entity_in(&mut self, name: &Name<'a>, scope: ScopeId) -> Option<Entity<'a>> {
        self.in_scope(scope, |sema| sema.quietly(|sema| sema.resolve(name, Want::Any)))
    }
}
