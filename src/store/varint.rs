//! LEB128 integers, and byte strings that begin with their length.

use bytemuck::Pod;

use super::{Checked, Damaged};

#[inline]
pub(crate) fn put(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[inline]
pub(crate) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// Takes values off the front of a record.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn number(&mut self) -> Checked<u64> {
        // Nearly all numbers are short, and these cases need no loop.
        let low = |byte: u8| u64::from(byte & 0x7f);
        let (value, rest) = match *self.0 {
            [a @ ..0x80, ref rest @ ..] => (low(a), rest),
            [a, b @ ..0x80, ref rest @ ..] => (low(a) | low(b) << 7, rest),
            [a, b, c @ ..0x80, ref rest @ ..] => (low(a) | low(b) << 7 | low(c) << 14, rest),
            _ => return self.long_number(),
        };
        self.0 = rest;
        Ok(value)
    }

    #[inline]
    fn long_number(&mut self) -> Checked<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Damaged)
    }

    /// A string written by [`put_bytes`].
    #[inline]
    pub fn bytes(&mut self) -> Checked<&'a [u8]> {
        let len = self.number()?;
        self.take(len as usize)
    }

    #[inline]
    pub fn take(&mut self, len: usize) -> Checked<&'a [u8]> {
        self.0.split_off(..len).ok_or(Damaged)
    }

    /// A value that was written as it lies in memory.
    #[inline]
    pub fn value<T: Pod>(&mut self) -> Checked<T> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Checked<[u8; N]> {
        let (array, rest) = self.0.split_first_chunk().ok_or(Damaged)?;
        self.0 = rest;
        Ok(*array)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_back_and_a_cut_one_is_damage() {
        for value in [0, 127, 128, 1 << 14, 1 << 21, 1 << 32, u64::MAX] {
            let mut bytes = Vec::new();
            put(&mut bytes, value);
            assert_eq!(Reader(&bytes).number(), Ok(value));
            assert_eq!(Reader(&bytes[..bytes.len() - 1]).number(), Err(Damaged));
        }
    }
}
