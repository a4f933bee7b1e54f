//! Folds operations on lists and dags.

use rustc_hash::FxHashSet;

use super::World;
use super::op::Op;
use super::record::RecordId;
use super::resolve::Resolver;
use super::types::Type;
use super::value::{Id, Items, Kind};
use crate::limits;

impl World {
    pub(super) fn fold_collection(
        &mut self,
        op: Op,
        operands: [Id; 3],
        ty: Type,
        current: Option<RecordId>,
    ) -> Option<Id> {
        let [first, second, third] = operands;
        match op {
            Op::Size => Some(self.values.int(self.size(first)? as i64)),
            Op::Empty => Some(self.truth(self.size(first)? == 0)),
            Op::Head | Op::Tail => Some(match self.values.as_list(first)?.split_first() {
                Some((&head, _)) if op == Op::Head => head,
                Some((_, tail)) => self.list_like(first, tail.to_vec()),
                None => self.halt(current, format!("!{} of an empty list", op.name())),
            }),
            Op::ListConcat => {
                self.values.as_list(first).and(self.values.as_list(second))?;
                Some(self.values.join_lists(&[first, second]))
            }
            Op::ListFlatten => self.flatten(first),
            Op::ListRemove => self.remove(first, second),
            Op::ListSplat => self.splat(first.if_set()?, self.values.as_int(second)?, current),
            Op::Element => self.element(first, second),
            Op::Slice => {
                self.values.as_list(first)?;
                let items = self.values.as_list(second)?.iter().map(|&index| self.element(first, index));
                Some(self.list_like(first, items.collect::<Option<_>>()?))
            }
            Op::Span => {
                let (start, last) = (self.values.as_int(first)?, self.values.as_int(second)?);
                let step = if start <= last { 1 } else { -1 };
                Some(self.range(start, i128::from(last) + i128::from(step), step, current))
            }
            Op::Range => {
                let (start, end) = (self.values.as_int(first)?, self.values.as_int(second)?);
                Some(self.range(start, end.into(), self.values.as_int(third)?, current))
            }
            Op::Foreach if self.values[second].kind == Kind::Dag => {
                Some(self.map_dag(first, second, third, &mut Resolver::new(current)))
            }
            Op::Foreach | Op::Filter => self.map_list(op, operands, ty, current),
            Op::Dag => self.build_dag(first, second, third),
            _ => self.fold_dag(op, operands, ty, current),
        }
    }

    fn size(&self, value: Id) -> Option<usize> {
        let node = &self.values[value];
        match node.kind {
            Kind::List | Kind::String | Kind::Code => Some(node.span().len()),
            Kind::Dag => Some(node.span().len() / 2 - 1),
            _ => None,
        }
    }

    fn list_like(&mut self, model: Id, items: Vec<Id>) -> Id {
        self.values.sequence(Kind::List, self.type_of(model), &items, 0)
    }

    fn element(&self, list: Id, index: Id) -> Option<Id> {
        self.values.as_list(list)?.get(usize::try_from(self.values.as_int(index)?).ok()?).copied()
    }

    fn flatten(&mut self, list: Id) -> Option<Id> {
        let lists = self.values.as_list(list)?;
        let Some(element) = self.types.element(self.types.element(self.type_of(list))?) else { return Some(list) };
        let mut items = Vec::new();
        for &inner in lists {
            if items.len() <= limits::ELEMENTS {
                items.extend(self.values.as_list(inner)?);
            }
        }
        Some(self.list(&items, element))
    }

    fn remove(&mut self, list: Id, unwanted: Id) -> Option<Id> {
        #[derive(PartialEq, Eq, Hash)]
        enum Key<'a> {
            Number(i64),
            Text(&'a str),
            Record(RecordId),
        }
        let values = &self.values;
        let key = |item: Id| {
            let number = values.to_int(item).map(Key::Number);
            number.or(values.as_text(item).map(Key::Text)).or(values.as_record(item).map(Key::Record))
        };
        let mut items = values.as_list(list)?.to_vec();
        let unwanted: FxHashSet<Key> = values.as_list(unwanted)?.iter().filter_map(|&item| key(item)).collect();
        items.retain(|&item| key(item).is_none_or(|key| !unwanted.contains(&key)));
        Some(self.list_like(list, items))
    }

    fn splat(&mut self, value: Id, count: i64, current: Option<RecordId>) -> Option<Id> {
        Some(match usize::try_from(count) {
            Ok(count) if count <= limits::ELEMENTS => self.list(&vec![value; count], self.type_of(value)),
            Ok(_) => self.too_long(current),
            Err(_) => self.halt_unlocated(current, format!("!listsplat count {count} is negative")),
        })
    }

    fn too_long(&mut self, current: Option<RecordId>) -> Id {
        self.halt(current, format!("a list cannot have more than {} elements", limits::ELEMENTS))
    }

    fn range(&mut self, start: i64, end: i128, step: i64, current: Option<RecordId>) -> Id {
        if step == 0 {
            return self.halt(current, "the step of !range is 0");
        }
        let distance = ((end - i128::from(start)) * i128::from(step.signum())).max(0) as u128;
        let count = distance.div_ceil(step.unsigned_abs().into());
        if count > limits::ELEMENTS as u128 {
            return self.too_long(current);
        }
        // Each number is looked up in a table that a long range makes far larger than the cache.
        self.values.spend(4 * count as usize);
        let numbers = (0..count as i64).map(|index| start.wrapping_add(index.wrapping_mul(step)));
        let items: Vec<Id> = numbers.map(|number| self.values.int(number)).collect();
        self.list(&items, Type::INT)
    }

    fn map_list(&mut self, op: Op, [name, list, body]: [Id; 3], ty: Type, current: Option<RecordId>) -> Option<Id> {
        let mut results = Items::with_capacity(self.values.as_list(list)?.len());
        let mut resolver = Resolver::new(current);
        for place in self.values[list].span() {
            self.values.spend(1);
            let item = self.values.item_at(place);
            resolver.bind_element(self, name, item, body);
            let result = self.resolve(body, &mut resolver);
            if op == Op::Foreach {
                results.push(result);
            } else if self.values.to_int(result)? != 0 {
                results.push(item);
            }
        }
        Some(self.list(&results, self.types.element(ty)?))
    }

    /// Maps the operator and the arguments. An argument that is a dag is mapped in the same way.
    fn map_dag(&mut self, name: Id, dag: Id, body: Id, resolver: &mut Resolver) -> Id {
        let mut items = self.values.items(dag).to_vec();
        self.values.spend(items.len());
        if self.must_stop() {
            return dag;
        }
        for (index, item) in items.iter_mut().step_by(2).enumerate() {
            *item = if index > 0 && self.values[*item].kind == Kind::Dag {
                self.map_dag(name, *item, body, resolver)
            } else {
                resolver.bind(self, name, *item);
                self.resolve(body, resolver)
            };
        }
        self.values.dag(&items)
    }

    pub fn foldl(&mut self, parts: [Id; 5], ty: Type, current: Option<RecordId>) -> Id {
        let [mut total, list, accumulator, element, body] = parts;
        if self.values[list].kind != Kind::List {
            return self.values.sequence(Kind::Foldl, ty, &parts, 0);
        }
        let mut resolver = Resolver::new(current);
        let mut places = self.values[list].span();
        self.values.spend(places.len());
        if list.is_finished()
            && let Some((op, piece)) = self.appended_piece(total, accumulator, body)
        {
            // Joining all the pieces at once keeps this common idiom linear: no partial result is ever made.
            let (mut pieces, mut unready) = (vec![total], None);
            resolver.bind(self, accumulator, total);
            for place in places.by_ref() {
                resolver.bind(self, element, self.values.item_at(place));
                let piece = self.resolve(piece, &mut resolver);
                if !self.is_joinable(op, piece) {
                    unready = Some(piece);
                    break;
                }
                pieces.push(piece);
            }
            total = self.join(op, &pieces);
            if let Some(piece) = unready {
                total = self.apply(op, [total, piece, Id::UNSET], self.type_of(body), current);
            }
        }
        for place in places {
            resolver.bind(self, accumulator, total);
            resolver.bind(self, element, self.values.item_at(place));
            total = self.resolve(body, &mut resolver);
        }
        total
    }

    /// If the body of a `!foldl` only appends something to the accumulator: the operator, and that something.
    fn appended_piece(&self, start: Id, accumulator: Id, body: Id) -> Option<(Op, Id)> {
        let Kind::Operation(op @ (Op::StrConcat | Op::ListConcat)) = self.values[body].kind else { return None };
        let [first, piece, _] = self.values[body].operands();
        let is_append = self.values[first].kind == Kind::Variable && self.values[first].subject() == accumulator;
        let is_independent = || !self.mentions_variable(piece, accumulator);
        (is_append && self.is_joinable(op, start) && is_independent()).then_some((op, piece))
    }

    /// `!strconcat` or `!listconcat` of pieces that are all joinable.
    pub(super) fn join(&mut self, op: Op, pieces: &[Id]) -> Id {
        if op == Op::StrConcat { self.values.join_text(pieces) } else { self.values.join_lists(pieces) }
    }

    pub(super) fn is_joinable(&self, op: Op, piece: Id) -> bool {
        if op == Op::StrConcat {
            self.values.is_text(piece)
        } else {
            piece.is_finished() && self.values[piece].kind == Kind::List
        }
    }

    fn build_dag(&mut self, operator: Id, arguments: Id, names: Id) -> Option<Id> {
        let count = self.values.as_list(arguments).or(self.values.as_list(names))?.len();
        let column = |list: Id| match list.if_set() {
            Some(list) => self.values.as_list(list).filter(|items| items.len() == count).map(<[Id]>::to_vec),
            None => Some(vec![Id::UNSET; count]),
        };
        let mut items = vec![operator, Id::UNSET];
        for (argument, name) in column(arguments)?.into_iter().zip(column(names)?) {
            if name != Id::UNSET {
                self.values.as_text(name)?;
            }
            items.extend([argument, name]);
        }
        Some(self.values.dag(&items))
    }

    /// The operations whose first operand is a dag.
    fn fold_dag(&mut self, op: Op, [dag, second, third]: [Id; 3], ty: Type, current: Option<RecordId>) -> Option<Id> {
        let &[operator, operator_name, ..] = self.values.items_if(Kind::Dag, dag)? else { return None };
        match op {
            Op::Con => self.join_dags(dag, second, current),
            Op::GetDagOpName => Some(operator_name),
            Op::GetDagOp if operator == Id::UNSET || self.is_a(self.type_of(operator), ty) => Some(operator),
            Op::GetDagOp => {
                let message = format!("the operator {} is not a '{}'", self.describe(operator), self.types.name(ty));
                Some(self.halt(current, message))
            }
            Op::SetDagOp => {
                self.values.as_record(second)?;
                Some(self.edit_dag(dag, &[(0, second), (1, Id::UNSET)]))
            }
            Op::SetDagOpName => {
                self.values.as_text(second)?;
                Some(self.edit_dag(dag, &[(1, second)]))
            }
            _ => {
                let place = self.argument_place(op, dag, second, current)?;
                let (argument, name) = (self.values.items(dag)[place], self.values.items(dag)[place + 1]);
                Some(match op {
                    Op::GetDagName => name,
                    Op::GetDagArg if self.is_convertible(self.type_of(argument), ty) => argument,
                    Op::GetDagArg => Id::UNSET,
                    Op::SetDagArg => self.edit_dag(dag, &[(place, third)]),
                    _ => self.edit_dag(dag, &[(place + 1, self.values.as_text(third).map_or(Id::UNSET, |_| third))]),
                })
            }
        }
    }

    fn edit_dag(&mut self, dag: Id, edits: &[(usize, Id)]) -> Id {
        let mut items = self.values.items(dag).to_vec();
        for &(place, item) in edits {
            items[place] = item;
        }
        self.values.dag(&items)
    }

    /// Where among a dag's items the argument with this index or name is.
    fn argument_place(&mut self, op: Op, dag: Id, key: Id, current: Option<RecordId>) -> Option<usize> {
        let mut arguments = self.values.items(dag)[2..].chunks(2);
        let index = match self.values.as_int(key) {
            Some(index) => usize::try_from(index).ok().filter(|&index| index < arguments.len()),
            None => {
                let name = self.values.as_text(key)?;
                arguments.position(|pair| self.values.as_text(pair[1]) == Some(name))
            }
        };
        if index.is_none() {
            self.halt(current, format!("!{}: {} has no argument {}", op.name(), self.show(dag), self.show(key)));
        }
        index.map(|index| 2 + 2 * index)
    }

    fn join_dags(&mut self, first: Id, second: Id, current: Option<RecordId>) -> Option<Id> {
        let left = self.values.items(first);
        let right = self.values.items_if(Kind::Dag, second)?;
        if [left[0], right[0]].iter().any(|&operator| !matches!(self.values[operator].kind, Kind::Def | Kind::Unset)) {
            return None;
        }
        if left[0] != right[0] && left[0] != Id::UNSET && right[0] != Id::UNSET {
            let message = format!("!con needs equal operators: {} and {}", self.show(first), self.show(second));
            return Some(self.halt_unlocated(current, message));
        }
        let head = [0, 1].map(|place| left[place].if_set().unwrap_or(right[place]));
        Some(self.values.dag(&[&head, &left[2..], &right[2..]].concat()))
    }
}
