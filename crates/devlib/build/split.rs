//! Cuts the preprocessed library into declarations, and finds the names that each declares.
//!
//! This knows only the forms that the library uses. Beside C++'s own there are two blocks. The declarations in
//! `__ws_header("name.h") { ... }` are visible only to programs that include that header, and the members of a class in
//! `__ws_unless("name") { ... }` only to those that do not.

use warpsmith_base::{Diagnostic, Interner};
use warpsmith_preprocess::{Token, TokenFlags, TokenKind, print};

pub struct Declaration {
    pub names: Vec<String>,
    pub text: String,
    pub header: Option<String>,
    pub namespace: String,
    /// The class that it was cut out of.
    pub friend_of: Option<String>,
    /// For a friend: the header that removes it.
    pub unless: Option<String>,
    /// For a class: the header that removes some members, and the text without them.
    pub reduced: Option<(String, String)>,
}

#[derive(Clone, Default)]
struct Place {
    header: Option<String>,
    namespace: String,
}

struct Splitter<'a> {
    interner: &'a Interner,
    declarations: Vec<Declaration>,
}

/// `tokens` ends with `End`.
pub fn split(tokens: &[Token], interner: &Interner) -> Result<Vec<Declaration>, Diagnostic> {
    let mut splitter = Splitter { interner, declarations: Vec::new() };
    splitter.block(&tokens[..tokens.len() - 1], &Place::default())?;
    Ok(splitter.declarations)
}

/// The index after the token at `index`, or after its partner if it opens a bracket.
fn after(tokens: &[Token], index: usize) -> usize {
    let opens = matches!(tokens[index].kind, TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace);
    index + 1 + if opens { tokens[index].payload as usize } else { 0 }
}

/// The indices of the tokens that are inside no bracket.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), |&index| (index < tokens.len()).then(|| after(tokens, index)))
        .take_while(|&index| index < tokens.len())
}

/// What stands between the bracket at `index` and its partner.
fn inside(tokens: &[Token], index: usize) -> &[Token] {
    &tokens[index + 1..after(tokens, index) - 1]
}

/// The length of the first declaration. It ends with a semicolon, or with a brace that no semicolon follows.
fn declaration_length(tokens: &[Token]) -> Option<usize> {
    let ends_declaration = |&index: &usize| match tokens[index].kind {
        TokenKind::Semicolon => true,
        TokenKind::OpenBrace => tokens.get(after(tokens, index)).is_none_or(|next| next.kind != TokenKind::Semicolon),
        _ => false,
    };
    outermost(tokens).find(ends_declaration).map(|index| after(tokens, index))
}

/// The declaration without its `template <...>`.
fn without_template_head(tokens: &[Token]) -> &[Token] {
    if tokens[0].kind != TokenKind::Template {
        return tokens;
    }
    let mut depth = 0;
    let closes_head = |&index: &usize| {
        depth += match tokens[index].kind {
            TokenKind::Less => 1,
            TokenKind::Greater => -1,
            TokenKind::GreaterGreater => -2,
            _ => 0,
        };
        depth == 0
    };
    outermost(tokens).skip(1).find(closes_head).map_or(tokens, |index| &tokens[index + 1..])
}

impl Splitter<'_> {
    fn spelling(&self, token: Token) -> String {
        token.spelling(self.interner).to_owned()
    }

    fn block(&mut self, mut tokens: &[Token], place: &Place) -> Result<(), Diagnostic> {
        while let Some(&first) = tokens.first() {
            let length = declaration_length(tokens).ok_or_else(|| Diagnostic::error(first.span, "this never ends"))?;
            let (declaration, rest) = tokens.split_at(length);
            tokens = rest;
            if first.kind == TokenKind::Namespace {
                self.namespace(declaration, place)?;
            } else if self.spelling(first) == "__ws_header" {
                let header = Some(self.header_of(declaration));
                self.block(inside(declaration, 4), &Place { header, ..place.clone() })?;
            } else {
                let names = self.names(declaration)?;
                if first.kind == TokenKind::Struct && place.namespace.is_empty() {
                    self.class(declaration, names, place)?;
                } else {
                    self.add(names, self.text(declaration), place);
                }
            }
        }
        Ok(())
    }

    /// Adds a class, and each of its friends as a declaration of its own.
    fn class(&mut self, tokens: &[Token], names: Vec<String>, place: &Place) -> Result<(), Diagnostic> {
        let body = outermost(tokens).find(|&index| tokens[index].kind == TokenKind::OpenBrace);
        let (head, members) = tokens.split_at(body.map_or(tokens.len(), |brace| brace + 1));
        let (mut kept, mut always_kept, mut remover) = (head.to_vec(), head.to_vec(), None);
        for (member, unless) in self.members(members, None) {
            if member[0].kind == TokenKind::Friend {
                let friend = self.add(self.names(member)?, self.text(member), place);
                (friend.friend_of, friend.unless) = (Some(names[0].clone()), unless);
                continue;
            }
            kept.extend(member);
            match unless {
                None => always_kept.extend(member),
                Some(header) if *remover.get_or_insert_with(|| header.clone()) == header => {}
                Some(_) => {
                    return Err(Diagnostic::error(member[0].span, "only one header can remove a class's members"));
                }
            }
        }
        let reduced = remover.map(|header| (header, self.text(&always_kept)));
        self.add(names, self.text(&kept), place).reduced = reduced;
        Ok(())
    }

    /// Each member, with the header that removes it.
    fn members<'t>(&self, mut tokens: &'t [Token], unless: Option<&str>) -> Vec<(&'t [Token], Option<String>)> {
        let mut members = Vec::new();
        while let Some(length) = declaration_length(tokens) {
            let (member, rest) = tokens.split_at(length);
            tokens = rest;
            if self.spelling(member[0]) == "__ws_unless" {
                members.extend(self.members(inside(member, 4), Some(&self.header_of(member))));
            } else {
                members.push((member, unless.map(str::to_owned)));
            }
        }
        members
    }

    /// The name in the parentheses of one of the two blocks.
    fn header_of(&self, block: &[Token]) -> String {
        self.spelling(block[2]).trim_matches('"').to_owned()
    }

    fn namespace(&mut self, tokens: &[Token], place: &Place) -> Result<(), Diagnostic> {
        let name = self.spelling(tokens[1]);
        let text = format!("namespace {name} {{}}");
        let is_known = self.declarations.iter().any(|known| {
            known.text == text
                && known.namespace == place.namespace
                && (known.header.is_none() || known.header == place.header)
        });
        let namespace = if place.namespace.is_empty() { name.clone() } else { format!("{}::{name}", place.namespace) };
        if !is_known {
            self.add(vec![name], text, place);
        }
        self.block(inside(tokens, 2), &Place { namespace, ..place.clone() })
    }

    fn add(&mut self, names: Vec<String>, text: String, place: &Place) -> &mut Declaration {
        let Place { header, namespace } = place.clone();
        self.declarations.push_mut(Declaration {
            names,
            text,
            header,
            namespace,
            friend_of: None,
            unless: None,
            reduced: None,
        })
    }

    /// The tokens with as little space as keeps them apart: this text is in the binary, and is lexed at run time.
    fn text(&self, tokens: &[Token]) -> String {
        let unspaced: Vec<Token> =
            tokens.iter().map(|&token| Token { flags: TokenFlags::default(), ..token }).collect();
        print(&unspaced, self.interner)
    }

    fn names(&self, declaration: &[Token]) -> Result<Vec<String>, Diagnostic> {
        let names = self.declared_names(without_template_head(declaration));
        names.ok_or_else(|| Diagnostic::error(declaration[0].span, "cannot tell what this declares"))
    }

    fn declared_names(&self, tokens: &[Token]) -> Option<Vec<String>> {
        if matches!(tokens[0].kind, TokenKind::Struct | TokenKind::Class | TokenKind::Union | TokenKind::Enum) {
            return self.type_names(tokens);
        }
        if let Some(index) = outermost(tokens).find(|&index| tokens[index].kind == TokenKind::Operator) {
            let operator = self.spelling(tokens[index + 1]);
            let space = if tokens[index + 1].kind.is_keyword() { " " } else { "" };
            let brackets = if tokens[index + 2].kind == TokenKind::OpenBracket { "[]" } else { "" };
            return Some(vec![format!("operator{space}{operator}{brackets}")]);
        }
        let is_declarator = |&index: &usize| {
            let ends_name = [TokenKind::OpenParen, TokenKind::OpenBracket, TokenKind::Equal, TokenKind::Semicolon];
            tokens[index].kind == TokenKind::Identifier && ends_name.contains(&tokens[index + 1].kind)
        };
        outermost(tokens).find(is_declarator).map(|index| vec![self.spelling(tokens[index])])
    }

    /// A class's name, or an enumeration's with its enumerators.
    fn type_names(&self, tokens: &[Token]) -> Option<Vec<String>> {
        let find = |kind| outermost(tokens).find(|&index| tokens[index].kind == kind);
        let mut names = vec![self.spelling(tokens[find(TokenKind::Identifier)?])];
        if tokens[0].kind == TokenKind::Enum {
            let enumerators = inside(tokens, find(TokenKind::OpenBrace)?).split(|token| token.kind == TokenKind::Comma);
            names.extend(enumerators.filter_map(|enumerator| Some(self.spelling(*enumerator.first()?))));
        }
        Some(names)
    }
}
