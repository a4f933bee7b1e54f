//! Values: literals, names, suffixes and pastes.

use super::Parser;
use super::lex::{Keyword, Token};
use crate::eval::define::Outcome;
use crate::eval::op::Op;
use crate::eval::types::{Form, Type};
use crate::eval::value::{Id, Items, Kind};
use crate::limits;
use crate::source::Position;

/// What an identifier that is not a local name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bare {
    IsGlobal,
    /// In the name of a def, and after `#`.
    IsString,
}

impl Parser<'_> {
    pub(super) fn unary(&mut self, op: Op, operand: Id, ty: Type) -> Id {
        self.binary(op, operand, Id::UNSET, ty)
    }

    pub(super) fn binary(&mut self, op: Op, first: Id, second: Id, ty: Type) -> Id {
        self.world.apply(op, [first, second, Id::UNSET], ty, self.current)
    }

    pub(super) fn form_of(&self, value: Id) -> Form {
        self.world.types.form(self.world.type_of(value))
    }

    pub(super) fn wrong<T>(&mut self, position: Position, wanted: &str, found: Id) -> Outcome<T> {
        self.world.fail(position, format!("expected {wanted}, not {}", self.world.describe(found)))
    }

    /// `wanted` is the type that the context will convert the value to. It gives `[]` its type.
    pub(super) fn value(&mut self, wanted: Option<Type>) -> Outcome<Id> {
        self.value_with(wanted, Bare::IsGlobal)
    }

    pub(super) fn value_with(&mut self, wanted: Option<Type>, bare: Bare) -> Outcome<Id> {
        self.nested(|parser| {
            let start = parser.here();
            let mut value = parser.primary(wanted, bare)?;
            loop {
                value = match parser.token {
                    Token::Punctuation(b'{') if bare == Bare::IsGlobal => parser.bit_selection(value)?,
                    Token::Punctuation(b'[') => parser.subscript(value, start)?,
                    Token::Punctuation(b'.') => parser.field_access(value)?,
                    Token::Punctuation(b'#') => parser.paste(value, wanted)?,
                    _ => return Ok(value),
                };
                parser.world.checkpoint()?;
            }
        })
    }

    fn primary(&mut self, wanted: Option<Type>, bare: Bare) -> Outcome<Id> {
        let value = match self.token {
            Token::Identifier(name) => return self.identifier(name, bare),
            Token::String(first) => return self.adjacent_strings(first),
            Token::Bang(op) => return self.operator(op, wanted),
            Token::Punctuation(b'{') => return self.bits_literal(),
            Token::Punctuation(b'[') => return self.list_literal(wanted),
            Token::Punctuation(b'(') => return self.dag_literal(),
            Token::Punctuation(b'?') => Id::UNSET,
            Token::Code(code) => code,
            Token::Int(value) => self.world.values.int(value),
            Token::Keyword(Keyword::True) => self.world.values.int(1),
            Token::Keyword(Keyword::False) => self.world.values.int(0),
            Token::Binary(value, width) => self.world.bits_of_int(value, width),
            _ => return self.expected("a value"),
        };
        self.advance().map(|()| value)
    }

    fn adjacent_strings(&mut self, first: Id) -> Outcome<Id> {
        self.advance()?;
        if !matches!(self.token, Token::String(_)) {
            return Ok(first);
        }
        let mut text = self.text(first).to_owned();
        while let Token::String(next) = self.token {
            text.push_str(self.text(next));
            self.advance()?;
        }
        Ok(self.world.values.string(&text))
    }

    fn identifier(&mut self, name: Id, bare: Bare) -> Outcome<Id> {
        let position = self.here();
        self.advance()?;
        if self.at(b'=') {
            // The name of a named argument.
            return Ok(name);
        }
        if !self.at(b'<') {
            return match self.local(name) {
                Some(value) => Ok(value),
                None if bare == Bare::IsString => Ok(name),
                None => self.global(name, position),
            };
        }
        let Some(&class) = self.world.classes.get(&name) else {
            return self.world.fail(position, format!("there is no class '{}'", self.text(name)));
        };
        let application = self.application(class, position)?;
        self.world.bind_arguments(&application)?;
        let ty = self.world.record_type(&[class]);
        let instance = self.world.instance(ty, &application.arguments, position);
        Ok(self.world.instantiate_if_ready(instance))
    }

    /// The values from the current bracket up to `close`. Only a list may end with a comma.
    fn values_until(&mut self, close: u8, wanted: Option<Type>) -> Outcome<Items> {
        self.advance()?;
        let mut values = Items::new();
        let mut more = !self.at(close);
        while more {
            values.push(self.value(wanted)?);
            more = self.eat(b',')? && !self.at(b']');
        }
        self.expect(close).map(|()| values)
    }

    fn bits_literal(&mut self) -> Outcome<Id> {
        let start = self.here();
        let mut bits = Vec::new();
        for part in self.values_until(b'}', None)? {
            match (self.world.values[part].kind, self.form_of(part)) {
                (Kind::Bits | Kind::Variable, Form::Bits(width)) => {
                    bits.extend((0..width as usize).rev().map(|index| self.world.bit(part, index)));
                }
                _ => match self.world.cast(part, Type::BIT) {
                    Some(bit) => bits.push(bit),
                    None => return self.wrong(start, "a bit", part),
                },
            }
            if bits.len() > limits::ELEMENTS {
                return self.world.fail(start, format!("a value cannot have more than {} bits", limits::ELEMENTS));
            }
        }
        bits.reverse();
        Ok(self.world.bits(&bits))
    }

    /// A type for all of the values that are not `?`. `None` if there are no such values.
    pub(super) fn common_type(&mut self, values: &[Id]) -> Outcome<Option<Type>> {
        let mut common = None;
        for &value in values.iter().filter(|&&value| value != Id::UNSET) {
            let known = common.unwrap_or(self.world.type_of(value));
            let ty = self.world.type_of(value);
            common = self.world.common_type(known, ty);
            if common.is_none() {
                let (known, value) = (self.world.types.name(known), self.world.describe(value));
                return self.fail(format!("values of type '{known}' do not go with {value}"));
            }
        }
        Ok(common)
    }

    pub(super) fn require_convertible(&mut self, from: Type, to: Option<Type>, position: Position) -> Outcome {
        match to {
            Some(to) if !self.world.is_convertible(from, to) => {
                let (from, to) = (self.world.types.name(from), self.world.types.name(to));
                self.world.fail(position, format!("expected type '{to}', not '{from}'"))
            }
            _ => Ok(()),
        }
    }

    fn list_literal(&mut self, wanted: Option<Type>) -> Outcome<Id> {
        let wanted_element = wanted.and_then(|ty| self.world.types.element(ty));
        if let (Some(wanted), None) = (wanted, wanted_element) {
            self.advance()?;
            return self.fail(format!("expected type '{}', not a list", self.world.types.name(wanted)));
        }
        let items = self.values_until(b']', wanted_element)?;
        let written = if self.at(b'<') { Some(self.type_in_angles()?) } else { None };
        let inferred = self.common_type(&items)?;
        if let Some(inferred) = inferred {
            self.require_convertible(inferred, written, self.here())?;
        }
        let Some(element) = written.or(inferred).or(wanted_element) else {
            return self.fail("the type of this list is unknown: write it as []<type>");
        };
        self.require_convertible(element, wanted_element, self.here())?;
        Ok(self.world.list(&items, element))
    }

    fn dag_literal(&mut self) -> Outcome<Id> {
        self.advance()?;
        let is_operator = matches!(
            self.token,
            Token::Identifier(_) | Token::Bang(Op::Cast | Op::GetDagOp) | Token::Punctuation(b'?' | b'[')
        );
        if !is_operator {
            return self.expected("the operator of a dag");
        }
        let mut items = Items::new();
        items.extend(self.dag_item()?);
        let mut more = !self.at(b')');
        while more {
            items.extend(self.dag_item()?);
            more = self.eat(b',')?;
        }
        self.expect(b')').map(|()| self.world.values.dag(&items))
    }

    /// `value`, `value:$name` or `$name`.
    fn dag_item(&mut self) -> Outcome<[Id; 2]> {
        let mut value = Id::UNSET;
        if !matches!(self.token, Token::DagName(_)) {
            value = self.value(None)?;
            if !self.eat(b':')? {
                return Ok([value, Id::UNSET]);
            }
        }
        let Token::DagName(name) = self.token else { return self.expected("a name that starts with '$'") };
        self.advance().map(|()| [value, name])
    }

    /// Numbers and ranges of numbers, between `open` and `close`.
    pub(super) fn ranges(&mut self, open: u8, close: u8) -> Outcome<Vec<usize>> {
        self.expect(open)?;
        let mut numbers = Vec::new();
        loop {
            let first = self.value(None)?;
            self.range_from(first, &mut numbers)?;
            if !self.eat(b',')? {
                return self.expect(close).map(|()| numbers);
            }
        }
    }

    /// The end of a range, written `...last` or `-last`, if one follows.
    fn range_end(&mut self) -> Outcome<Option<Id>> {
        match self.token {
            Token::Ellipsis | Token::Punctuation(b'-') => self.advance().and_then(|()| self.value(None)).map(Some),
            // `1-3` is read as `1` and `-3`.
            Token::Int(negated @ ..=0) => self.advance().map(|()| Some(self.world.values.int(negated.wrapping_neg()))),
            Token::Int(_) => self.expected("',' or '...' between these numbers"),
            _ => Ok(None),
        }
    }

    fn range_bound(&mut self, bound: Id) -> Outcome<usize> {
        match self.world.values.as_int(bound).map(usize::try_from) {
            Some(Ok(bound)) => Ok(bound),
            _ => self.wrong(self.here(), "a known number that is not negative", bound),
        }
    }

    pub(super) fn range_from(&mut self, first: Id, numbers: &mut Vec<usize>) -> Outcome {
        let first = self.range_bound(first)?;
        let last = self.range_end()?.map_or(Ok(first), |last| self.range_bound(last))?;
        if first.abs_diff(last) + numbers.len() >= limits::ELEMENTS {
            return self.fail(format!("a range cannot have more than {} elements", limits::ELEMENTS));
        }
        if first <= last {
            numbers.extend(first..=last)
        } else {
            numbers.extend((last..=first).rev())
        }
        Ok(())
    }

    fn bit_selection(&mut self, value: Id) -> Outcome<Id> {
        let (position, mut indices) = (self.here(), self.ranges(b'{', b'}')?);
        indices.reverse();
        match self.world.select_bits(value, &indices) {
            Some(bits) => Ok(bits),
            None => self.world.fail(position, format!("{} does not have these bits", self.world.describe(value))),
        }
    }

    fn subscript(&mut self, list: Id, start: Position) -> Outcome<Id> {
        let Form::List(element) = self.form_of(list) else { return self.wrong(start, "a list", list) };
        self.advance()?;
        let indices = self.indices()?;
        let result = match self.world.type_of(indices) {
            Type::INT => self.binary(Op::Element, list, indices, element),
            _ => self.binary(Op::Slice, list, indices, self.world.type_of(list)),
        };
        self.expect(b']').map(|()| result)
    }

    /// What is inside `[ ]`: one `int` with no comma after it, or else a `list<int>`.
    fn indices(&mut self) -> Outcome<Id> {
        let ints = self.world.types.list(Type::INT);
        let (mut parts, mut singles) = (Vec::new(), Vec::new());
        loop {
            let (position, mut index) = (self.here(), self.value(None)?);
            if let Some(last) = self.range_end()? {
                if let Some(&bound) = [last, index].iter().find(|&&bound| self.world.type_of(bound) != Type::INT) {
                    return self.wrong(position, "an int", bound);
                }
                index = self.binary(Op::Span, index, last, ints);
            }
            match self.world.type_of(index) {
                Type::INT if parts.is_empty() && singles.is_empty() && !self.at(b',') => return Ok(index),
                Type::INT => singles.push(index),
                ty if ty == ints => {
                    parts.extend((!singles.is_empty()).then(|| self.world.list(&singles, Type::INT)));
                    parts.push(index);
                    singles.clear();
                }
                _ => return self.wrong(position, "an int or a list<int>", index),
            }
            if !self.eat(b',')? || self.at(b']') {
                break;
            }
        }
        parts.extend((!singles.is_empty()).then(|| self.world.list(&singles, Type::INT)));
        Ok(parts
            .into_iter()
            .reduce(|joined, part| self.binary(Op::ListConcat, joined, part, ints))
            .unwrap_or(Id::UNSET))
    }

    fn field_access(&mut self, value: Id) -> Outcome<Id> {
        self.advance()?;
        let name = self.peek_name("a field name")?;
        let Some(ty) = self.world.field_type(value, name) else {
            return self.fail(format!("{} has no field '{}'", self.world.describe(value), self.text(name)));
        };
        let field = self.world.field(value, name, ty, self.current);
        self.advance().map(|()| field)
    }

    fn paste(&mut self, left: Id, wanted: Option<Type>) -> Outcome<Id> {
        let position = self.here();
        self.advance()?;
        if let Form::List(_) = self.form_of(left) {
            if self.at_body_start() {
                return Ok(left);
            }
            let right = self.value(wanted)?;
            return Ok(self.binary(Op::ListConcat, left, right, self.world.type_of(left)));
        }
        let left = self.pasted_string(left, position)?;
        let right =
            if self.at_body_start() { self.world.values.string("") } else { self.value_with(None, Bare::IsString)? };
        let right = self.pasted_string(right, position)?;
        Ok(self.binary(Op::StrConcat, left, right, Type::STRING))
    }

    fn pasted_string(&mut self, value: Id, position: Position) -> Outcome<Id> {
        match self.world.type_of(value) {
            Type::NONE => self.world.fail(position, "'?' cannot be pasted"),
            Type::STRING => Ok(value),
            _ => Ok(self.unary(Op::Cast, value, Type::STRING)),
        }
    }
}
