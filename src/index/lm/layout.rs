//! The stored form of a model: a trie in which each context's continuations are a small hash table.
//!
//! A scoring state holds the table of each of its contexts, so a word costs about one cache miss
//! per order, and the misses don't wait for each other. Keys are whole words: nothing collides.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

use super::Word;
use crate::store::bits::BitReader;
use crate::store::{Checked, Damaged, Section, Sections};

/// The name of the section that holds the [`Header`].
pub(crate) const HEADER: &str = "lm";

/// The name of an imported model's vocabulary.
pub(crate) const WORD_LIST: &str = "lm.vocabulary";

/// The most n-grams of one order: their slots are numbered in 32 bits.
pub(crate) const MAX_NGRAMS: usize = 3_400_000_000;

/// The names of the sections that hold the slots of `order`, and their [`Fields`].
pub(crate) fn section_names(order: usize) -> [String; 2] {
    [format!("lm.{order}"), format!("lm.{order}.fields")]
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Header {
    pub order: u32,
    /// 0 if an n-gram's weight is added to the lower orders' estimate, and the words are the
    /// index's. 1 if it replaces that estimate, and the words are the model's own.
    pub imported: u32,
    /// The probability of the least likely known word.
    pub rarest: f32,
}

/// An n-gram.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Slot {
    /// Its last word.
    pub word: Word,
    /// What it gives to that word's probability. 0 if the n-gram is only there as a context.
    pub weight: f32,
    pub context: Context,
}

impl Slot {
    pub const VACANT: Self = Self { word: Word::VACANT, weight: 0.0, context: Context::UNSEEN };
}

/// What may follow an n-gram.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Context {
    /// The factor on the lower orders' estimate.
    pub backoff: f32,
    /// The table's first slot in the next order's section.
    pub start: u32,
    pub len: u32,
}

impl Context {
    /// A context that the model doesn't have.
    pub const UNSEEN: Self = Self { backoff: 1.0, start: 0, len: 0 };
}

/// How one of a slot's 32-bit values is stored: as `width` bits, which stand for
/// `base + (bits << shift)`. For an `f32`, a shift drops the least digits.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Field {
    pub width: u32,
    pub shift: u32,
    pub base: u32,
}

/// The fields of a [`Slot`], in order.
pub(crate) type Fields = [Field; 5];

impl Field {
    pub const EXACT: Self = Self { width: 32, shift: 0, base: 0 };

    /// The fields of the highest order, whose n-grams are never contexts.
    pub fn without_context(word: Self, weight: Self) -> Fields {
        let unseen: [u32; 3] = bytemuck::cast(Context::UNSEEN);
        let [backoff, start, len] = unseen.map(|base| Self { width: 0, shift: 0, base });
        [word, weight, backoff, start, len]
    }

    #[inline(always)]
    fn read(&self, bits: &mut BitReader) -> u32 {
        self.base.wrapping_add((bits.take(self.width) as u32) << self.shift)
    }
}

/// The slots of one order.
#[derive(Clone)]
pub(super) struct Slots {
    section: Section,
    fields: Fields,
    /// The bits of one slot.
    width: usize,
}

impl Slots {
    pub fn open(sections: &Sections, order: usize, is_highest: bool) -> Checked<Self> {
        let [slots, fields] = section_names(order).map(|name| sections.get(&name));
        let fields: Fields = match fields {
            Ok(fields) => fields.item(0)?,
            // Format version 1 stores every value whole.
            Err(_) if is_highest => Field::without_context(Field::EXACT, Field::EXACT),
            Err(_) => [Field::EXACT; _],
        };
        if fields[0].width == 0 || fields.iter().any(|it| it.width > 32 || it.shift >= 32) {
            return Err(Damaged);
        }
        let width = fields.iter().map(|field| field.width as usize).sum();
        Ok(Self { section: slots?, fields, width })
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Checked<Slot> {
        Ok(self.read(self.bits(at)?))
    }

    /// The n-gram that continues `context` with `word`, or [`Slot::VACANT`].
    #[inline(always)]
    pub fn find(&self, context: Context, word: Word) -> Checked<Slot> {
        for at in probes(word, context.len as usize) {
            let bits = self.bits(context.start as usize + at)?;
            match Word(self.fields[0].read(&mut { bits })).cmp(&word) {
                Ordering::Less => {}
                Ordering::Equal => return Ok(self.read(bits)),
                Ordering::Greater => break,
            }
        }
        Ok(Slot::VACANT)
    }

    #[inline(always)]
    fn bits(&self, at: usize) -> Checked<BitReader<'_>> {
        self.section.bits(at * self.width..(at + 1) * self.width)
    }

    #[inline(always)]
    fn read(&self, mut bits: BitReader) -> Slot {
        bytemuck::cast(self.fields.each_ref().map(|field| field.read(&mut bits)))
    }
}

/// The places where `word` may be in a table of `len` slots, in the order to try them.
///
/// Words are inserted in ascending order (Amble and Knuth's ordered hashing), so frequent words
/// are found first, and a search may stop at any greater word.
#[inline]
pub(crate) fn probes(word: Word, len: usize) -> impl Iterator<Item = usize> {
    let home = ((u64::from(word.0.wrapping_mul(0x9e37_79b1)) * len as u64) >> 32) as usize;
    (home..home + len).map(move |at| if at < len { at } else { at - len })
}
