//! Values as TableGen text.

use super::{is_too_long, join, with_stack};
use crate::eval::World;
use crate::eval::op::Op;
use crate::eval::value::{Id, Kind};

impl World {
    pub fn show(&self, value: Id) -> String {
        let mut text = String::new();
        self.write_value(&mut text, value);
        text
    }

    pub fn show_unquoted(&self, value: Id) -> String {
        self.values.as_text(value).map_or_else(|| self.show(value), str::to_owned)
    }

    /// A value and its type, for a message.
    pub fn describe(&self, value: Id) -> String {
        match value.if_set() {
            Some(value) => format!("{} of type '{}'", self.show(value), self.types.name(self.type_of(value))),
            None => "'?'".to_owned(),
        }
    }

    pub(super) fn write_unquoted(&self, out: &mut String, value: Id) {
        match self.values.as_text(value) {
            Some(text) => out.push_str(text),
            None => self.write_value(out, value),
        }
    }

    fn write_values(&self, out: &mut String, open: &str, values: impl Iterator<Item = Id>, close: &str) {
        out.push_str(open);
        join(out, ", ", values, |out, value| self.write_value(out, value));
        out.push_str(close);
    }

    #[inline]
    pub(super) fn write_value(&self, out: &mut String, value: Id) {
        let node = &self.values[value];
        match node.kind {
            Kind::Unset => out.push('?'),
            Kind::Bit => out.push(if node.int() == 0 { '0' } else { '1' }),
            Kind::Int if matches!(node.int(), 0..10) => out.push(char::from(b'0' + node.int() as u8)),
            Kind::Def => out.push_str(self.values.text(value)),
            _ if node.is_deep() => with_stack(|| self.write_longer_value(out, value)),
            _ => self.write_longer_value(out, value),
        }
    }

    fn write_longer_value(&self, out: &mut String, value: Id) {
        let node = &self.values[value];
        match node.kind {
            _ if is_too_long(out) => {}
            Kind::Unset | Kind::Bit | Kind::Def => self.write_value(out, value),
            Kind::Int => out.push_str(itoa::Buffer::new().format(node.int())),
            Kind::String => append!(out, "\"", self.values.text(value), "\""),
            Kind::Code => append!(out, "[{", self.values.text(value), "}]"),
            Kind::AnonymousName => append!(out, "anonymous_", itoa::Buffer::new().format(node.int())),
            Kind::Variable => out.push_str(self.values.text(node.subject())),
            Kind::Bits => self.write_bits(out, self.values.items(value)),
            Kind::List => self.write_values(out, "[", self.values.items(value).iter().copied(), "]"),
            Kind::Dag => self.write_dag(out, self.values.items(value)),
            Kind::BitOf => {
                self.write_value(out, node.subject());
                append!(out, "{", itoa::Buffer::new().format(node.bit_index()), "}");
            }
            Kind::FieldOf => {
                self.write_value(out, node.subject());
                append!(out, ".", self.values.text(node.field_name()));
            }
            Kind::Query => {
                append!(out, "!", node.query_op().name(), "<", self.types.name(node.queried_type()));
                self.write_values(out, ">(", [node.subject()].into_iter(), ")");
            }
            Kind::Operation(op) => self.write_operation(out, op, value),
            Kind::Foldl => self.write_call(out, "!foldl", self.values.items(value), 2..4),
            Kind::Cond => self.write_pairs(out, ["!cond", "(", ")"], value),
            Kind::Instance => self.write_pairs(out, [self.types.name(node.ty), "<", ">"], value),
        }
    }

    fn write_bits(&self, out: &mut String, bits: &[Id]) {
        const ZERO: Id = Id::bit(false);
        const ONE: Id = Id::bit(true);
        out.push_str("{ ");
        for &bit in bits.iter().rev() {
            match bit {
                ZERO => out.push_str("0, "),
                ONE => out.push_str("1, "),
                Id::UNSET => out.push_str("?, "),
                _ => {
                    self.write_open_bit(out, bit);
                    out.push_str(", ");
                }
            }
        }
        out.truncate(out.len() - if bits.is_empty() { 0 } else { 2 });
        out.push_str(" }");
    }

    /// Most bits of an encoding are like `src{3}`, and those take a short cut.
    fn write_open_bit(&self, out: &mut String, bit: Id) {
        let node = &self.values[bit];
        if node.kind != Kind::BitOf || node.bit_index() > 9 || self.values[node.subject()].kind != Kind::Variable {
            return self.write_value(out, bit);
        }
        out.push_str(self.values.text(self.values[node.subject()].subject()));
        out.push('{');
        out.push(char::from(b'0' + node.bit_index() as u8));
        out.push('}');
    }

    fn write_pairs(&self, out: &mut String, [name, open, close]: [&str; 3], value: Id) {
        append!(out, name, open);
        join(out, ", ", self.values.items(value).chunks(2), |out, pair| {
            self.write_value(out, pair[0]);
            out.push_str(": ");
            self.write_value(out, pair[1]);
        });
        out.push_str(close);
    }

    fn write_dag(&self, out: &mut String, items: &[Id]) {
        for (index, pair) in items.chunks(2).enumerate() {
            out.push_str(["(", " ", ", "][index.min(2)]);
            self.write_value(out, pair[0]);
            if let Some(name) = pair[1].if_set() {
                append!(out, ":$", self.values.text(name));
            }
        }
        out.push(')');
    }

    /// `binders` are the operands that name variables.
    fn write_call(&self, out: &mut String, name: &str, operands: &[Id], binders: std::ops::Range<usize>) {
        append!(out, name, "(");
        join(out, ", ", operands.iter().enumerate(), |out, (index, &operand)| {
            if binders.contains(&index) { self.write_unquoted(out, operand) } else { self.write_value(out, operand) }
        });
        out.push(')');
    }

    fn write_operation(&self, out: &mut String, op: Op, value: Id) {
        let operands = self.values[value].operands();
        if let Op::Element | Op::Slice | Op::Span = op {
            let (open, close) = if op == Op::Span { ("...", "") } else { ("[", "]") };
            self.write_value(out, operands[0]);
            return self.write_values(out, open, [operands[1]].into_iter(), close);
        }
        append!(out, "!", op.name());
        if let Op::Cast | Op::GetDagArg = op {
            append!(out, "<", self.types.name(self.type_of(value)), ">");
        }
        self.write_call(out, "", &operands[..op.operands()], 0..usize::from(matches!(op, Op::Foreach | Op::Filter)));
    }
}
