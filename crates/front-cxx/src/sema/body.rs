//! Function bodies: finding a function's definition, and checking it when it is first needed.

use smallvec::SmallVec;

use super::lookup::Want;
use super::special::{Overrides, Subobject};
use super::{Checked, Failed, Sema, Task, fail};
use crate::entity::*;
use crate::names;
use crate::parse::Parser;
use crate::syntax::{MemberInitializer, Parameter, Pos};
use crate::tree::{Body, Category, Element, Kind, Node, Statement};
use crate::types::{Signature, Type};

impl<'a> Sema<'a> {
    pub fn check_pending_bodies(&mut self) {
        while !self.pending_bodies.is_empty() {
            for id in std::mem::take(&mut self.pending_bodies) {
                // Any error has been reported.
                let _ = self.body(id, self.functions[id].pos);
            }
        }
    }

    /// A function's definition. That of an instance is its template's, unless it is specialised.
    pub fn definition(&mut self, id: FunctionId, pos: Pos) -> Checked<Definition<'a>> {
        let function = self.functions[id];
        let defined = match function.instance {
            Some((template, _)) if !function.flags.contains(Flags::SPECIALIZED) => template,
            _ => id,
        };
        if let (Definition::None, Some(class)) = (self.functions[defined].definition, function.class) {
            self.load_outside_members(class, function.name, pos)?;
        }
        let inlining = self.functions[defined].flags & (Flags::FORCE_INLINE | Flags::NO_INLINE | Flags::INLINE);
        self.functions[id].flags |= inlining;
        Ok(self.functions[defined].definition)
    }

    /// The checked body of a function. There is none if it has no definition so far, or is being checked.
    pub fn body(&mut self, id: FunctionId, pos: Pos) -> Checked<Option<&'a Body<'a>>> {
        match self.functions[id].body {
            Progress::Done(body) => return Ok(Some(body)),
            Progress::Failed => return Err(Failed),
            Progress::Checking => return Ok(None),
            Progress::Unchecked => {}
        }
        let function = self.functions[id];
        let definition = self.definition(id, pos)?;
        let outer = match (definition, function.instance) {
            (Definition::None | Definition::Builtin(_) | Definition::Intrinsic(_) | Definition::Library(_), _) => {
                return Ok(None);
            }
            (Definition::Source(source), Some((_, arguments))) if !source.template_parameters.is_empty() => {
                self.template_scope(source.scope, source.template_parameters, arguments)
            }
            (Definition::Source(source), _) => source.scope,
            _ => function.owner,
        };
        self.functions[id].body = Progress::Checking;
        let start = if let Definition::Source(source) = definition { source.start } else { Pos(0) };
        let scope = self.new_scope(ScopeKind::Function(id, start), outer);
        let needed_at = function.first_use.map_or(pos, |(pos, _)| pos);
        let body = self.run_task(Task::Function(id), scope, needed_at, |sema| match definition {
            Definition::Source(source) => sema.source_body(id, source),
            Definition::Forwarding(target) => sema.forwarding_body(id, target),
            Definition::Inherited(constructor) => sema.inherited_body(id, constructor),
            Definition::Deallocation(operator) => sema.deallocation_body(id, operator),
            Definition::LambdaConversion(invoker) => {
                let invoker = sema.node(Kind::Function(invoker), sema.functions[invoker].ty, Category::Lvalue, pos);
                Ok(Body::of(&[], Statement::Return(Some(sema.address_of(invoker)))))
            }
            _ => Ok(sema.defaulted_body(id, function.class.ok_or(Failed)?)?.0),
        });
        let body = body.map(|body| self.alloc(body));
        self.functions[id].body = body.map_or(Progress::Failed, Progress::Done);
        body.map(Some)
    }

    pub(super) fn declare_parameters(&mut self, parameters: &'a [Parameter<'a>]) -> Checked<&'a [VariableId]> {
        let mut variables = SmallVec::new();
        for parameter in parameters {
            let mut types = SmallVec::new();
            self.parameter_types(parameter, &mut types)?;
            self.declare_parameter(parameter, &types, &mut variables)?;
        }
        Ok(self.list(&variables))
    }

    fn source_body(&mut self, id: FunctionId, source: &'a Source<'a>) -> Checked<Body<'a>> {
        let parameters = self.declare_parameters(source.parameters)?;
        for &parameter in parameters {
            self.layout(self.variables[parameter].ty, self.variables[parameter].pos)?;
        }
        let result = self.signature(id).result;
        if self.types.is_class(result) {
            self.layout(result, self.functions[id].pos)?;
        }
        let body = Parser::new(self, source.start).function_body(id, parameters)?;
        if self.types.has_auto(self.signature(id).result) {
            self.set_result(id, Type::VOID);
        }
        Ok(body)
    }

    /// A parameter of a function that the compiler writes, and the object that it names.
    pub(super) fn hidden_parameter(&mut self, ty: Type, pos: Pos) -> Checked<(VariableId, Node<'a>)> {
        let parameter = self.new_variable(names::UNNAMED, ty, Flags::AUTOMATIC | Flags::PARAMETER, pos);
        Ok((parameter, self.variable_expression(parameter, pos)?))
    }

    fn forwarding_body(&mut self, id: FunctionId, target: FunctionId) -> Checked<Body<'a>> {
        let pos = self.functions[id].pos;
        let mut parameters = SmallVec::<[VariableId; 4]>::new();
        let mut arguments = SmallVec::<[Node; 4]>::new();
        for &ty in self.signature(id).parameters {
            let (parameter, object) = self.hidden_parameter(ty, pos)?;
            let category = if self.category_of(ty) == Category::Lvalue { Category::Lvalue } else { Category::Xvalue };
            parameters.push(parameter);
            arguments.push(self.viewed_as(object, object.ty, category));
        }
        let object = match self.object_type(id) {
            Some(ty) => {
                let this = self.this_of_type(ty, pos);
                self.deref(this, Category::Lvalue)
            }
            _ => self.value(Kind::Uninitialized, self.object_type(target).ok_or(Failed)?.unqualified(), pos),
        };
        let mut call = self.call_function(target, Some(object), &arguments, pos)?;
        if !call.is_prvalue() {
            call = self.address_of(call);
        }
        Ok(Body::of(self.list(&parameters), Statement::Return(Some(call))))
    }

    pub(super) fn set_result(&mut self, id: FunctionId, result: Type) {
        let signature = self.signature(id);
        self.deduced_results.entry(id).or_insert(signature.result);
        self.functions[id].ty = self.types.function(Signature { result, ..signature });
    }

    /// The result type of a function as it was declared.
    pub fn declared_result(&self, id: FunctionId) -> Type {
        self.deduced_results.get(&id).copied().unwrap_or_else(|| self.signature(id).result)
    }

    /// Pushes what a constructor or destructor does besides its statements.
    pub fn begin_body(
        &mut self,
        id: FunctionId,
        initializers: &[MemberInitializer<'a>],
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<()> {
        let Function { name, class, pos, .. } = self.functions[id];
        match (name, class, initializers.first()) {
            (names::CONSTRUCTOR, Some(class), _) => self.initialize_members(class, initializers, pos, statements),
            (_, _, Some(first)) => fail!(self, first.name.pos, "only a constructor can have member initialisers"),
            (names::DESTRUCTOR, Some(class), _) => self.destroy_members(class, pos, statements),
            _ => Ok(()),
        }
    }

    fn initialize_members(
        &mut self,
        class: ClassId,
        initializers: &[MemberInitializer<'a>],
        pos: Pos,
        statements: &mut Vec<Statement<'a>>,
    ) -> Checked<()> {
        self.complete_class(class, pos)?;
        let mut overrides = Overrides::new();
        for initializer in initializers {
            match initializer.packs {
                [] => self.add_member_initializer(class, initializer, &mut overrides)?,
                packs => self.expand(packs, initializer.name.pos, |sema| {
                    sema.add_member_initializer(class, initializer, &mut overrides)
                })?,
            }
        }
        let this = self.this_of_type(self.classes[class].ty, pos);
        match overrides[..] {
            [(Subobject::Base(target), value)] if target == class => {
                self.push_initializations(this, &[Element::at(0, value)], statements)
            }
            _ => {
                let elements = self.member_elements(class, &overrides, pos)?;
                self.push_initializations(this, &elements, statements);
            }
        }
        Ok(())
    }

    fn add_member_initializer(
        &mut self,
        class: ClassId,
        initializer: &MemberInitializer<'a>,
        overrides: &mut Overrides<'a>,
    ) -> Checked<()> {
        let name = initializer.name;
        // The constructor's parameters do not hide the members.
        let member = if name.is_qualified() {
            None
        } else {
            self.declared_in(self.classes[class].scope, name.symbol, Pos::ANYWHERE, Want::Any)
        };
        let (part, ty) = match member {
            Some(Entity::Field(field)) => (Subobject::Field(field), self.fields[field].ty),
            Some(Entity::Poisoned) => return Err(Failed),
            _ => {
                let ty = self.type_named(name, Want::TypeOrNamespace)?;
                let is_part = |&base: &ClassId| {
                    base == class || self.classes[class].bases.iter().any(|direct| direct.class == base)
                };
                let Some(base) = self.types.class(ty).filter(is_part) else {
                    fail!(
                        self,
                        name.pos,
                        "`{}` is not a member or direct base of `{}`",
                        self.text(name.symbol),
                        self.show(self.classes[class].ty)
                    )
                };
                (Subobject::Base(base), ty)
            }
        };
        if overrides.iter().any(|(earlier, _)| *earlier == part) {
            fail!(self, name.pos, "`{}` is initialised twice", self.text(name.symbol));
        }
        let arguments = self.check_initializer(initializer.initializer)?;
        overrides.push((part, self.initialize(ty, &arguments, name.pos)?));
        Ok(())
    }
}
