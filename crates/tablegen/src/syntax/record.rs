//! Classes and defs: their parameters, superclasses and bodies.

use smallvec::SmallVec;

use super::Parser;
use super::lex::{Keyword, Token};
use super::scope::Owner;
use crate::error::Severity;
use crate::eval::define::{Application, Assignment, Outcome};
use crate::eval::expand::Entry;
use crate::eval::record::{Field, Parameter, RecordId, Template};
use crate::eval::types::{Form, Type};
use crate::eval::value::{Id, Items};
use crate::limits;
use crate::source::Position;

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Outcome<Type> {
        let ty = match self.token {
            Token::Keyword(Keyword::Bit) => Type::BIT,
            Token::Keyword(Keyword::Int) => Type::INT,
            Token::Keyword(Keyword::String | Keyword::Code) => Type::STRING,
            Token::Keyword(Keyword::Dag) => Type::DAG,
            Token::Keyword(Keyword::Bits) => {
                self.advance()?;
                self.expect(b'<')?;
                let Token::Int(width) = self.token else { return self.expected("a number of bits") };
                if !(0..=limits::ELEMENTS as i64).contains(&width) {
                    return self.fail(format!("the number of bits must be in 0...{}", limits::ELEMENTS));
                }
                self.advance()?;
                return self.expect(b'>').map(|()| self.world.types.bits(width as usize));
            }
            Token::Keyword(Keyword::List) => {
                self.advance()?;
                return self.type_in_angles().map(|element| self.world.types.list(element));
            }
            Token::Identifier(name) => match self.type_aliases.get(&name) {
                Some(&ty) => ty,
                None => return self.class_name().map(|class| self.world.record_type(&[class])),
            },
            _ => return self.expected("a type"),
        };
        self.advance().map(|()| ty)
    }

    pub(super) fn type_in_angles(&mut self) -> Outcome<Type> {
        self.expect(b'<')?;
        let ty = self.nested(Self::ty)?;
        self.expect(b'>').map(|()| ty)
    }

    fn class_name(&mut self) -> Outcome<RecordId> {
        let name = self.peek_name("the name of a class")?;
        let Some(&class) = self.world.classes.get(&name) else {
            let hint = if self.multiclasses.contains_key(&name) { ": a multiclass needs 'defm'" } else { "" };
            return self.fail(format!("there is no class '{}'{hint}", self.text(name)));
        };
        self.advance().map(|()| class)
    }

    /// A class or multiclass with nothing in it yet. `separator` joins its name to those of its parameters.
    pub(super) fn new_template(&mut self, name: Id, separator: &str) -> RecordId {
        let implicit_name = self.world.values.template_name(&[self.text(name), separator, "NAME"].concat());
        let record = self.world.records.create(name, self.world.here);
        let template = Template { parameters: Vec::new(), implicit_name, was_declared: false };
        self.world.records[record].template = Some(Box::new(template));
        record
    }

    fn template_mut(&mut self, record: RecordId) -> &mut Template {
        self.world.records[record].template.as_mut().expect("made by new_template")
    }

    pub(super) fn class(&mut self) -> Outcome {
        self.advance()?;
        let name = self.peek_name("a name for the class")?;
        let class = match self.world.classes.get(&name) {
            Some(&declared) => {
                let data = &mut self.world.records[declared];
                if !(data.values.is_empty() && data.shape.parents.is_empty() && data.parameters().is_empty()) {
                    return self.fail(format!("class '{}' already exists", self.text(name)));
                }
                data.position = self.world.here;
                self.template_mut(declared).was_declared = true;
                declared
            }
            None => self.new_template(name, ":"),
        };
        if self.type_aliases.contains_key(&name) {
            return self.fail(format!("a type '{}' already exists", self.text(name)));
        }
        self.world.classes.insert(name, class);
        self.advance()?;
        self.scoped(Owner::Record(class), |parser| {
            parser.within(Some(class), |parser| {
                parser.parameters(class, ":")?;
                parser.record_body(class)
            })
        })?;
        self.warn_of_unused_parameters(class);
        Ok(())
    }

    pub(super) fn warn_of_unused_parameters(&mut self, template: RecordId) {
        if !self.loader.warns_of_unused_arguments {
            return;
        }
        let parameters = self.world.records[template].parameters().iter();
        for unused in parameters.filter(|parameter| !parameter.is_used).copied().collect::<Vec<_>>() {
            let message = format!("unused template argument: {}", self.text(unused.name));
            self.world.report(Severity::Warning, unused.position, message);
        }
    }

    pub(super) fn def(&mut self) -> Outcome {
        let keyword = self.here();
        self.advance()?;
        let position = if matches!(self.token, Token::Identifier(_)) { self.here() } else { keyword };
        let record = match self.object_name()? {
            Some(name) if self.world.type_of(name) == Type::STRING => self.world.records.create(name, position),
            Some(name) => return self.world.fail(position, format!("a name cannot be {}", self.world.describe(name))),
            None => {
                let name = self.world.new_anonymous_name();
                self.world.new_anonymous_record(name, keyword)
            }
        };
        self.scoped(Owner::Record(record), |parser| parser.within(Some(record), |parser| parser.record_body(record)))?;
        self.emit(Entry::Def(record))
    }

    pub(super) fn at_body_start(&self) -> bool {
        matches!(self.token, Token::Punctuation(b':' | b';' | b'{'))
    }

    fn record_body(&mut self, record: RecordId) -> Outcome {
        let mut separator = b':';
        while self.eat(separator)? {
            let application = self.class_application()?;
            self.world.inherit(record, &application)?;
            separator = b',';
        }
        self.apply_lets(record)?;
        if self.eat(b';')? {
            return Ok(());
        }
        if !self.eat(b'{')? {
            return self.expected("'{' or ';'");
        }
        while !self.at(b'}') {
            match self.token {
                Token::Keyword(Keyword::Assert | Keyword::Dump) => {
                    let check = self.check()?;
                    self.world.records[record].checks.push(check);
                }
                Token::Keyword(Keyword::Defvar) => self.defvar()?,
                Token::Keyword(Keyword::Let) => self.let_item(record)?,
                _ => self.field_declaration(record)?,
            }
        }
        self.close_body()
    }

    pub(super) fn close_body(&mut self) -> Outcome {
        self.advance()?;
        if self.at(b';') {
            self.world.report(Severity::Error, self.here(), "a body in braces takes no ';' after it");
            self.advance()?;
        }
        Ok(())
    }

    /// `field =` or `field{bits} =`, where `open` and `close` enclose the bits.
    pub(super) fn let_target(&mut self, open: u8, close: u8) -> Outcome<(Position, Id, Vec<usize>)> {
        let (position, field) = (self.here(), self.peek_name("a field name")?);
        self.advance()?;
        let mut bits = if self.at(open) { self.ranges(open, close)? } else { Vec::new() };
        bits.reverse();
        self.expect(b'=').map(|()| (position, field, bits))
    }

    fn let_item(&mut self, record: RecordId) -> Outcome {
        self.advance()?;
        let (position, field, bits) = self.let_target(b'{', b'}')?;
        let slot = self.world.slot_or_fail(record, field, position)?;
        let mut ty = self.world.records[record].shape.fields()[slot].ty;
        if !bits.is_empty() && matches!(self.world.types.form(ty), Form::Bits(_)) {
            ty = self.world.types.bits(bits.len());
        }
        let value = self.value(Some(ty))?;
        self.expect(b';')?;
        self.world.assign(record, &Assignment { field, bits, value, position })
    }

    /// `field? type name`. The name is left as the current token.
    fn declarator(&mut self) -> Outcome<Field> {
        let is_lenient = self.eat_token(Token::Keyword(Keyword::Field))?;
        let (ty, name) = (self.ty()?, self.peek_name("a name to declare")?);
        if name == self.name_keyword {
            return self.fail("'NAME' is reserved");
        }
        Ok(Field { name, ty, position: self.here(), is_lenient })
    }

    fn field_declaration(&mut self, record: RecordId) -> Outcome {
        let field = self.declarator()?;
        if self.is_defvar_of_this_scope(field.name) {
            return self.fail(format!("a local variable '{}' already exists", self.text(field.name)));
        }
        self.advance()?;
        self.world.declare(record, field)?;
        if self.eat(b'=')? {
            let (position, value) = (self.here(), self.value(Some(field.ty))?);
            self.world.initialise(record, field.name, value, position)?;
        }
        self.expect(b';')
    }

    pub(super) fn parameters(&mut self, template: RecordId, separator: &str) -> Outcome {
        if !self.at(b'<') {
            return Ok(());
        }
        loop {
            self.advance()?;
            self.parameter(template, separator)?;
            if !self.at(b',') {
                return self.expect(b'>');
            }
        }
    }

    fn parameter(&mut self, template: RecordId, separator: &str) -> Outcome {
        let start = self.here();
        let field @ Field { name: short_name, ty, position, .. } = self.declarator()?;
        let qualified = [self.world.name_of(template), separator, self.text(short_name)].concat();
        let name = self.world.values.argument_name(&qualified, self.world.implicit_name(template));
        if self.world.records[template].parameters().iter().any(|parameter| parameter.name == name) {
            return self.world.fail(start, format!("template argument '{qualified}' is declared twice"));
        }
        self.advance()?;
        let (mut value_position, mut default) = (position, Id::UNSET);
        if self.eat(b'=')? {
            (value_position, default) = (self.here(), self.value(Some(ty))?);
        }
        let Some(default) = self.world.cast_for_field(default, ty) else {
            return self.world.fail(value_position, self.world.mismatch(&field, default));
        };
        let parameter = Parameter { short_name, name, ty, default, position, is_used: false };
        self.template_mut(template).parameters.push(parameter);
        Ok(())
    }

    pub(super) fn class_application(&mut self) -> Outcome<Application> {
        let (position, class) = (self.here(), self.class_name()?);
        self.application(class, position)
    }

    /// Reads the arguments of a class or multiclass, and converts them to the types of its parameters.
    pub(super) fn application(&mut self, template: RecordId, position: Position) -> Outcome<Application> {
        let (mut arguments, positions) = self.arguments(template)?;
        for (argument, position) in arguments.chunks_mut(2).zip(positions) {
            let index = self.world.parameter_index(template, argument[0]);
            let Parameter { name, ty, .. } = self.world.records[template].parameters()[index];
            let Some(value) = self.world.cast(argument[1], ty) else {
                let field = Field { name, ty, position, is_lenient: false };
                return self.world.fail(position, self.world.mismatch(&field, argument[1]));
            };
            argument[1] = value;
        }
        Ok(Application { template, arguments, position })
    }

    /// `<value, ..., name = value, ...>`, if present: pairs of key and value, and where each pair starts.
    pub(super) fn arguments(&mut self, template: RecordId) -> Outcome<(Items, SmallVec<[Position; 16]>)> {
        if !self.eat(b'<')? || self.eat(b'>')? {
            return Ok(Default::default());
        }
        let count = self.world.records[template].parameters().len();
        let (mut arguments, mut positions) = (Items::new(), SmallVec::new());
        let mut has_named = false;
        loop {
            let (index, position) = (positions.len(), self.here());
            let Some(parameter) = self.world.records[template].parameters().get(index) else {
                return self
                    .fail(format!("too many template arguments: '{}' takes {count}", self.world.name_of(template)));
            };
            let first = self.value(Some(parameter.ty).filter(|_| !has_named))?;
            if self.at(b'=') {
                arguments.extend(self.named_argument(template, first, position)?);
                has_named = true;
            } else if has_named {
                return self.world.fail(position, "a positional argument cannot follow a named one");
            } else {
                arguments.extend([self.world.values.int(index as i64), first]);
            }
            positions.push(position);
            if self.eat(b'>')? {
                return Ok((arguments, positions));
            }
            if !self.eat(b',')? {
                return self.expected("',' or '>'");
            }
        }
    }

    fn named_argument(&mut self, template: RecordId, name: Id, position: Position) -> Outcome<[Id; 2]> {
        let parameters = self.world.records[template].parameters();
        let Some(&parameter) = parameters.iter().find(|parameter| parameter.short_name == name) else {
            return self.world.fail(position, format!("there is no template argument {}", self.world.show(name)));
        };
        self.advance()?;
        match (self.here(), self.value(Some(parameter.ty))?) {
            (position, Id::UNSET) => self.world.fail(position, "a named argument cannot be '?'"),
            (_, value) => Ok([parameter.name, value]),
        }
    }
}
