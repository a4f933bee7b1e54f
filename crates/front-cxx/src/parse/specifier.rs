//! Declaration specifiers, and the look-ahead that tells types and declarations from expressions.

use warpsmith_preprocess::TokenKind as T;

use super::attribute::starts_attribute;
use super::name::NameUse;
use super::{Cursor, Header, Parser};
use crate::entity::{Flags, ScopeId, ScopeKind};
use crate::names;
use crate::sema::{Checked, NameClass, fail};
use crate::syntax::{BaseType, Expr, Kind, Name, Pos, Qualifier, Specifiers, TypeId};
use crate::types::{Qualifiers, Type};

/// The keywords of a built-in type, which may come in any order.
#[derive(Default)]
struct TypeKeywords {
    main: Option<Type>,
    sign: Option<T>,
    shorts: u8,
    longs: u8,
    conflicts: bool,
}

impl TypeKeywords {
    /// Takes a keyword, or says that it is not one of a built-in type.
    #[inline]
    fn add(&mut self, keyword: T) -> bool {
        match keyword {
            T::Short => self.shorts = self.shorts.saturating_add(1),
            T::Long => self.longs = self.longs.saturating_add(1),
            T::Signed | T::Unsigned => self.conflicts |= self.sign.replace(keyword).is_some(),
            _ => match main_type(keyword) {
                Some(ty) => self.conflicts |= self.main.replace(ty).is_some(),
                None => return false,
            },
        }
        true
    }

    fn finish(&self) -> Option<Type> {
        let signed = match (self.main.unwrap_or(Type::INT), self.shorts, self.longs, self.sign) {
            _ if self.conflicts => return None,
            (ty, 0, 0, None) => return Some(ty),
            (Type::DOUBLE, 0, 1, None) => return Some(Type::LONG_DOUBLE),
            (Type::CHAR, 0, 0, Some(T::Unsigned)) => return Some(Type::UNSIGNED_CHAR),
            (Type::CHAR, 0, 0, _) => Type::SIGNED_CHAR,
            (ty @ (Type::INT | Type::INT128), 0, 0, _) => ty,
            (Type::INT, 1, 0, _) => Type::SHORT,
            (Type::INT, 0, 1, _) => Type::LONG,
            (Type::INT, 0, 2, _) => Type::LONG_LONG,
            _ => return None,
        };
        Some(if self.sign == Some(T::Unsigned) { signed.to_unsigned() } else { signed })
    }
}

#[inline]
fn main_type(keyword: T) -> Option<Type> {
    Some(match keyword {
        T::Int => Type::INT,
        T::Float => Type::FLOAT,
        T::Double => Type::DOUBLE,
        T::Void => Type::VOID,
        T::Bool => Type::BOOL,
        T::Char => Type::CHAR,
        T::Auto => Type::AUTO,
        T::WChar => Type::WCHAR,
        T::Char16 => Type::CHAR16,
        T::Char32 => Type::CHAR32,
        T::Int128 => Type::INT128,
        T::Float16 => Type::FLOAT16,
        T::StoredHalf => Type::STORED_HALF,
        T::BFloat16 => Type::BFLOAT16,
        _ => return None,
    })
}

#[inline]
pub fn is_type_keyword(kind: T) -> bool {
    main_type(kind).is_some() || matches!(kind, T::Short | T::Long | T::Signed | T::Unsigned)
}

/// Whether a keyword starts a type that could be the operand of a cast in function style.
pub(super) fn starts_simple_type(kind: T) -> bool {
    is_type_keyword(kind) || matches!(kind, T::Typename | T::Decltype | T::Typeof)
}

#[inline]
pub(super) fn qualifier(kind: T) -> Option<Qualifiers> {
    match kind {
        T::Const => Some(Qualifiers::CONST),
        T::Volatile => Some(Qualifiers::VOLATILE),
        T::Restrict => Some(Qualifiers::RESTRICT),
        T::GlobalSpace => Some(Qualifiers::GLOBAL_SPACE),
        T::LocalSpace => Some(Qualifiers::SHARED_SPACE),
        T::ConstantSpace => Some(Qualifiers::CONSTANT_SPACE | Qualifiers::CONST),
        T::AnySpace => Some(Qualifiers::empty()),
        _ => None,
    }
}

#[inline]
pub(super) fn specifier_flag(kind: T) -> Option<Flags> {
    Some(match kind {
        T::Typedef => Flags::TYPEDEF,
        T::Static => Flags::STATIC,
        T::Extern => Flags::EXTERN,
        T::Inline => Flags::INLINE,
        T::Constexpr => Flags::CONSTEXPR,
        T::Friend => Flags::FRIEND,
        T::Virtual => Flags::VIRTUAL,
        T::Explicit => Flags::EXPLICIT,
        T::Mutable => Flags::MUTABLE,
        T::Global => Flags::KERNEL,
        T::Device => Flags::DEVICE,
        T::Host => Flags::HOST,
        T::Shared => Flags::SHARED,
        T::Constant => Flags::CONSTANT,
        T::Managed => Flags::MANAGED,
        T::GridConstant => Flags::GRID_CONSTANT,
        T::ForceInline => Flags::FORCE_INLINE | Flags::INLINE,
        T::NoInline => Flags::NO_INLINE,
        T::Register => Flags::empty(),
        _ => return None,
    })
}

/// Whether a token starts specifiers and cannot start an expression.
#[inline]
fn starts_only_specifiers(kind: T) -> bool {
    matches!(kind, T::Struct | T::Class | T::Union | T::Enum | T::ThreadLocal)
        || qualifier(kind).is_some()
        || specifier_flag(kind).is_some()
        || starts_attribute(kind)
}

/// What some specifiers are the start of.
#[derive(Clone, Copy)]
pub(super) enum Context<'a> {
    /// A whole declaration, with its template header if it has one.
    Declaration(Option<Header<'a>>),
    Type,
}

/// What the tokens at the cursor start with.
enum Start {
    NoType,
    Specifiers,
    /// A type that could also start a cast in function style, and the token after it.
    SimpleType(Cursor),
}

impl<'a> Parser<'_, 'a> {
    /// The specifiers of a declaration. Those of a constructor and its like name no type.
    pub(super) fn specifiers(&mut self, header: Option<Header<'a>>) -> Checked<Specifiers<'a>> {
        self.specifier_sequence(Context::Declaration(header))
    }

    /// Specifiers that must name a type.
    pub(super) fn type_specifiers(&mut self) -> Checked<Specifiers<'a>> {
        let specifiers = self.specifier_sequence(Context::Type)?;
        if matches!(specifiers.base, BaseType::None) {
            return Err(self.expected("a type"));
        }
        Ok(specifiers)
    }

    fn specifier_sequence(&mut self, context: Context<'a>) -> Checked<Specifiers<'a>> {
        let mut all = Specifiers::of(BaseType::None, self.pos);
        let mut keywords = TypeKeywords::default();
        let mut has_keywords = false;
        loop {
            let kind = self.token.kind;
            let has_name = !matches!(all.base, BaseType::None);
            if !has_name && keywords.add(kind) {
                has_keywords = true;
            } else if let Some(qualifier) = qualifier(kind) {
                all.qualifiers |= qualifier;
            } else if let Some(flag) = specifier_flag(kind) {
                all.attributes.flags |= flag;
            } else if self.at_attribute() {
                self.attributes(&mut all.attributes)?;
                continue;
            } else if kind == T::ThreadLocal {
                fail!(self.sema, self.pos, "device code cannot have `thread_local` variables");
            } else if kind != T::Extension {
                if has_name || has_keywords {
                    break;
                }
                all.base = self.named_type(&all, context)?;
                if matches!(all.base, BaseType::None) {
                    break;
                }
                continue;
            }
            self.advance();
        }
        if has_keywords {
            let Some(ty) = keywords.finish() else { fail!(self.sema, all.pos, "these keywords do not make a type") };
            all.base = BaseType::Known(self.sema.in_dialect(ty, all.pos));
        }
        Ok(all)
    }

    fn named_type(&mut self, so_far: &Specifiers<'a>, context: Context<'a>) -> Checked<BaseType<'a>> {
        Ok(match self.token.kind {
            T::Identifier if self.at_word(names::UNDERLYING_TYPE) && self.peek(1) == T::OpenParen => {
                self.advance();
                BaseType::Underlying(self.parenthesized(|parser| parser.operand(Self::type_as_expression))?)
            }
            T::Identifier | T::ColonColon => {
                let start = self.cursor();
                let name = self.name(NameUse::Declaration)?;
                if matches!(context, Context::Declaration(_)) && self.is_declarator_without_type(name) {
                    self.rewind(start);
                    return Ok(BaseType::None);
                }
                BaseType::Named(name)
            }
            T::Typename => {
                self.advance();
                BaseType::Named(self.name(NameUse::Declaration)?)
            }
            T::Decltype if self.peek(2) == T::Auto => {
                self.advance();
                self.skip()?;
                BaseType::Known(Type::DECLTYPE_AUTO)
            }
            T::Decltype if self.kind_at(self.past(self.pos.after(1))) == T::ColonColon => {
                BaseType::Named(self.name(NameUse::Declaration)?)
            }
            T::Decltype => {
                self.advance();
                BaseType::Decltype(self.parenthesized(|parser| parser.operand(Self::expression))?)
            }
            T::Typeof => {
                self.advance();
                BaseType::Typeof(self.parenthesized(|parser| parser.operand(Self::type_or_expression))?)
            }
            T::Struct | T::Class | T::Union => {
                let scope = if self.peek(1) == T::OpenBrace { self.sema.scope } else { self.scope_of_tags() };
                self.in_scope(scope, |it| it.class_specifier(so_far.attributes.flags, context))?
            }
            T::Enum => self.in_scope(self.scope_of_tags(), Self::enum_specifier)?,
            _ => BaseType::None,
        })
    }

    /// In C, the tags and enumerators that a structure declares belong to the scope around it.
    fn scope_of_tags(&self) -> ScopeId {
        let is_outside = |&scope: &ScopeId| {
            !self.sema.is_c(self.pos) || !matches!(self.sema.scopes[scope].kind, ScopeKind::Class(_))
        };
        self.sema.enclosing(self.sema.scope).find(is_outside).unwrap_or(ScopeId::GLOBAL)
    }

    /// Whether a name just read is that of a constructor, destructor, conversion function or deduction guide.
    fn is_declarator_without_type(&self, name: &Name<'a>) -> bool {
        if name.symbol == names::DESTRUCTOR || name.symbol == names::CONVERSION {
            return true;
        }
        if !self.at(T::OpenParen) || matches!(self.peek(1), T::Star | T::Amp | T::AmpAmp) {
            return false;
        }
        let is_guide = || self.kind_at(self.past(self.pos)) == T::Arrow && self.sema.current_function().is_none();
        self.names_constructor(name) || (!name.is_qualified() && is_guide())
    }

    pub(super) fn names_constructor(&self, name: &Name<'a>) -> bool {
        match name.qualifier {
            Qualifier::Name(class) => class.symbol == name.symbol && !self.sema.is_namespace_name(class),
            Qualifier::None => {
                self.sema.class_being_declared().is_some_and(|id| self.sema.classes[id].name == name.symbol)
            }
            _ => false,
        }
    }

    fn start(&mut self) -> Checked<Start> {
        let kind = self.token.kind;
        match kind {
            T::Identifier if self.at_builtin_syntax() => {
                Ok(if self.at_word(names::UNDERLYING_TYPE) { Start::Specifiers } else { Start::NoType })
            }
            T::Identifier if self.peek(1) == T::Identifier => Ok(Start::Specifiers),
            T::Identifier if !may_follow_type_name(self.peek(1)) => Ok(Start::NoType),
            T::Identifier if !matches!(self.peek(1), T::Less | T::ColonColon) => {
                let is_type = self.classify(&Name::plain(self.token.symbol(), self.pos), false).can_be_type();
                let after = Cursor { pos: self.pos.after(1), token: self.sema.tokens[self.pos.index() + 1] };
                Ok(if is_type { Start::SimpleType(after) } else { Start::NoType })
            }
            T::ColonColon if matches!(self.peek(1), T::New | T::Delete) => Ok(Start::NoType),
            T::Identifier | T::ColonColon => self.start_of_name(),
            T::Decltype if self.kind_at(self.past(self.pos.after(1))) == T::ColonColon => self.start_of_name(),
            _ if starts_only_specifiers(kind) => Ok(Start::Specifiers),
            _ if is_type_keyword(kind) && !matches!(self.peek(1), T::OpenParen | T::OpenBrace) => Ok(Start::Specifiers),
            _ if starts_simple_type(kind) => {
                let (start, mark) = (self.cursor(), self.packs.len());
                match kind {
                    T::Typename => {
                        self.advance();
                        let name = self.pos;
                        let read = self.name(NameUse::Declaration)?;
                        self.remember_name(name, read, mark);
                    }
                    T::Decltype | T::Typeof => self.jump(self.past(self.pos.after(1))),
                    _ => self.jump(self.pos.after(1)),
                }
                let after = self.cursor();
                self.rewind(start);
                Ok(Start::SimpleType(after))
            }
            _ => Ok(Start::NoType),
        }
    }

    fn start_of_name(&mut self) -> Checked<Start> {
        let ahead = self.name_ahead()?;
        let next = ahead.end.token.kind;
        if next == T::Identifier {
            return Ok(Start::Specifiers);
        }
        let is_type = may_follow_type_name(next) && self.classify(ahead.name, !ahead.packs.is_empty()).can_be_type();
        Ok(if is_type { Start::SimpleType(ahead.end) } else { Start::NoType })
    }

    /// Whether a type stands here, where an expression could too.
    pub(super) fn at_type_id(&mut self) -> Checked<bool> {
        self.at_type(true)
    }

    /// Nothing can be cast to a function type, so `T()` starts a value in `(T() > x)`.
    pub(super) fn at_cast_type(&mut self) -> Checked<bool> {
        self.at_type(false)
    }

    #[inline]
    fn at_type(&mut self, may_be_function: bool) -> Checked<bool> {
        let after = match self.start()? {
            Start::NoType => return Ok(false),
            Start::Specifiers => return Ok(true),
            Start::SimpleType(after) => after,
        };
        match after.token.kind {
            T::OpenBrace => Ok(false),
            T::OpenParen => {
                let next = self.kind_at(self.past(after.pos));
                let can_end = matches!(
                    next,
                    T::CloseParen | T::Comma | T::Greater | T::GreaterGreater | T::Ellipsis | T::Semicolon
                );
                let is_qualified = qualifier(next).is_some() || matches!(next, T::Noexcept | T::Amp | T::AmpAmp);
                if self.is_nested_declarator(after.pos) {
                    return Ok(true);
                }
                Ok(may_be_function && (can_end || is_qualified) && self.looking_from(after.pos, Self::at_parameters)?)
            }
            _ => Ok(true),
        }
    }

    /// Whether the `(` at `open` starts something like `(*name)(...)` or `(&)[...]`.
    fn is_nested_declarator(&self, open: Pos) -> bool {
        let end = self.past(open);
        let inside = || (open.0 + 1..end.0 - 1).map(|pos| self.kind_at(Pos(pos)));
        let is_member_pointer = || inside().zip(inside().skip(1)).any(|pair| pair == (T::ColonColon, T::Star));
        matches!(self.kind_at(end), T::OpenParen | T::OpenBracket)
            && (matches!(self.kind_at(open.after(1)), T::Star | T::Amp | T::AmpAmp) || is_member_pointer())
    }

    fn looking_from(&mut self, pos: Pos, test: impl FnOnce(&mut Self) -> Checked<bool>) -> Checked<bool> {
        let start = self.cursor();
        self.jump(pos);
        let answer = self.nested(test);
        self.rewind(start);
        answer
    }

    /// Whether the `(` at the cursor opens parameters, not arguments.
    pub(super) fn at_parameters(&mut self) -> Checked<bool> {
        if matches!(self.peek(1), T::CloseParen | T::Ellipsis) {
            return Ok(true);
        }
        self.looking_from(self.pos.after(1), |parser| {
            Ok(match parser.start()? {
                Start::NoType => parser.at_attribute(),
                Start::Specifiers => true,
                Start::SimpleType(after) => match after.token.kind {
                    T::OpenBrace => false,
                    T::OpenParen => parser.is_nested_declarator(after.pos),
                    _ => true,
                },
            })
        })
    }

    /// Whether a statement or condition that starts here is a declaration.
    pub(super) fn at_declaration(&mut self) -> Checked<bool> {
        Ok(match self.start()? {
            Start::NoType => false,
            Start::Specifiers => true,
            Start::SimpleType(after) => match after.token.kind {
                T::OpenBrace => false,
                T::OpenParen => {
                    let holds_name = after.token.payload == 2 && self.kind_at(after.pos.after(1)) == T::Identifier;
                    let next = self.kind_at(self.past(after.pos));
                    self.is_nested_declarator(after.pos)
                        || (holds_name && matches!(next, T::Semicolon | T::Equal | T::OpenBracket))
                }
                _ => true,
            },
        })
    }

    /// Makes a base specifier's or member initialiser's type into a name.
    pub(super) fn class_name(&mut self) -> Checked<&'a Expr<'a>> {
        if self.at(T::Decltype) {
            let (pos, specifiers) = (self.pos, self.type_specifiers()?);
            return Ok(self.expr(Kind::Type(self.alloc(TypeId { specifiers, parts: &[] })), pos));
        }
        let name = self.name(NameUse::Declaration)?;
        Ok(self.expr(Kind::Name(name), name.pos))
    }
}

/// Whether this token can come after a type's name in a declaration or a type. If not, the name needs no lookup.
#[inline]
fn may_follow_type_name(kind: T) -> bool {
    use T::*;
    matches!(kind, ColonColon | Less | Star | Amp | AmpAmp | OpenParen | CloseParen | OpenBracket | Comma | Ellipsis)
        || matches!(kind, Greater | GreaterGreater | Semicolon | Operator)
        || starts_only_specifiers(kind)
}

impl NameClass {
    fn can_be_type(self) -> bool {
        matches!(self, NameClass::Type | NameClass::TypeTemplate | NameClass::InjectedTemplate)
    }
}
