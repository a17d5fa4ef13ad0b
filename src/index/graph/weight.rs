//! What an edge carries.

use crate::store::Checked;
use crate::store::varint::Reader;

/// Link quality runs from 0 to this.
pub(crate) const BEST_QUALITY: u8 = 15;

/// How often a phrase pair occurred, and how well it was linked on average.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EdgeWeight {
    pub count: f32,
    pub quality: u8,
}

impl EdgeWeight {
    /// Reads its form in whole bytes, which a build's temporary data and format version 1 use.
    #[inline(always)]
    pub fn read(reader: &mut Reader) -> Checked<Self> {
        let packed = reader.number()?;
        let count = match (packed >> 4) as u32 {
            0 => reader.value()?,
            whole => whole as f32,
        };
        Ok(Self { count, quality: packed as u8 & BEST_QUALITY })
    }
}
