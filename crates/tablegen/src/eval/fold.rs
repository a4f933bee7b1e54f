//! Folds operations on numbers, strings and records. An operation whose operands are not ready is kept as a value.

use std::cmp::Ordering;

use super::World;
use super::op::Op;
use super::record::RecordId;
use super::types::{Form, Type};
use super::value::{Id, Kind};
use crate::error::Severity;
use crate::limits;

impl World {
    /// The result of an operation, or the operation itself if it cannot be done yet.
    pub fn apply(&mut self, op: Op, operands: [Id; 3], ty: Type, current: Option<RecordId>) -> Id {
        self.fold(op, operands, ty, current).unwrap_or_else(|| self.values.operation(op, operands, ty))
    }

    fn fold(&mut self, op: Op, operands: [Id; 3], ty: Type, current: Option<RecordId>) -> Option<Id> {
        let [first, second, third] = operands;
        match op {
            Op::Cast => self.explicit_cast(first, ty, current, false),
            Op::If => Some(if self.values.to_int(first)? != 0 { second } else { third }),
            Op::Not => Some(self.truth(self.values.to_int(first)? == 0)),
            Op::Initialized => self.values[first].concrete.then(|| self.truth(first != Id::UNSET)),
            Op::LogTwo => Some(match self.values.to_int(first)?.checked_ilog2() {
                Some(log) => self.values.int(log.into()),
                None => self.halt(current, "!logtwo needs a positive operand"),
            }),
            _ if op.is_arithmetic() => {
                Some(match arithmetic(op, self.values.to_int(first)?, self.values.to_int(second)?) {
                    Ok(result) => self.values.int(result),
                    Err(message) => self.halt(current, message),
                })
            }
            Op::Eq | Op::Ne => Some(Id::bit(self.equal(first, second)? == (op == Op::Eq))),
            Op::Lt => Some(Id::bit(self.compare(first, second)?.is_lt())),
            Op::Le => Some(Id::bit(self.compare(first, second)?.is_le())),
            Op::Gt => Some(Id::bit(self.compare(first, second)?.is_gt())),
            Op::Ge => Some(Id::bit(self.compare(first, second)?.is_ge())),
            Op::Repr => self.values[first].concrete.then(|| self.repr(first)),
            Op::ToLower => Some(self.values.string(&self.values.as_text(first)?.to_ascii_lowercase())),
            Op::ToUpper => Some(self.values.string(&self.values.as_text(first)?.to_ascii_uppercase())),
            Op::StrConcat => (self.values.is_text(first) && self.values.is_text(second))
                .then(|| self.values.join_text(&[first, second])),
            Op::Interleave => self.interleave(first, second),
            Op::Subst => self.substitute(operands, ty, current),
            Op::Substr => self.substring(first, self.values.as_int(second)?, self.values.as_int(third)?, current),
            Op::Find => self.find(first, second, self.values.as_int(third)?, current),
            Op::Match => {
                self.values.as_text(first)?;
                self.compile_regex(second, current)?;
                Some(Id::bit(self.regexes[&second].is_match(self.values.text(first))))
            }
            _ => self.fold_collection(op, operands, ty, current),
        }
    }

    /// The `int` 1 or 0.
    pub(super) fn truth(&mut self, holds: bool) -> Id {
        self.values.int(holds.into())
    }

    fn compare(&self, first: Id, second: Id) -> Option<Ordering> {
        match self.values.to_int(first) {
            Some(first) => Some(first.cmp(&self.values.to_int(second)?)),
            None => Some(self.values.as_text(first)?.cmp(self.values.as_text(second)?)),
        }
    }

    pub(super) fn equal(&self, first: Id, second: Id) -> Option<bool> {
        match (self.values[first].kind, self.values[second].kind) {
            (Kind::Def, Kind::Def) | (Kind::String, Kind::String) => Some(first == second),
            _ => self.compare(first, second).map(Ordering::is_eq),
        }
    }

    fn repr(&mut self, value: Id) -> Id {
        let text = match self.values.as_record(value) {
            Some(record) => self.show_record(record),
            None => self.show(value),
        };
        self.values.string(&text)
    }

    fn interleave(&mut self, list: Id, separator: Id) -> Option<Id> {
        let items = self.values.as_list(list)?;
        let separator = self.values.as_text(separator)?;
        let of_strings = self.types.element(self.type_of(list)) == Some(Type::STRING);
        let mut text = String::new();
        for (index, &item) in items.iter().enumerate() {
            if text.len() > limits::STRING_BYTES {
                break;
            }
            text.push_str(if index == 0 { "" } else { separator });
            if of_strings {
                text.push_str(self.values.as_text(item)?);
            } else {
                text.push_str(itoa::Buffer::new().format(self.values.to_int(item)?));
            }
        }
        // As in LLVM, the first element has no say in whether the result is code.
        let is_code = items.iter().skip(1).any(|&item| self.values[item].kind == Kind::Code);
        Some(self.values.text_value(if is_code { Kind::Code } else { Kind::String }, &text))
    }

    fn substitute(&mut self, operands: [Id; 3], ty: Type, current: Option<RecordId>) -> Option<Id> {
        let [target, replacement, subject] = operands;
        match operands.map(|operand| self.values[operand].kind) {
            [Kind::Def, Kind::Def, Kind::Def] => Some(if subject == target { replacement } else { subject }),
            [Kind::Variable, Kind::Variable, Kind::Variable] => {
                let [target, replacement, subject] = operands.map(|operand| self.values[operand].subject());
                Some(self.values.variable(if subject == target { replacement } else { subject }, ty))
            }
            _ => {
                let (target, replacement) = (self.values.as_text(target)?, self.values.as_text(replacement)?);
                let subject = self.values.as_text(subject)?;
                if target.is_empty() {
                    return Some(self.halt(current, "!subst cannot replace the empty string"));
                }
                let most = limits::STRING_BYTES / replacement.len().max(1) + 1;
                Some(self.values.string(&subject.replacen(target, replacement, most)))
            }
        }
    }

    /// Checks a byte offset into a string, and brings it into range after an error.
    fn start_in(&mut self, op: Op, string: Id, start: i64, current: Option<RecordId>) -> Option<usize> {
        let size = self.values.as_text(string)?.len();
        let valid = usize::try_from(start).ok().filter(|&start| start <= size);
        if valid.is_none() {
            let message = format!("!{} cannot start at {start}: the range is 0...{size}", op.name());
            self.report_in(Severity::Error, current, message);
        }
        Some(valid.unwrap_or(size))
    }

    fn substring(&mut self, string: Id, start: i64, length: i64, current: Option<RecordId>) -> Option<Id> {
        let start = self.start_in(Op::Substr, string, start, current)?;
        if length < 0 {
            self.report_in(Severity::Error, current, "the length in !substr is negative");
        }
        let rest = &self.values.text(string).as_bytes()[start..];
        let text = String::from_utf8_lossy(&rest[..rest.len().min(length as usize)]).into_owned();
        Some(self.values.text_value(self.values[string].kind, &text))
    }

    fn find(&mut self, string: Id, target: Id, start: i64, current: Option<RecordId>) -> Option<Id> {
        self.values.as_text(target)?;
        let start = self.start_in(Op::Find, string, start, current)?;
        let rest = &self.values.text(string).as_bytes()[start..];
        let found = memchr::memmem::find(rest, self.values.text(target).as_bytes());
        Some(self.values.int(found.map_or(-1, |offset| (start + offset) as i64)))
    }

    /// Puts the regular expression in `self.regexes`, if the pattern is known and valid.
    fn compile_regex(&mut self, pattern: Id, current: Option<RecordId>) -> Option<()> {
        let text = self.values.as_text(pattern)?;
        if !self.regexes.contains_key(&pattern) {
            let Some(regex) = crate::posix::Pattern::new(text) else {
                self.halt_unlocated(current, format!("invalid regex '{text}'"));
                return None;
            };
            self.regexes.insert(pattern, regex);
        }
        Some(())
    }

    /// An anonymous name as the plain string that it will be. Other values are unchanged.
    pub fn settled_name(&mut self, name: Id) -> Id {
        let node = &self.values[name];
        if node.kind == Kind::AnonymousName { self.values.anonymous_string(node.int() as u32) } else { name }
    }

    /// The def that a string names. A record may name itself, but only once it has all of its superclasses.
    fn named_def(&mut self, name: Id, current: Option<RecordId>, is_final: bool) -> Option<RecordId> {
        let found = match self.values[name].kind {
            Kind::String => self.values.def_of(name),
            _ => self.def_named(self.values.text(name)),
        };
        found.or_else(|| current.filter(|&record| is_final && self.settled_name(self.records[record].name) == name))
    }

    pub(super) fn explicit_cast(
        &mut self,
        value: Id,
        to: Type,
        current: Option<RecordId>,
        is_final: bool,
    ) -> Option<Id> {
        match (self.types.form(to), self.values[value].kind) {
            (Form::String, Kind::Def) => {
                let name = self.records[self.values[value].record()].name;
                Some(if self.values[name].kind == Kind::String {
                    name
                } else {
                    self.values.string(&self.show_unquoted(name))
                })
            }
            (Form::String, Kind::Int | Kind::Bit | Kind::Bits) => {
                Some(self.values.string(itoa::Buffer::new().format(self.values.to_int(value)?)))
            }
            (Form::Record, Kind::String | Kind::Code) => {
                let problem = match self.named_def(value, current, is_final) {
                    None if is_final => format!("there is no record '{}'", self.values.text(value)),
                    None => return None,
                    Some(record) => {
                        let reference = self.reference_to(record);
                        if self.is_a(self.type_of(reference), to) {
                            return Some(reference);
                        }
                        format!("cannot cast {} to '{}'", self.describe(reference), self.types.name(to))
                    }
                };
                Some(if current.is_some() { self.halt(current, problem) } else { self.halt_unlocated(None, problem) })
            }
            _ => self.convert(value, to),
        }
    }

    /// `!isa`, `!exists` or `!instances`.
    pub fn query(&mut self, op: Op, operand: Id, queried: Type, current: Option<RecordId>, is_final: bool) -> Id {
        let answer = match op {
            Op::IsA => self.is_of_type(operand, queried).map(|holds| self.truth(holds)),
            _ if self.values.as_text(operand).is_none() => None,
            Op::Exists => match self.named_def(operand, current, is_final) {
                Some(record) => {
                    let ty = self.type_of_record(record);
                    let holds = self.is_a(ty, queried);
                    Some(self.truth(holds))
                }
                None => is_final.then(|| self.truth(false)),
            },
            _ if current.is_some() && !is_final => None,
            _ => self.instances_matching(operand, queried, current),
        };
        answer.unwrap_or_else(|| {
            let ty = if op == Op::Instances { self.types.list(queried) } else { Type::INT };
            self.values.query(op, operand, queried, ty)
        })
    }

    fn is_of_type(&mut self, value: Id, queried: Type) -> Option<bool> {
        let node = self.values[value.if_set()?];
        if self.is_convertible(node.ty, queried) {
            return Some(true);
        }
        let is_decided = self.types.form(queried) != Form::Record
            || node.kind == Kind::Def
            || node.concrete && !self.is_convertible(queried, node.ty);
        is_decided.then_some(false)
    }

    fn instances_matching(&mut self, pattern: Id, ty: Type, current: Option<RecordId>) -> Option<Id> {
        self.compile_regex(pattern, current)?;
        let defs = self.derived(*self.types.classes(ty).first()?);
        let pattern = &self.regexes[&pattern];
        let defs = self.in_natural_order(defs.filter(|&def| pattern.is_match(self.name_of(def))));
        let items: Vec<Id> = defs.into_iter().map(|def| self.reference_to(def)).collect();
        Some(self.list(&items, ty))
    }

    /// `value.name`. `ty` is the type that the field was last known to have.
    pub fn field(&mut self, value: Id, name: Id, ty: Type, current: Option<RecordId>) -> Id {
        if let Some(record) = self.values.as_record(value) {
            if Some(record) == current {
                let message = format!("a record cannot read its field '{}' through itself", self.values.text(name));
                return self.halt(current, message);
            }
            match self.records[record].value(name) {
                Some(field) if field.is_finished() || self.values[field].concrete => return field,
                _ => {}
            }
        }
        let ty = self.field_type(value, name).unwrap_or(ty);
        self.values.field_of(value, name, ty)
    }

    /// `!cond`, from pairs of condition and value.
    pub fn cond(&mut self, cases: &[Id], ty: Type, current: Option<RecordId>) -> Id {
        for case in cases.chunks(2) {
            match self.values.to_int(case[0]) {
                Some(0) => {}
                Some(_) => return self.convert(case[1], ty).or_else(|| self.cast(case[1], ty)).unwrap_or(case[1]),
                None => return self.values.sequence(Kind::Cond, ty, cases, 0),
            }
        }
        let cond = self.values.sequence(Kind::Cond, ty, cases, 0);
        self.halt(current, format!("no condition is true in {}", self.show(cond)))
    }
}

fn arithmetic(op: Op, left: i64, right: i64) -> Result<i64, &'static str> {
    Ok(match op {
        Op::Add => left.wrapping_add(right),
        Op::Sub => left.wrapping_sub(right),
        Op::Mul => left.wrapping_mul(right),
        Op::Div if right == 0 => return Err("division by zero"),
        Op::Div => left.checked_div(right).ok_or("the quotient does not fit in 64 bits")?,
        Op::And => left & right,
        Op::Or => left | right,
        Op::Xor => left ^ right,
        _ if !(0..64).contains(&right) => return Err("a shift count must be in 0...63"),
        Op::Shl => left << right,
        Op::Sra => left >> right,
        _ => (left as u64 >> right) as i64,
    })
}
