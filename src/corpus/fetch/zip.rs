//! Checks the zip files that OPUS serves.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::Progress;
use crate::net::Format;

pub(super) const ZIP: Format = Format { name: "zip", magic: b"PK", is_whole, verify };

/// How much is unpacked between two looks at whether the job has been cancelled.
const STEP_BYTES: u64 = 1 << 20;

pub(super) fn is_whole(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|it| ZipArchive::new(BufReader::new(it)).is_ok())
}

/// Reads every member, which checks it against its checksum.
fn verify(file: &File, progress: &dyn Progress) -> io::Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(file))?;
    for index in 0..zip.len() {
        let mut member = zip.by_index(index)?;
        while !progress.is_cancelled()
            && io::copy(&mut (&mut member).take(STEP_BYTES), &mut io::sink())? > 0
        {}
    }
    Ok(())
}
