//! Reads a pattern's source into trees: one for each form of its fragments, and each order of its commutative parts.

use warpsmith_tablegen::{Dag, Error, Record, Value};

#[derive(Clone, Default)]
pub struct Node<'a> {
    pub op: Option<Record<'a>>,
    pub operands: Vec<Node<'a>>,
    pub has_variable_operands: bool,
    /// The special register, type or intrinsic that the operation holds.
    pub immediate: Option<Record<'a>>,
    pub is_constant: bool,
    pub constant: Option<i64>,
    /// Empty where any type will do.
    pub types: Vec<Record<'a>>,
    pub modes: Vec<Record<'a>>,
    pub result_count: i64,
    pub matcher: Option<&'a str>,
    pub name: Option<&'a str>,
    pub is_free: bool,
}

impl<'a> Node<'a> {
    fn names(&self) -> Vec<&'a str> {
        self.name.into_iter().chain(self.operands.iter().flat_map(Node::names)).collect()
    }

    fn repeats_a_name(&self) -> bool {
        let names = self.names();
        (0..names.len()).any(|index| names[..index].contains(&names[index]))
    }
}

pub fn parse(pattern: Record<'_>) -> Result<Vec<Node<'_>>, Error> {
    let source = pattern.dag("Source")?;
    let nodes = Reader { pattern, tries_every_order: false }.dag(source)?;
    if nodes.iter().any(Node::repeats_a_name) {
        return Reader { pattern, tries_every_order: true }.dag(source);
    }
    Ok(nodes)
}

struct Reader<'a> {
    pattern: Record<'a>,
    /// Two operands that look alike still differ in which of them is used again.
    tries_every_order: bool,
}

/// Every way to take one item from each list.
fn combinations<T: Clone>(lists: Vec<Vec<T>>) -> Vec<Vec<T>> {
    lists.into_iter().fold(vec![Vec::new()], |starts, list| {
        let extend = |start: &Vec<T>| {
            list.iter().map(|item| [&start[..], std::slice::from_ref(item)].concat()).collect::<Vec<_>>()
        };
        starts.iter().flat_map(extend).collect()
    })
}

impl<'a> Reader<'a> {
    fn fail<T>(&self, message: impl std::fmt::Display) -> Result<T, Error> {
        Err(Error::at(self.pattern, message))
    }

    fn argument(&self, (value, name): (Value<'a>, Option<&'a str>)) -> Result<Vec<Node<'a>>, Error> {
        let nodes = match (value.as_dag(), value.as_def(), value.as_int()) {
            (Some(dag), ..) => self.dag(dag)?,
            (_, Some(filter), _) => vec![self.filter(filter)?],
            (.., constant) if constant.is_some() || value.is_unset() => {
                vec![Node { is_constant: constant.is_some(), constant, ..Node::default() }]
            }
            _ => return self.fail(format!("{value} cannot be matched")),
        };
        Ok(nodes.into_iter().map(|node| Node { name: name.or(node.name), ..node }).collect())
    }

    fn filter(&self, filter: Record<'a>) -> Result<Node<'a>, Error> {
        if filter.is_a("ValueType") {
            return Ok(Node { types: vec![filter], ..Node::default() });
        }
        if !filter.is_a("Filter") {
            return self.fail(format!("`{}` is not an operation, a fragment, a type or a filter", filter.name()));
        }
        Ok(Node {
            is_constant: filter.is_a("ConstantLeaf"),
            types: filter.defs("Types")?,
            modes: filter.defs("Modes")?,
            result_count: filter.int("ResultCount")?,
            matcher: Some(filter.string("Matcher")?).filter(|name| !name.is_empty()),
            ..Node::default()
        })
    }

    /// `node`, narrowed by the leaf `filter`.
    fn narrow(&self, mut node: Node<'a>, filter: &Node<'a>) -> Result<Node<'a>, Error> {
        if node.matcher.is_some() && filter.matcher.is_some() {
            return self.fail("a value can have only one matcher");
        }
        if node.types.is_empty() {
            node.types.clone_from(&filter.types);
        } else if !filter.types.is_empty() {
            node.types.retain(|ty| filter.types.contains(ty));
            if node.types.is_empty() {
                return self.fail("this pattern is dead: no type suits one of its values");
            }
        }
        node.is_constant |= filter.is_constant;
        node.modes.extend(&filter.modes);
        node.result_count = node.result_count.max(filter.result_count);
        node.matcher = node.matcher.or(filter.matcher);
        Ok(node)
    }

    fn dag(&self, dag: Dag<'a>) -> Result<Vec<Node<'a>>, Error> {
        let Some(operator) = dag.operator().as_def() else { return self.fail("an operator must be a record") };
        let mut nodes = if operator.is_a("Op") {
            self.operation(operator, dag)?
        } else if operator.is_a("Intrinsic") {
            let calls = self.operation(operator.def("Operation")?, dag)?.into_iter();
            calls.map(|call| Node { immediate: Some(operator), ..call }).collect()
        } else if operator.is_a("PatFrag") {
            self.fragment(operator, dag)?
        } else if let [only] = dag.args().collect::<Vec<_>>()[..] {
            let filter = self.filter(operator)?;
            self.argument(only)?.into_iter().map(|node| self.narrow(node, &filter)).collect::<Result<_, _>>()?
        } else {
            return self.fail(format!("`{}` takes one argument", operator.name()));
        };
        nodes.iter_mut().for_each(|node| node.name = dag.operator_name().or(node.name));
        Ok(nodes)
    }

    fn operation(&self, op: Record<'a>, dag: Dag<'a>) -> Result<Vec<Node<'a>>, Error> {
        let mut arguments: Vec<_> = dag.args().collect();
        let mut node = Node { op: Some(op), ..Node::default() };
        let (fixed, is_variadic) = (op.defs("Operands")?.len(), op.bit("IsVariadic")?);
        match arguments.last().and_then(|(value, _)| value.as_def()) {
            Some(last) if last.name() == "variable_ops" => node.has_variable_operands = true,
            Some(last) if op.int("Immediates")? > 0 && !is_variadic && arguments.len() == fixed + 1 => {
                node.immediate = Some(last)
            }
            _ => {}
        }
        arguments.truncate(arguments.len() - usize::from(node.has_variable_operands || node.immediate.is_some()));
        if arguments.len() != fixed && !node.has_variable_operands && !(is_variadic && arguments.len() > fixed) {
            return self.fail(format!("`{}` takes {fixed} operands", op.name()));
        }
        let operands = arguments.into_iter().map(|argument| self.argument(argument)).collect::<Result<_, _>>()?;
        let mut nodes = Vec::new();
        for mut operands in combinations(operands) {
            nodes.push(Node { operands: operands.clone(), ..node.clone() });
            // The IR keeps constants on the right, so only an inner operation can be on either side.
            let has_constant = operands.iter().any(|operand| operand.is_constant);
            let differ = || self.tries_every_order || operands[0].op != operands[1].op;
            if op.bit("IsCommutative")? && !has_constant && differ() {
                operands.swap(0, 1);
                nodes.push(Node { operands, ..node.clone() });
            }
        }
        Ok(nodes)
    }

    fn fragment(&self, fragment: Record<'a>, dag: Dag<'a>) -> Result<Vec<Node<'a>>, Error> {
        let formals: Vec<_> = fragment.dag("Operands")?.args().map(|(_, name)| name).collect();
        if formals.len() != dag.args().len() {
            return self.fail(format!("`{}` takes {} arguments", fragment.name(), formals.len()));
        }
        let mut nodes = Vec::new();
        for actuals in combinations(dag.args().map(|argument| self.argument(argument)).collect::<Result<_, _>>()?) {
            let bindings: Vec<_> = formals.iter().copied().zip(actuals).collect();
            for form in fragment.list("Forms")? {
                for node in self.argument((form, None))? {
                    nodes.push(self.substitute(node, &bindings, fragment.bit("IsFree")?)?);
                }
            }
        }
        Ok(nodes)
    }

    fn substitute(
        &self,
        mut node: Node<'a>,
        bindings: &[(Option<&str>, Node<'a>)],
        is_free: bool,
    ) -> Result<Node<'a>, Error> {
        if let Some((_, actual)) = bindings.iter().find(|(formal, _)| node.op.is_none() && *formal == node.name) {
            return self.narrow(actual.clone(), &node);
        }
        let operands = std::mem::take(&mut node.operands).into_iter();
        node.operands =
            operands.map(|operand| self.substitute(operand, bindings, is_free)).collect::<Result<_, _>>()?;
        node.is_free |= is_free;
        Ok(node)
    }
}
