//! Numbers that take no more bits than they need. Within a byte, the lowest bit comes first.

/// The most bits that are read or written at once.
pub(crate) const MAX_WIDTH: u32 = 56;

/// The bits that `value` needs.
#[inline]
pub(crate) fn width_of(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// The lowest `width` bits of `value`.
#[inline(always)]
pub(crate) fn lowest(value: u64, width: u32) -> u64 {
    value & !(u64::MAX << width)
}

/// Takes numbers off a string of bits. Past its end, all bits are 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct BitReader<'a> {
    pub bytes: &'a [u8],
    /// Counted in bits.
    pub position: usize,
}

impl BitReader<'_> {
    #[inline(always)]
    pub fn take(&mut self, width: u32) -> u64 {
        let value = lowest(self.peek(), width);
        self.position += width as usize;
        value
    }

    /// The next [`MAX_WIDTH`] bits or more.
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position % 8)
    }
}

/// Appends numbers to a string of bits.
#[derive(Default)]
pub(crate) struct BitWriter {
    /// The bytes that are full.
    pub bytes: Vec<u8>,
    last_byte: u64,
    last_width: u32,
}

impl BitWriter {
    /// `value` must fit in `width` bits.
    #[inline]
    pub fn put(&mut self, value: u64, width: u32) {
        let (word, width) = (self.last_byte | value << self.last_width, self.last_width + width);
        let len = self.bytes.len() + width as usize / 8;
        // Writing too much and cutting it back is faster than a copy of varying length.
        self.bytes.extend_from_slice(&word.to_le_bytes());
        self.bytes.truncate(len);
        (self.last_byte, self.last_width) = (word >> (width & !7), width % 8);
    }

    /// The bits in [`Self::bytes`] and after them.
    pub fn position(&self) -> usize {
        8 * self.bytes.len() + self.last_width as usize
    }

    pub fn append(&mut self, other: &Self) {
        for bytes in other.bytes.chunks(MAX_WIDTH as usize / 8) {
            self.put(BitReader { bytes, position: 0 }.peek(), 8 * bytes.len() as u32);
        }
        self.put(other.last_byte, other.last_width);
    }

    /// Fills the last byte with zeros.
    pub fn finish(mut self) -> Vec<u8> {
        self.put(0, self.last_width.wrapping_neg() % 8);
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_width_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let widths = (0..500).map(|_| random.u32(..=MAX_WIDTH)).collect::<Vec<_>>();
        let numbers: Vec<_> = widths.into_iter().map(|it| (random.u64(..1 << it), it)).collect();
        let mut all = BitWriter::default();
        for part in numbers.chunks(7) {
            let mut writer = BitWriter::default();
            part.iter().for_each(|&(value, width)| writer.put(value, width));
            all.append(&writer);
        }
        let mut reader = BitReader { bytes: &all.finish(), position: 0 };
        assert!(numbers.iter().all(|&(value, width)| reader.take(width) == value));
        assert_eq!(reader.position.div_ceil(8), reader.bytes.len());
    }
}
