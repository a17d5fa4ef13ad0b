//! A hash of all that the links of one language pair depend on.
//!
//! Another pivot language changes the numbers of the source words, and the case of some. The aligner
//! sees neither, so a word counts here only by its key.

use std::ops::Range;

use bytemuck::cast_slice;
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_128};

use super::units::key;
use super::{ParallelText, Sides};
use crate::Result;
use crate::build::work::CODE_VERSION;
use crate::parallel::{ROWS_PER_TASK, chunks, map_in_order};

/// `words` has the text of each id, and `due` the numbers of the texts that will be linked.
pub(super) fn fingerprint(
    texts: &[ParallelText],
    words: Sides<&[&str]>,
    due: &[usize],
) -> Result<u128> {
    let hashes: Sides<Vec<_>> =
        words.map(|words| words.par_iter().map(|word| xxh3_64(key(word).as_bytes())).collect());
    let mut all = Xxh3::new();
    all.update(format!("{CODE_VERSION} {due:?}").as_bytes());
    for text in texts {
        all.update(format!("{:?} {}", text.files, text.supplied.is_some()).as_bytes());
        let hash_rows = |numbers: &mut Vec<u64>, rows: Range<usize>| {
            numbers.clear();
            for row in rows {
                for (sentence, hashes) in text.pair(row).into_iter().zip(&hashes) {
                    numbers.push(sentence.len() as u64);
                    numbers.extend(sentence.iter().map(|word| hashes[word.index()]));
                }
                numbers
                    .extend(text.supplied.as_ref().map(|links| xxh3_64(cast_slice(&links[row]))));
            }
            Ok(xxh3_128(cast_slice(numbers)))
        };
        map_in_order(chunks(text.len(), ROWS_PER_TASK), Vec::new, hash_rows, |hash| {
            all.update(&hash.to_le_bytes());
            Ok(())
        })?;
    }
    Ok(all.digest128())
}
