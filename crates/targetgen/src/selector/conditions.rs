//! Flattens a source tree into tests. Each is a Rust expression and the values that it must have.

use warpsmith_tablegen::{Error, Record};

use super::source::Node;
use crate::ir_tables::{type_path, variant_of};

const ROOT: &str = "v";

#[derive(Clone)]
pub struct Test {
    pub subject: String,
    pub arms: Vec<String>,
    /// For a matcher: the variable that gets its operand.
    pub binding: Option<String>,
}

impl Test {
    pub fn condition(subject: String) -> Test {
        Test { subject, arms: vec!["true".to_owned()], binding: None }
    }
}

pub struct Tests<'a> {
    pattern: Record<'a>,
    /// A value's operation is tested before anything about its operands.
    pub list: Vec<Test>,
    /// The dearer tests, which go last.
    late: Vec<Test>,
    pub operations: usize,
    /// The expression for each name.
    pub operands: Vec<(&'a str, String)>,
    pub root_types: Vec<Record<'a>>,
    has_variable_operands: bool,
    pinned: Option<String>,
    mode_source: Option<String>,
}

impl<'a> Tests<'a> {
    pub fn of(pattern: Record<'a>, root: &Node<'a>) -> Result<Tests<'a>, Error> {
        let mut tests = Tests {
            pattern,
            list: Vec::new(),
            late: Vec::new(),
            operations: 0,
            operands: Vec::new(),
            root_types: root.types.clone(),
            has_variable_operands: root.has_variable_operands,
            pinned: None,
            mode_source: None,
        };
        tests.visit(root, ROOT, ROOT, "root")?;
        tests.list.append(&mut tests.late);
        Ok(tests)
    }

    /// The call that chooses rule `index`, whose operands are `names`.
    pub fn action(&self, index: usize, names: &[&str]) -> String {
        if self.has_variable_operands {
            return format!("cx.choose_with_all_operands({index}, v)");
        }
        let find = |name: &&str| self.operands.iter().find(|(each, _)| each == name).map(|(_, operand)| &**operand);
        let operands = names.iter().filter_map(find).collect::<Vec<_>>().join(", ");
        let place = self.pinned.as_deref().unwrap_or(ROOT);
        format!("cx.choose({index}, v, {place}, {}, &[{operands}])", self.mode_source.as_deref().unwrap_or(place))
    }

    fn require(&mut self, subject: String, arms: Vec<String>) -> Result<(), Error> {
        match self.list.iter_mut().find(|test| test.subject == subject) {
            Some(test) => {
                test.arms.retain(|arm| arms.contains(arm));
                if test.arms.is_empty() {
                    return Err(Error::at(self.pattern, format!("this pattern is dead: nothing suits {subject}")));
                }
            }
            None => self.list.push(Test { subject, arms, binding: None }),
        }
        Ok(())
    }

    /// `value` is the node's expression, `typed_like` that of the first value which must have its type, and `label`
    /// a name for its position.
    fn visit(&mut self, node: &Node<'a>, value: &str, typed_like: &str, label: &str) -> Result<(), Error> {
        if let Some(op) = node.op {
            self.operations += 1;
            if value != ROOT {
                self.require(format!("cx.op({value})"), vec![format!("Op::{}", op.string("Variant")?)])?;
                if !node.is_free {
                    self.late.push(Test::condition(format!("cx.can_fold({value}, v)")));
                }
            }
            if op.bit("IsPinned")? && self.pinned.replace(value.to_owned()).is_some() {
                return Err(Error::at(self.pattern, "a pattern can match only one pinned operation"));
            }
            if op.bit("IsVariadic")? && !node.has_variable_operands {
                self.require(format!("cx.operand_count({value})"), vec![node.operands.len().to_string()])?;
            }
        }
        self.visit_filters(node, value, typed_like)?;

        let mut operand = format!("Operand::Value({value})");
        if let Some(matcher) = node.matcher {
            operand = format!("_{label}_{matcher}");
            let subject = format!("matchers::{matcher}(cx, {value})");
            self.late.push(Test { binding: Some(operand.clone()), ..Test::condition(subject) });
        }
        match node.name {
            Some("mode") => self.mode_source = Some(value.to_owned()),
            Some(name) if let Some((_, first)) = self.operands.iter().find(|(each, _)| *each == name) => {
                self.late.push(Test::condition(format!("{first} == {operand}")));
            }
            Some(name) => self.operands.push((name, operand)),
            None => {}
        }

        let rules = node.op.map_or(Ok(Vec::new()), |op| op.defs("Operands"))?;
        let is_variadic = node.op.map_or(Ok(false), |op| op.bit("IsVariadic"))?;
        let accessor = if is_variadic || rules.len() > 3 { "pooled_operand" } else { "operand" };
        let nth = |index: usize| format!("cx.{accessor}({value}, {index})");
        for (index, child) in node.operands.iter().enumerate() {
            let child_typed_like = match rules.get(index).map(|rule| rule.name()) {
                Some("LikeResult") => typed_like.to_owned(),
                Some("LikeFirst") => nth(0),
                _ => nth(index),
            };
            self.visit(child, &nth(index), &child_typed_like, &format!("{label}_{index}"))?;
        }
        Ok(())
    }

    fn visit_filters(&mut self, node: &Node<'a>, value: &str, typed_like: &str) -> Result<(), Error> {
        let mut type_subject = format!("cx.ty({typed_like})");
        if node.result_count > 0 {
            self.require(format!("cx.result_count({value})"), vec![node.result_count.to_string()])?;
            type_subject = format!("cx.first_result_type({value})");
        }
        if !node.types.is_empty() {
            let arms = node.types.iter().map(|&ty| type_path(ty));
            self.require(type_subject, arms.collect::<Result<_, Error>>()?)?;
        }
        if node.is_constant {
            self.require(format!("cx.op({value})"), vec!["Op::Const".to_owned()])?;
        }
        if let Some(constant) = node.constant {
            self.require(format!("cx.signed_bits({value})"), vec![constant.to_string()])?;
        }
        if let Some(held) = node.immediate {
            let kinds = [("ValueType", "Type"), ("Intrinsic", "warpsmith_ir::Intrinsic")];
            let kind = kinds.iter().find(|(class, _)| held.is_a(class)).map_or("SpecialRegister", |(_, kind)| kind);
            let subject = format!("{kind}::ALL[cx.immediate({value})]");
            self.require(subject, vec![format!("{kind}::{}", variant_of(held))])?;
        }
        for mode in &node.modes {
            let field = mode.def("Field")?;
            if !node.op.map_or(Ok(Vec::new()), |op| op.defs("Fields"))?.contains(&field) {
                return Err(Error::at(self.pattern, format!("this operation has no mode `{}`", mode.name())));
            }
            self.require(
                format!("cx.mode({value}).get(Field::{})", field.name()),
                vec![format!("Mode::{}", mode.name())],
            )?;
        }
        Ok(())
    }
}
