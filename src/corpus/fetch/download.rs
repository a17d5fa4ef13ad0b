//! Brings one zip file to the disk. It gets its name only when it is whole.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytesize::ByteSize;
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};
use zip::ZipArchive;

use super::client::{Failure, accepted, header, retry};
use super::partial::Partial;
use crate::{Error, Progress, Result, Stage};

const ZIP_MAGIC: [u8; 2] = *b"PK";
const NOT_A_ZIP: &str = "what arrived is not a whole zip file";

pub(super) fn is_present(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|it| ZipArchive::new(BufReader::new(it)).is_ok())
}

pub(super) fn save(agent: &Agent, url: &str, path: &Path, progress: &dyn Progress) -> Result<()> {
    let failed = Error::io("write", path);
    let on_wait = || progress.stage(Stage::WaitingForDownload, None);
    let part = Partial::open(path, on_wait).map_err(&failed)?;
    if is_present(path) {
        return Ok(());
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let transfer = Transfer { agent, url, name: &name, part: &part, progress };
    // Only a new greatest length is progress: a server that can't resume may fail at one place for ever.
    let mut furthest = part.len();
    let outcome = retry(&format!("download {url}"), progress, || {
        let (received, before) = (transfer.receive(), furthest);
        furthest = furthest.max(part.len());
        match received {
            Ok(()) => transfer.verify(),
            Err(Failure::Passing(_)) if furthest > before => Err(Failure::Advanced),
            Err(failure) => Err(failure),
        }
    });
    match outcome {
        Ok(()) => part.finish(path).map_err(failed),
        Err(Error::Request(problem)) if part.len() > 0 => Err(Error::Request(format!(
            "{problem}\nThe first {} are kept in {}, and the same command resumes from there.",
            ByteSize(part.len()),
            part.path.display()
        ))),
        Err(error) => Err(error),
    }
}

struct Transfer<'a> {
    agent: &'a Agent,
    url: &'a str,
    name: &'a str,
    part: &'a Partial,
    progress: &'a dyn Progress,
}

impl Transfer<'_> {
    /// Adds to the part what it lacks, or fills it afresh if the server cannot resume.
    fn receive(&self) -> Result<(), Failure> {
        let (mut file, have) = (&self.part.file, self.part.len());
        let mut request = self.agent.get(self.url);
        if have > 0 {
            request = request.header("Range", format!("bytes={have}-"));
        }
        let response = request.call()?;
        if have > 0 && response.status() == StatusCode::RANGE_NOT_SATISFIABLE {
            return Ok(());
        }
        let response = accepted(response)?;
        let (start, total) = extent(&response, have);
        let mut body = response.into_body().into_reader();

        // A login page must not cost the user what has arrived so far.
        let mut magic = ZIP_MAGIC;
        let magic = if start == 0 { &mut magic[..] } else { &mut [] };
        body.read_exact(magic).map_err(ureq::Error::from)?;
        if start > have || !ZIP_MAGIC.starts_with(magic) {
            return Err(Failure::Passing(NOT_A_ZIP.into()));
        }
        file.set_len(start).and_then(|()| file.seek(SeekFrom::End(0))).map_err(self.local())?;
        self.progress.stage(Stage::Downloading(&self.name), total);
        self.progress.advance(start);

        let (mut body, mut buffer) = ((&*magic).chain(body), vec![0; 1 << 16]);
        loop {
            let len = body.read(&mut buffer).map_err(ureq::Error::from)?;
            if len == 0 {
                // A server may send only some of a range, or state no length and then hang up.
                let is_whole = total == Some(self.part.len()) || is_present(&self.part.path);
                return is_whole.then_some(()).ok_or(Failure::Passing(NOT_A_ZIP.into()));
            }
            file.write_all(&buffer[..len]).map_err(self.local())?;
            self.progress.advance(len as u64);
        }
    }

    /// Reads every member, which checks it against its checksum. A bad part is emptied.
    fn verify(&self) -> Result<(), Failure> {
        self.progress.stage(Stage::Checking(&self.name), None);
        let read_all = || -> io::Result<()> {
            let mut zip = ZipArchive::new(BufReader::new(&self.part.file))?;
            for index in 0..zip.len() {
                io::copy(&mut zip.by_index(index)?, &mut io::sink())?;
            }
            Ok(())
        };
        read_all().or_else(|cause| {
            self.part.file.set_len(0).map_err(self.local())?;
            Err(Failure::Passing(format!("{NOT_A_ZIP} ({cause})")))
        })
    }

    fn local(&self) -> impl Fn(io::Error) -> Failure {
        |cause| Failure::Local(Error::io("write", &self.part.path)(cause))
    }
}

/// Where in the file the body begins, which need not be the place that was `asked` for, and the
/// length of the whole file, if it is stated.
fn extent(response: &Response<Body>, asked: u64) -> (u64, Option<u64>) {
    if response.status() != StatusCode::PARTIAL_CONTENT {
        return (0, response.body().content_length());
    }
    let stated = || {
        let range = header(response, "content-range")?.strip_prefix("bytes ")?;
        Some((range.split_once('-')?.0.parse().ok()?, range.split_once('/')?.1.parse().ok()))
    };
    stated().unwrap_or((asked, None))
}
