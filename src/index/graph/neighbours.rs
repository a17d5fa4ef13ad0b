//! Which words stand beside a phrase. Phrases with the same neighbours can replace each other.

use crate::lang::WordId;
use crate::store::Checked;
use crate::store::varint::Reader;

/// A frequent word is a class of its own, and rare words share the rest.
pub(super) const CLASSES: usize = 1 << 12;
const SHARED_CLASSES: usize = CLASSES / 4;

/// The classes from here on are those of words with a meaning of their own.
const FIRST_CONTENT_CLASS: usize = crate::lang::function_words::MAX_RANK as usize;

pub(super) const TOP_WEIGHT: u16 = 15;

/// The kind of word beside one occurrence.
#[repr(transparent)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct NeighbourClass(pub(super) u16);

impl NeighbourClass {
    /// `None` is the edge of the sentence.
    #[inline]
    pub fn of(word: Option<&WordId>) -> Self {
        const OWN_CLASSES: usize = CLASSES - SHARED_CLASSES;
        let rank = word.map_or(0, |&word| word.index() + 1);
        Self(if rank < OWN_CLASSES { rank } else { OWN_CLASSES + rank % SHARED_CLASSES } as u16)
    }
}

/// A phrase's left and right neighbours: 12 bits of class and 4 of weight each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Neighbours<'a>([&'a [[u8; 2]]; 2]);

impl<'a> Neighbours<'a> {
    #[inline]
    pub(super) fn read(mut rest: Reader<'a>) -> Checked<Self> {
        if rest.is_empty() {
            return Ok(Self::default());
        }
        let on_the_left = rest.number()? as usize;
        let left = rest.take(on_the_left.saturating_mul(2))?;
        Ok(Self([left.as_chunks().0, rest.0.as_chunks().0]))
    }

    /// On each side, the weights of the sentence's edge and then of the commonest words.
    pub fn commonest_classes<const N: usize>(&self) -> [[f32; N]; 2] {
        [0, 1].map(|side| {
            let mut weights = [0.0; N];
            for (class, weight) in self.side(side).filter(|&(class, _)| class < N) {
                weights[class] = weight.into();
            }
            weights
        })
    }

    /// The share of the phrase's occurrences that come right after `word`, which is a common one.
    pub fn share_on_left(&self, word: WordId) -> f32 {
        self.share(0, &[Some(word)])
    }

    /// The share of the phrase's occurrences that have one of these common `words` on the left, for
    /// `side` 0, or on the right. `None` is the edge of the sentence.
    pub fn share(&self, side: usize, words: &[Option<WordId>]) -> f32 {
        let is_wanted =
            |class| words.iter().any(|it| usize::from(NeighbourClass::of(it.as_ref()).0) == class);
        // Weights are the square roots of counts.
        let counts = || self.side(side).map(|(class, weight)| (class, f32::from(weight).powi(2)));
        let own =
            counts().filter(|&(class, _)| is_wanted(class)).map(|it| it.1).reduce(|a, b| a + b);
        own.map_or(0.0, |count| count / counts().map(|(_, count)| count).sum::<f32>())
    }

    #[inline]
    fn side(&self, side: usize) -> impl Iterator<Item = (usize, u8)> {
        let entries = self.0[side].iter().map(|&entry| u16::from_le_bytes(entry));
        entries.map(|entry| (usize::from(entry >> 4), (entry & TOP_WEIGHT) as u8))
    }
}

/// One phrase's neighbours, spread out for comparison with many others'.
#[derive(Default)]
pub(crate) struct NeighbourProfile<'a> {
    loaded: Neighbours<'a>,
    weights: Vec<[u8; CLASSES]>,
    /// On each side, the sum of the squared weights.
    squares: [u32; 2],
    /// The same sum over the content words of both sides.
    content_squares: u32,
}

impl<'a> NeighbourProfile<'a> {
    pub fn load(&mut self, neighbours: Neighbours<'a>) {
        self.weights.resize(2, [0; CLASSES]);
        for (side, weights) in self.weights.iter_mut().enumerate() {
            self.loaded.side(side).for_each(|(class, _)| weights[class] = 0);
            neighbours.side(side).for_each(|(class, weight)| weights[class] = weight);
            self.squares[side] =
                neighbours.side(side).map(|(_, weight)| u32::from(weight).pow(2)).sum();
        }
        let content =
            (0..2).flat_map(|side| neighbours.side(side)).filter(|it| it.0 >= FIRST_CONTENT_CLASS);
        self.content_squares = content.map(|(_, weight)| u32::from(weight).pow(2)).sum();
        self.loaded = neighbours;
    }

    #[inline]
    pub fn compare(&self, other: Neighbours) -> Likeness {
        self.measure(other).unwrap_or(Likeness::TYPICAL)
    }

    /// `None` if either phrase has no neighbours.
    #[inline]
    fn measure(&self, other: Neighbours) -> Option<Likeness> {
        let mut likeness = Likeness { covered: 1.0, ..Likeness::default() };
        let (mut content_product, mut content_squares) = (0, 0);
        for (side, (weights, &own_squares)) in self.weights.iter().zip(&self.squares).enumerate() {
            let (mut product, mut squares, mut covered) = (0, 0, 0);
            for (class, weight) in other.side(side) {
                let [own, weight] = [weights[class], weight].map(u32::from);
                let is_content = u32::from(class >= FIRST_CONTENT_CLASS);
                product += own * weight;
                squares += weight * weight;
                covered += own * own.min(2 * weight);
                content_product += is_content * own * weight;
                content_squares += is_content * weight * weight;
            }
            let (commonest, weight) = other.side(side).next().filter(|_| own_squares > 0)?;
            // Weights are the square roots of counts.
            let share = |weight: u8, squares: u32| f32::from(weight).powi(2) / squares as f32;
            let excess = share(weight, squares) - share(weights[commonest], own_squares);
            likeness.excess = likeness.excess.max(excess);
            likeness.cosines[side] = product as f32 / (squares as f32 * own_squares as f32).sqrt();
            likeness.covered = likeness.covered.min(covered as f32 / own_squares as f32);
        }
        let lengths = (content_squares as f32 * self.content_squares as f32).sqrt();
        likeness.content = content_product as f32 / lengths.max(1.0);
        Some(likeness)
    }
}

/// How another phrase's neighbours compare with a [`NeighbourProfile`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Likeness {
    /// On the left, and on the right.
    pub cosines: [f32; 2],
    /// The cosine of the content words alone, on both sides.
    pub content: f32,
    /// The share of the profile's neighbours that the other phrase has too, on the weaker side.
    pub covered: f32,
    /// The share that the other phrase's commonest neighbour has there, less its share in the
    /// profile. It is high for a fragment of a fixed expression.
    pub excess: f32,
}

impl Likeness {
    /// Used for phrases from a phrase table, which have no neighbours.
    const TYPICAL: Self = Self { cosines: [0.5; 2], content: 0.25, covered: 0.5, excess: 0.0 };
}
