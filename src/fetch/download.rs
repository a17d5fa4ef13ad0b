//! Brings one zip file to the disk, whole or not at all.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use ureq::Agent;
use ureq::http::StatusCode;
use zip::ZipArchive;

use super::client::{Failure, retry};
use crate::store::AtomicFile;
use crate::{Error, Progress, Result};

pub(super) fn is_present(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| ZipArchive::new(BufReader::new(file)).is_ok())
}

pub(super) fn save(agent: &Agent, url: &str, path: &Path, progress: &dyn Progress) -> Result<()> {
    let failed = Error::io("write", path);
    // A file without a name is gone however the process ends.
    let mut part = tempfile::tempfile_in(path.parent().unwrap_or(path)).map_err(&failed)?;
    retry(url, || {
        transfer(agent, url, &mut part, path, progress)?;
        verify(&part).or_else(|cause| {
            part.set_len(0).map_err(|cause| Failure::Local(failed(cause)))?;
            Err(Failure::Passing(format!("what arrived is not a whole zip file ({cause})")))
        })
    })?;
    let mut file = AtomicFile::create(path)?;
    part.rewind().and_then(|()| io::copy(&mut part, &mut file)).map_err(failed)?;
    file.commit()
}

/// Adds to `part` what it lacks, or fills it afresh if the server cannot resume.
fn transfer(
    agent: &Agent,
    url: &str,
    part: &mut File,
    path: &Path,
    progress: &dyn Progress,
) -> Result<(), Failure> {
    let local = |cause| Failure::Local(Error::io("write", path)(cause));
    let mut start = part.seek(SeekFrom::End(0)).map_err(local)?;
    let mut request = agent.get(url);
    if start > 0 {
        request = request.header("Range", format!("bytes={start}-"));
    }
    let response = request.call()?;
    if response.status() != StatusCode::PARTIAL_CONTENT {
        start = 0;
        part.set_len(0).and_then(|()| part.rewind()).map_err(local)?;
    }
    let name = path.file_name().unwrap_or_default().display();
    let total = response.body().content_length().map(|rest| rest.saturating_add(start));
    progress.stage(&format!("Downloading {name}"), total);
    progress.advance(start);

    let mut body = response.into_body().into_reader();
    let mut buffer = vec![0; 1 << 16];
    loop {
        let len = body.read(&mut buffer).map_err(ureq::Error::from)?;
        if len == 0 {
            return Ok(());
        }
        part.write_all(&buffer[..len]).map_err(local)?;
        progress.advance(len as u64);
    }
}

/// Reads every member, which checks it against its checksum.
fn verify(file: &File) -> io::Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(file))?;
    for index in 0..zip.len() {
        io::copy(&mut zip.by_index(index)?, &mut io::sink())?;
    }
    Ok(())
}
