//! Statements other than classes and defs.

use super::lex::{Keyword, Token};
use super::scope::Owner;
use super::value::Bare;
use super::{Multiclass, Parser};
use crate::eval::define::{Application, Assignment, Defset, Outcome};
use crate::eval::expand::{Entry, Expansion, Loop};
use crate::eval::op::Op;
use crate::eval::record::{Check, RecordId};
use crate::eval::resolve::{Bindings, Resolver};
use crate::eval::types::{Form, Type};
use crate::eval::value::Id;

impl Parser<'_> {
    pub(super) fn statements(&mut self) -> Outcome {
        while !matches!(self.token, Token::End | Token::Punctuation(b'}')) {
            self.statement()?;
        }
        Ok(())
    }

    fn statement(&mut self) -> Outcome {
        let Token::Keyword(keyword) = self.token else { return self.expected("a statement") };
        self.nested(|parser| match keyword {
            Keyword::Class | Keyword::Defset | Keyword::Multiclass if parser.multiclass.is_some() => {
                parser.fail("this statement is not allowed in a multiclass")
            }
            Keyword::Class | Keyword::Multiclass if !parser.loops.is_empty() => {
                parser.fail("this statement is not allowed in a 'foreach' or 'if'")
            }
            Keyword::Assert | Keyword::Dump => parser.check().and_then(|check| parser.emit(Entry::Check(check))),
            Keyword::Class => parser.class(),
            Keyword::Def => parser.def(),
            Keyword::Defm => parser.defm(),
            Keyword::Defset => parser.defset(),
            Keyword::Deftype => parser.deftype(),
            Keyword::Defvar => parser.defvar(),
            Keyword::Foreach => parser.foreach(),
            Keyword::If => parser.conditional(),
            Keyword::Let => parser.let_statement(),
            Keyword::Multiclass => parser.multiclass(),
            _ => parser.expected("a statement"),
        })?;
        self.world.checkpoint()
    }

    fn block(&mut self) -> Outcome {
        self.expect(b'{')?;
        self.statements()?;
        self.expect(b'}')
    }

    fn block_or_statement(&mut self) -> Outcome {
        if self.at(b'{') { self.block() } else { self.statement() }
    }

    /// The body of the multiclass being read.
    fn open_body(&mut self) -> Option<&mut Vec<Entry>> {
        let name = self.world.records[self.multiclass?].name;
        self.multiclasses.get_mut(&name).map(|multiclass| &mut multiclass.body)
    }

    /// Adds an entry to the enclosing loop or multiclass, or carries it out.
    pub(super) fn emit(&mut self, entry: Entry) -> Outcome {
        if let Some(enclosing) = self.loops.last_mut() {
            enclosing.body.push(entry);
            return Ok(());
        }
        match (entry, self.open_body()) {
            (Entry::Loop(source), body) => {
                let output = body.map(std::mem::take);
                let mut pass = Expansion { bindings: Bindings::new(), is_final: output.is_none(), output };
                self.world.expand_loop(&source, &mut pass)?;
                self.world.release(source);
                if let (Some(body), Some(output)) = (self.open_body(), pass.output) {
                    *body = output;
                }
            }
            (entry, Some(body)) => body.push(entry),
            (Entry::Check(check), None) => _ = self.world.run_check(check),
            (Entry::Def(record), None) => self.world.finish_def(record)?,
        }
        Ok(())
    }

    /// `assert condition, message;` or `dump message;`
    pub(super) fn check(&mut self) -> Outcome<Check> {
        let (is_dump, start) = (self.token == Token::Keyword(Keyword::Dump), self.here());
        self.advance()?;
        let (position, mut first) = (self.here(), self.value(None)?);
        if !is_dump {
            self.expect(b',')?;
            let message = self.value(None)?;
            return self.expect(b';').map(|()| Check { position, condition: Some(first), message });
        }
        if self.world.values.as_record(first).is_some() {
            first = self.unary(Op::Repr, first, Type::STRING);
        }
        self.expect(b';')?;
        if self.current.is_none() {
            let mut resolver = Resolver::new(None);
            resolver.make_final();
            first = self.world.resolve(first, &mut resolver);
        }
        Ok(Check { position: start, condition: None, message: first })
    }

    fn require_new_global(&mut self, name: Id) -> Outcome {
        match self.world.global(name) {
            Some(_) => self.fail(format!("a def or global variable '{}' already exists", self.text(name))),
            None => Ok(()),
        }
    }

    pub(super) fn defvar(&mut self) -> Outcome {
        self.advance()?;
        let name = self.peek_name("a variable name")?;
        if self.is_defvar_of_this_scope(name) || self.is_field(name) {
            return self.fail(format!("a local variable or field '{}' already exists", self.text(name)));
        }
        if self.scopes.is_empty() {
            self.require_new_global(name)?;
        }
        self.advance()?;
        self.expect(b'=')?;
        let value = self.value(None)?;
        self.scopes.last_mut().map_or(&mut self.world.globals, |scope| &mut scope.defvars).insert(name, value);
        self.expect(b';')
    }

    fn defset(&mut self) -> Outcome {
        self.advance()?;
        let (position, ty) = (self.here(), self.ty()?);
        let Some(element) = self.world.types.element(ty) else {
            return self.world.fail(position, "a defset must have a list type");
        };
        let name = self.peek_name("a name for the defset")?;
        self.require_new_global(name)?;
        self.advance()?;
        self.expect(b'=')?;
        self.world.open_defsets.push(Defset { position, element, members: Vec::new() });
        self.block()?;
        let members = self.world.open_defsets.pop().map_or_else(Vec::new, |defset| defset.members);
        let list = self.world.list(&members, element);
        self.world.globals.insert(name, list);
        Ok(())
    }

    fn deftype(&mut self) -> Outcome {
        self.advance()?;
        let name = self.peek_name("a name for the type")?;
        if self.type_aliases.contains_key(&name) || self.world.classes.contains_key(&name) {
            return self.fail(format!("a type '{}' already exists", self.text(name)));
        }
        self.advance()?;
        self.expect(b'=')?;
        let (position, ty) = (self.here(), self.ty()?);
        if self.world.types.form(ty) == Form::Record {
            return self.world.fail(position, "a class cannot be given another name");
        }
        self.type_aliases.insert(name, ty);
        self.expect(b';')
    }

    fn loop_body(&mut self, header: Loop, owner: Owner) -> Outcome {
        self.loops.push(header);
        self.scoped(owner, Self::block_or_statement)?;
        self.loops.pop().map_or(Ok(()), |finished| self.emit(Entry::Loop(finished)))
    }

    fn foreach(&mut self) -> Outcome {
        let position = self.here();
        self.advance()?;
        let name = self.peek_name("a loop variable")?;
        self.advance()?;
        self.expect(b'=')?;
        let list = self.loop_range()?;
        if !self.eat_token(Token::Keyword(Keyword::In))? {
            return self.expected("'in'");
        }
        let element = self.world.types.element(self.world.type_of(list)).unwrap_or(Type::INT);
        let variable = self.world.values.variable(name, element);
        self.loop_body(Loop { position, variable: Some(name), list, body: Vec::new() }, Owner::Loop { name, variable })
    }

    fn loop_range(&mut self) -> Outcome<Id> {
        let mut numbers = Vec::new();
        if self.at(b'{') {
            numbers = self.ranges(b'{', b'}')?;
        } else {
            let (position, first) = (self.here(), self.value(None)?);
            match self.world.types.form(self.world.type_of(first)) {
                Form::List(_) => return Ok(first),
                Form::None => return self.world.fail(position, "expected a list or a range"),
                _ => self.range_from(first, &mut numbers)?,
            }
        }
        let items: Vec<Id> = numbers.into_iter().map(|number| self.world.values.int(number as i64)).collect();
        Ok(self.world.list(&items, Type::INT))
    }

    fn conditional(&mut self) -> Outcome {
        let position = self.here();
        self.advance()?;
        let condition = self.value(None)?;
        if !self.eat_token(Token::Keyword(Keyword::Then))? {
            return self.expected("'then'");
        }
        let (once, never) = (self.world.list(&[Id::bit(true)], Type::BIT), self.world.list(&[], Type::BIT));
        let arm = |parser: &mut Self, then: Id, otherwise: Id| {
            let list = parser.world.apply(Op::If, [condition, then, otherwise], parser.world.type_of(once), None);
            parser.loop_body(Loop { position, variable: None, list, body: Vec::new() }, Owner::Block)
        };
        arm(self, once, never)?;
        if self.eat_token(Token::Keyword(Keyword::Else))? { arm(self, never, once) } else { Ok(()) }
    }

    fn let_statement(&mut self) -> Outcome {
        let outer = self.lets.len();
        loop {
            self.advance()?;
            let (position, field, bits) = self.let_target(b'<', b'>')?;
            let value = self.value(None)?;
            self.lets.push(Assignment { field, bits, value, position });
            if !self.at(b',') {
                break;
            }
        }
        if !self.eat_token(Token::Keyword(Keyword::In))? {
            return self.expected("'in'");
        }
        if self.at(b'{') { self.scoped(Owner::Block, Self::block) } else { self.statement() }?;
        self.lets.truncate(outer);
        Ok(())
    }

    pub(super) fn apply_lets(&mut self, record: RecordId) -> Outcome {
        self.lets.iter().try_for_each(|assignment| self.world.assign(record, assignment))
    }

    fn multiclass(&mut self) -> Outcome {
        self.advance()?;
        let name = self.peek_name("a name for the multiclass")?;
        if self.multiclasses.contains_key(&name) {
            return self.fail(format!("multiclass '{}' already exists", self.text(name)));
        }
        let header = self.new_template(name, "::");
        self.multiclasses.insert(name, Multiclass { header, body: Vec::new() });
        self.multiclass = Some(header);
        self.advance()?;
        self.scoped(Owner::Record(header), |parser| {
            parser.parameters(header, "::")?;
            parser.multiclass_body(header)
        })?;
        self.warn_of_unused_parameters(header);
        self.multiclass = None;
        Ok(())
    }

    fn multiclass_body(&mut self, header: RecordId) -> Outcome {
        if self.eat(b':')? {
            loop {
                let (position, template) = (self.here(), self.multiclass_name()?);
                // As in LLVM, these arguments are not converted to their parameters' types.
                let (arguments, _) = self.within(Some(header), |parser| parser.arguments(template))?;
                let name = self.world.own_name(header);
                let entries = self.expand_multiclass(&Application { template, arguments, position }, name, false)?;
                if let Some(body) = self.open_body() {
                    body.extend(entries);
                }
                if !self.eat(b',')? {
                    break;
                }
            }
            if !self.at(b'{') {
                return self.expect(b';');
            }
        }
        self.expect(b'{')?;
        if self.at(b'}') {
            return self.fail("a multiclass body cannot be empty");
        }
        while !self.at(b'}') {
            if self.token == Token::Keyword(Keyword::Deftype) {
                return self.fail("this statement is not allowed in a multiclass");
            }
            self.statement()?;
        }
        self.close_body()
    }

    fn multiclass_name(&mut self) -> Outcome<RecordId> {
        let name = self.peek_name("the name of a multiclass")?;
        let Some(header) = self.multiclasses.get(&name).map(|multiclass| multiclass.header) else {
            return self.fail(format!("there is no multiclass '{}'", self.text(name)));
        };
        self.advance().map(|()| header)
    }

    /// A copy of a multiclass's body, for a `defm` or else for a multiclass that derives from it.
    fn expand_multiclass(&mut self, application: &Application, name: Id, is_defm: bool) -> Outcome<Vec<Entry>> {
        let mut bindings = self.world.bind_arguments(application)?;
        bindings.push((self.world.implicit_name(application.template), name));
        let is_final = self.multiclass.is_none() && self.loops.is_empty();
        let mut pass = Expansion { bindings, is_final, output: Some(Vec::new()) };
        let body = &self.multiclasses[&self.world.records[application.template].name].body;
        self.world.expand(body, &mut pass, is_defm.then_some(application.position))?;
        Ok(pass.output.unwrap_or_default())
    }

    /// The name after `def` or `defm`, if there is one. In a multiclass it starts with `NAME`, unless it uses `NAME`.
    pub(super) fn object_name(&mut self) -> Outcome<Option<Id>> {
        if self.at_body_start() {
            return Ok(None);
        }
        let name = self.within(self.multiclass, |parser| parser.value_with(Some(Type::STRING), Bare::IsString))?;
        Ok(Some(self.with_name_prefix(name)).filter(|&name| name != Id::UNSET))
    }

    fn with_name_prefix(&mut self, name: Id) -> Id {
        match self.multiclass {
            Some(header) if !self.world.mentions_variable(name, self.world.implicit_name(header)) => {
                let prefix = self.world.own_name(header);
                self.binary(Op::StrConcat, prefix, name, Type::STRING)
            }
            _ => name,
        }
    }

    fn defm(&mut self) -> Outcome {
        self.advance()?;
        let name = self.object_name()?.unwrap_or_else(|| {
            let name = self.world.new_anonymous_name();
            self.with_name_prefix(name)
        });
        self.expect(b':')?;
        let mut entries = Vec::new();
        // Multiclasses come first, then classes.
        let mut at_classes = false;
        loop {
            if at_classes {
                let class = self.class_application()?;
                let mut inherit = |record| self.world.inherit(record, &class);
                entries.iter().try_for_each(|entry: &Entry| entry.visit_defs(&mut inherit))?;
            } else {
                let (position, template) = (self.here(), self.multiclass_name()?);
                let application = self.application(template, position)?;
                entries.append(&mut self.expand_multiclass(&application, name, true)?);
            }
            if !self.eat(b',')? {
                break;
            }
            at_classes |= matches!(self.token, Token::Identifier(name) if self.world.classes.contains_key(&name));
        }
        for entry in entries {
            entry.visit_defs(&mut |record| self.apply_lets(record))?;
            self.emit(entry)?;
        }
        self.expect(b';')
    }
}
