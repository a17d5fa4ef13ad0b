//! Whether the file that an index is mapped from still holds that index.

use std::fs::File;
use std::io;
use std::sync::Mutex;
use std::time::SystemTime;

use bytes::Bytes;
use xxhash_rust::xxh3::Xxh3;

use super::layout::{Directory, read_directory, read_header};
use crate::parallel::lock;

/// A section's fingerprint takes in the last so many bytes of its checksums. Opening the index has
/// already read the end of those, so they cost little.
const FINGERPRINTED: usize = 1024;

/// A file's length and time of change.
type Stamp = (u64, SystemTime);

pub(super) fn stamp(file: &File) -> io::Result<Stamp> {
    let about = file.metadata()?;
    Ok((about.len(), about.modified()?))
}

/// The file that sections are mapped from.
pub(super) struct Origin {
    file: File,
    map: Bytes,
    pub format_version: u32,
    fingerprint: u64,
    /// The last stamp under which the file was sound.
    stamp: Mutex<Stamp>,
}

impl Origin {
    pub fn new(
        file: File,
        stamp: Stamp,
        map: Bytes,
        format_version: u32,
        sections: &Directory,
    ) -> Self {
        Self { file, map, format_version, fingerprint: fingerprint(sections), stamp: stamp.into() }
    }

    pub fn is_unchanged(&self) -> bool {
        let mut sound = lock(&self.stamp);
        match stamp(&self.file) {
            Ok(now) if now == *sound => true,
            // With another length, the map may reach past the file's end.
            Ok(now) if now.0 == sound.0 && self.has_its_content() => {
                *sound = now;
                true
            }
            _ => false,
        }
    }

    /// Checks the whole file again, since `touch` changes the time and nothing else.
    fn has_its_content(&self) -> bool {
        let Ok(header) = read_header(&self.map) else { return false };
        read_directory(&self.map, &header).is_ok_and(|sections| {
            fingerprint(&sections) == self.fingerprint
                && sections.values().all(|section| section.all::<u8>().is_ok())
        })
    }
}

fn fingerprint(sections: &Directory) -> u64 {
    let mut hash = Xxh3::new();
    for section in sections.values() {
        hash.update(&section.len().to_le_bytes());
        hash.update(section.checksums.rchunks(FINGERPRINTED).next().unwrap_or_default());
    }
    hash.digest()
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::time::Duration;

    use super::*;
    use crate::store::{Container, Sections};

    #[test]
    fn a_new_time_is_no_change_and_new_bytes_of_the_same_length_are() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        let [other, own] = [1_u8, 2].map(|byte| {
            let mut sections = Sections::default();
            sections.insert("bytes", vec![byte; 5000]);
            Container::write(&path, &sections).unwrap();
            std::fs::read(&path).unwrap()
        });
        let sections = Container::open(&path).unwrap();
        let half_written = &other[..1000];
        for (second, bytes, is_change) in
            [(1, &[][..], false), (2, half_written, true), (3, &other, true), (4, &own, false)]
        {
            let mut file = File::options().write(true).open(&path).unwrap();
            file.write_all(bytes).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
            assert_eq!(sections.are_overwritten(), is_change, "{second}");
        }
    }
}
