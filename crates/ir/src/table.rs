//! A fact for every value, block or loop of one body.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use cranelift_entity::EntityRef;

use crate::{Block, Body, Value};

/// Unlike a `SecondaryMap` it never grows, so an access is one bounds check.
#[derive(Clone)]
pub struct Table<K, T> {
    entries: Vec<T>,
    key: PhantomData<K>,
}

impl<K, T: Clone> Table<K, T> {
    pub fn new(keys: usize, initial: T) -> Table<K, T> {
        Table { entries: vec![initial; keys], key: PhantomData }
    }
}

impl<T: Clone> Table<Value, T> {
    pub fn for_values(body: &Body, initial: T) -> Table<Value, T> {
        Table::new(body.value_count(), initial)
    }
}

impl<T: Clone> Table<Block, T> {
    pub fn for_blocks(body: &Body, initial: T) -> Table<Block, T> {
        Table::new(body.blocks.len(), initial)
    }
}

impl<K, T> Default for Table<K, T> {
    fn default() -> Table<K, T> {
        Table { entries: Vec::new(), key: PhantomData }
    }
}

/// The entries come in the order of their keys.
impl<K, T> FromIterator<T> for Table<K, T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Table<K, T> {
        Table { entries: entries.into_iter().collect(), key: PhantomData }
    }
}

impl<K: EntityRef, T> Index<K> for Table<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        &self.entries[key.index()]
    }
}

impl<K: EntityRef, T> IndexMut<K> for Table<K, T> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        &mut self.entries[key.index()]
    }
}
