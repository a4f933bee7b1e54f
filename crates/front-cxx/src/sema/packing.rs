//! `#pragma pack`. It holds by the place of a class's definition, whenever that is read.

use warpsmith_base::Symbol;
use warpsmith_preprocess::{TokenKind as T, names as directives};

use super::Sema;
use crate::names;
use crate::syntax::{Expr, Kind, Pos};

impl Sema<'_> {
    /// Notes what each pragma in the program's tokens leaves in force.
    pub(super) fn read_packings(&mut self) {
        let mut saved = Vec::new();
        for pos in (1..self.tokens.len() as u32).map(Pos) {
            let (introducer, word) = (self.tokens[pos.index() - 1], self.tokens[pos.index()]);
            if introducer.kind == T::Pragma && word.symbol() == directives::PACK {
                let limit = self.packing_after(pos, &mut saved);
                self.packings.push((pos, limit));
            }
        }
    }

    /// `saved` has what each `push` found in force, with its label.
    fn packing_after(&mut self, word: Pos, saved: &mut Vec<(Option<Symbol>, Option<u32>)>) -> Option<u32> {
        let operands =
            self.tokens[word.index() + 1..].iter().take_while(|it| !matches!(it.kind, T::PragmaEnd | T::End));
        let mut words = operands.clone().filter(|token| token.kind == T::Identifier).map(|token| token.symbol());
        let (action, label) = (words.next(), words.next());
        let number = operands.clone().position(|token| token.kind == T::Number);
        let kept = match action {
            None => None,
            Some(names::PUSH) => {
                saved.push((label, self.packing_at(word)));
                self.packing_at(word)
            }
            Some(names::POP) => match saved.iter().rposition(|&(other, _)| label.is_none() || other == label) {
                Some(index) => saved.split_off(index)[0].1,
                None => self.packing_at(word),
            },
            Some(_) => self.packing_at(word),
        };
        let Some(index) = number else { return kept };
        let number = self.alloc(Expr { kind: Kind::Literal, pos: word.after(1 + index as u32) });
        self.alignment_operand(number).ok().filter(|&limit| limit != 0)
    }

    /// The most that the members of a class defined at `pos` are aligned to.
    pub(super) fn packing_at(&self, pos: Pos) -> Option<u32> {
        let earlier = &self.packings[..self.packings.partition_point(|&(start, _)| start < pos)];
        earlier.last().filter(|_| !self.is_library(pos))?.1
    }
}
