//! Bang operators: their syntax, and the types of their operands and results.

use super::Parser;
use super::lex::{Keyword, Token};
use crate::eval::define::Outcome;
use crate::eval::op::Op;
use crate::eval::types::{Form, Type};
use crate::eval::value::{Id, Items};
use crate::source::Position;

#[derive(Clone, Copy)]
struct Operand {
    /// Where an error about it points.
    position: Position,
    value: Id,
}

impl Parser<'_> {
    pub(super) fn operator(&mut self, op: Op, wanted: Option<Type>) -> Outcome<Id> {
        let start = self.here();
        self.advance()?;
        let value = match op {
            Op::IsA | Op::Exists | Op::Instances => self.query(op),
            Op::Foreach | Op::Filter => self.mapping(op, wanted, start),
            Op::Foldl => self.foldl(),
            Op::Cond => self.cond(wanted),
            Op::Range => self.range(),
            Op::Substr | Op::Find => self.string_search(op, wanted),
            _ if op.operands() == 1 => self.one_operand(op),
            _ if op.operands() == 2 => self.two_operands(op, wanted, start),
            _ => self.three_operands(op, wanted),
        }?;
        self.world.checkpoint().map(|()| value)
    }

    /// The punctuation `before`, then a value.
    fn operand(&mut self, before: u8, wanted: Option<Type>) -> Outcome<Operand> {
        self.expect(before)?;
        Ok(Operand { position: self.here(), value: self.value(wanted)? })
    }

    /// A value as an operand whose errors point at the current token.
    fn operand_here(&self, value: Id) -> Operand {
        Operand { position: self.here(), value }
    }

    fn operator_type(&mut self) -> Outcome<Type> {
        self.expect(b'<')?;
        if self.token == Token::Keyword(Keyword::Code) {
            return self.fail("an operator takes 'string' as its type, not 'code'");
        }
        let ty = self.ty()?;
        self.expect(b'>').map(|()| ty)
    }

    fn require_type(&mut self, Operand { position, value }: Operand, allowed: &[Type]) -> Outcome {
        if allowed.contains(&self.world.type_of(value)) {
            return Ok(());
        }
        let names: Vec<&str> = allowed.iter().map(|&ty| self.world.types.name(ty)).collect();
        self.wrong(position, &names.join(" or "), value)
    }

    fn element_of(&mut self, list: Id) -> Outcome<Type> {
        if let Form::List(element) = self.form_of(list) { Ok(element) } else { self.wrong(self.here(), "a list", list) }
    }

    fn one_operand(&mut self, op: Op) -> Outcome<Id> {
        let mut ty = match op {
            Op::Cast => self.operator_type()?,
            Op::GetDagOp if self.at(b'<') => self.operator_type()?,
            Op::GetDagOp => Type::ANY_RECORD,
            Op::Repr | Op::ToLower | Op::ToUpper | Op::GetDagOpName => Type::STRING,
            _ => Type::INT,
        };
        if op == Op::GetDagOp && self.world.types.form(ty) != Form::Record {
            return self.fail("the type of !getdagop must be a class");
        }
        let operand = self.operand(b'(', None)?.value;
        match op {
            Op::Size | Op::Empty if !matches!(self.form_of(operand), Form::List(_) | Form::String | Form::Dag) => {
                return self.wrong(self.here(), "a list, string or dag", operand);
            }
            Op::Head | Op::Tail | Op::ListFlatten => {
                let declared = self.element_of(operand)?;
                let element = match self.world.values.as_list(operand) {
                    Some([] | [Id::UNSET, ..]) => return self.wrong(self.here(), "a list with a first value", operand),
                    Some(&[first, ..]) => self.world.type_of(first),
                    None => declared,
                };
                let is_flattened = op == Op::ListFlatten && self.world.types.element(element).is_some();
                ty = if op == Op::Head || is_flattened { element } else { self.world.types.list(element) };
            }
            _ => {}
        }
        self.expect(b')').map(|()| self.unary(op, operand, ty))
    }

    fn query(&mut self, op: Op) -> Outcome<Id> {
        let queried = self.operator_type()?;
        let operand = if op == Op::Instances {
            self.expect(b'(')?;
            let position = self.here();
            let value = if self.at(b')') { self.world.values.string(".*") } else { self.value(None)? };
            Operand { position, value }
        } else {
            self.operand(b'(', None)?
        };
        if op != Op::IsA {
            self.require_type(operand, &[Type::STRING])?;
        }
        self.expect(b')').map(|()| self.world.query(op, operand.value, queried, self.current, false))
    }

    fn two_operands(&mut self, op: Op, wanted: Option<Type>, start: Position) -> Outcome<Id> {
        let (result, mut expected) = match op {
            _ if op.is_arithmetic() => (Some(Type::INT), Some(Type::INT)),
            Op::Con | Op::SetDagOp | Op::SetDagOpName => (Some(Type::DAG), Some(Type::DAG)),
            Op::GetDagArg => (Some(self.operator_type()?), Some(Type::DAG)),
            Op::GetDagName => (Some(Type::STRING), Some(Type::DAG)),
            Op::StrConcat => (Some(Type::STRING), Some(Type::STRING)),
            Op::Interleave => (Some(Type::STRING), None),
            Op::Match => (Some(Type::BIT), Some(Type::STRING)),
            Op::ListConcat | Op::ListRemove => (None, wanted),
            Op::ListSplat => (None, None),
            _ => (Some(Type::BIT), None),
        };
        if let Some(result) = result {
            self.require_convertible(result, wanted, start)?;
        }
        let mut operands = Items::new();
        while operands.is_empty() || self.at(b',') {
            let written @ Operand { value: operand, .. } =
                self.operand(if operands.is_empty() { b'(' } else { b',' }, expected)?;
            let ty = self.world.type_of(operand);
            let common = match expected {
                _ if operand == Id::UNSET => return self.world.fail(start, format!("!{} cannot take '?'", op.name())),
                Some(expected) => match self.world.common_type(expected, ty) {
                    Some(common) => common,
                    None => return self.require_type(written, &[expected]).map(|()| operand),
                },
                None => self.check_free_operand(op, operands.len(), written).map(|()| ty)?,
            };
            if op == Op::ListSplat && operands.is_empty() {
                let list = self.world.types.list(ty);
                self.require_convertible(list, wanted, start)?;
            }
            operands.push(operand);
            expected = match op {
                _ if op.is_arithmetic() => expected,
                Op::ListSplat | Op::Interleave | Op::GetDagArg => None,
                Op::SetDagOp => Some(Type::ANY_RECORD),
                Op::SetDagOpName => Some(Type::STRING),
                Op::GetDagName => Some(Type::INT),
                _ => Some(common),
            };
        }
        self.expect(b')')?;
        if operands.len() < 2 || operands.len() > 2 && !op.is_variadic() {
            return self.world.fail(start, format!("!{} takes two operands", op.name()));
        }
        let ty = result.or(expected).unwrap_or_else(|| self.world.types.list(self.world.type_of(operands[0])));
        Ok(operands.into_iter().rev().reduce(|right, left| self.binary(op, left, right, ty)).unwrap_or(Id::UNSET))
    }

    /// Checks an operand whose type neither the operator nor an earlier operand has fixed.
    fn check_free_operand(&mut self, op: Op, index: usize, Operand { position, value: operand }: Operand) -> Outcome {
        let is_ordered = |form| matches!(form, Form::Bit | Form::Bits(_) | Form::Int | Form::String);
        let form = self.form_of(operand);
        let (is_valid, wanted) = match (op, index) {
            (Op::ListConcat | Op::ListRemove, _) => (matches!(form, Form::List(_)), "a list"),
            (Op::ListSplat, _) => (index != 1 || form == Form::Int, "an int"),
            (Op::Interleave, 0) => {
                let is_valid = matches!(form, Form::List(element) if is_ordered(self.world.types.form(element)));
                (is_valid, "a list of strings or numbers")
            }
            (Op::Interleave, _) => (form == Form::String, "a string"),
            (Op::Eq | Op::Ne, _) => (is_ordered(form) || form == Form::Record, "a number, string or record"),
            _ => (is_ordered(form), "a number or string"),
        };
        if is_valid { Ok(()) } else { self.wrong(position, wanted, operand) }
    }

    fn three_operands(&mut self, op: Op, wanted: Option<Type>) -> Outcome<Id> {
        let wanted = wanted.filter(|_| matches!(op, Op::If | Op::Subst));
        let first = self.operand(b'(', None)?;
        let second = self.operand(b',', wanted)?;
        let third = self.operand(b',', wanted)?;
        self.expect(b')')?;
        let ty = match op {
            Op::If => self.common_type(&[second.value, third.value])?,
            Op::Subst => third.value.if_set().map(|subject| self.world.type_of(subject)),
            Op::Dag => {
                if !matches!(self.form_of(second.value), Form::List(_))
                    && (second.value != Id::UNSET || third.value == Id::UNSET)
                {
                    return self.wrong(second.position, "a list of arguments", second.value);
                }
                let names = self.world.types.list(Type::STRING);
                self.require_type(third, &[names, Type::NONE])?;
                Some(Type::DAG)
            }
            _ => {
                self.require_type(second, &[Type::INT, Type::STRING])?;
                if op == Op::SetDagName {
                    self.require_type(third, &[Type::STRING, Type::NONE])?;
                }
                Some(Type::DAG)
            }
        };
        let Some(ty) = ty else { return self.fail(format!("the type of this !{} is unknown", op.name())) };
        Ok(self.world.apply(op, [first.value, second.value, third.value], ty, self.current))
    }

    /// `!substr(string, start, length?)` or `!find(string, target, start?)`.
    fn string_search(&mut self, op: Op, wanted: Option<Type>) -> Outcome<Id> {
        let (ty, second_type, default) =
            if op == Op::Substr { (Type::STRING, Type::INT, i64::MAX) } else { (Type::INT, Type::STRING, 0) };
        let string = self.operand(b'(', None)?.value;
        let second = self.operand(b',', None)?;
        let third = if self.at(b',') {
            self.operand(b',', None)?
        } else {
            Operand { position: self.here(), value: self.world.values.int(default) }
        };
        self.expect(b')')?;
        self.require_convertible(ty, wanted, third.position)?;
        self.require_type(self.operand_here(string), &[Type::STRING, Type::NONE])?;
        self.require_type(second, &[second_type, Type::NONE])?;
        self.require_type(self.operand_here(third.value), &[Type::INT, Type::NONE])?;
        Ok(self.world.apply(op, [string, second.value, third.value], ty, self.current))
    }

    /// `!range(list)`, or `!range(start?, end, step?)`.
    fn range(&mut self) -> Outcome<Id> {
        let first = self.operand(b'(', None)?;
        let mut operands = [self.world.values.int(0), first.value, self.world.values.int(1)];
        if let Form::List(_) = self.form_of(first.value) {
            if self.at(b',') {
                let position = self.operand(b',', None)?.position;
                return self.world.fail(position, "!range of a list takes no other operand");
            }
            operands[1] = self.unary(Op::Size, first.value, Type::INT);
        } else {
            self.require_type(first, &[Type::INT])?;
            for index in 1..3 {
                if self.at(b',') {
                    let next = self.operand(b',', None)?;
                    self.require_type(next, &[Type::INT])?;
                    (operands[0], operands[index]) = (first.value, next.value);
                }
            }
        }
        let ty = self.world.types.list(Type::INT);
        self.expect(b')').map(|()| self.world.apply(Op::Range, operands, ty, self.current))
    }

    fn cond(&mut self, wanted: Option<Type>) -> Outcome<Id> {
        self.expect(b'(')?;
        let (mut cases, mut results) = (Vec::new(), Vec::new());
        while !self.at(b')') {
            let condition = self.value(None)?;
            let result = self.operand(b':', wanted)?.value;
            cases.extend([condition, result]);
            results.push(result);
            if !self.eat(b',')? {
                break;
            }
        }
        self.expect(b')')?;
        let Some(ty) = self.common_type(&results)? else { return self.fail("!cond needs a value that is not '?'") };
        Ok(self.world.cond(&cases, ty, self.current))
    }

    /// The punctuation `before`, then the name of a variable that an operator binds.
    fn binder(&mut self, before: u8) -> Outcome<Id> {
        self.expect(before)?;
        let name = self.peek_name("a variable name")?;
        if self.is_field(name) || self.bound.iter().any(|bound| bound.0 == name) {
            return self.fail(format!("'{}' is already defined", self.text(name)));
        }
        self.advance().map(|()| name)
    }

    /// A value in which some more variables are visible.
    fn bound_value(&mut self, variables: &[(Id, Type)], wanted: Option<Type>) -> Outcome<Id> {
        let outer = self.bound.len();
        self.bound.extend(variables.iter().map(|&(name, ty)| (name, self.world.values.variable(name, ty))));
        let body = self.value(wanted);
        self.bound.truncate(outer);
        body
    }

    /// `!foreach(name, list or dag, body)` or `!filter(name, list, body)`.
    fn mapping(&mut self, op: Op, wanted: Option<Type>, start: Position) -> Outcome<Id> {
        let name = self.binder(b'(')?;
        let source = self.operand(b',', None)?.value;
        self.expect(b',')?;
        let over_dag = op == Op::Foreach && self.world.type_of(source) == Type::DAG;
        let element = if over_dag { Type::DAG } else { self.element_of(source)? };
        let wanted_body = match wanted.map(|ty| self.world.types.form(ty)) {
            Some(Form::List(wanted)) if !over_dag => Some(if op == Op::Foreach { wanted } else { Type::INT }),
            _ => self.require_convertible(self.world.type_of(source), wanted, start).map(|()| None)?,
        };
        let body = self.bound_value(&[(name, element)], wanted_body)?;
        self.expect(b')')?;
        let ty = match self.world.type_of(body) {
            _ if over_dag || op == Op::Filter => self.world.type_of(source),
            Type::NONE => return self.fail("the body of !foreach cannot be '?'"),
            ty => self.world.types.list(ty),
        };
        Ok(self.world.apply(op, [name, source, body], ty, self.current))
    }

    /// `!foldl(start, list, accumulator, element, body)`.
    fn foldl(&mut self) -> Outcome<Id> {
        let start = self.operand(b'(', None)?.value;
        if start == Id::UNSET {
            return self.fail("!foldl cannot start from '?'");
        }
        let ty = self.world.type_of(start);
        let list = self.operand(b',', None)?.value;
        let element_type = self.element_of(list)?;
        let (accumulator, element) = (self.binder(b',')?, self.binder(b',')?);
        self.expect(b',')?;
        let body = self.bound_value(&[(accumulator, ty), (element, element_type)], None)?;
        self.require_type(self.operand_here(body), &[ty])?;
        self.expect(b')').map(|()| self.world.foldl([start, list, accumulator, element, body], ty, self.current))
    }
}
