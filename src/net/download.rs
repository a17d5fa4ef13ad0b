//! Brings one file to the disk. It gets its name only when it is whole.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread;

use bytesize::ByteSize;
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};

use super::client::{Failure, POLL, accepted, chunks, header, retry, send};
use super::partial::Partial;
use crate::{Error, Progress, Result, Stage};

/// A kind of file, and how to tell that one has arrived intact.
pub(crate) struct Format {
    pub name: &'static str,
    /// How every such file begins. It may be empty.
    pub magic: &'static [u8],
    /// A quick check that the file is there and not cut short.
    pub is_whole: fn(&Path) -> bool,
    /// A full check. It may stop early once the job is cancelled.
    pub verify: fn(&File, &dyn Progress) -> io::Result<()>,
}

pub(crate) fn save(
    agent: &Agent,
    url: &str,
    path: &Path,
    format: &Format,
    progress: &dyn Progress,
) -> Result<()> {
    let failed = Error::io("write", path);
    let mut part = Partial::open(path).map_err(&failed)?;
    if part.is_none() {
        progress.stage(Stage::WaitingForDownload, None);
    }
    let part = loop {
        if let Some(part) = part {
            break part;
        }
        progress.step(0)?;
        thread::sleep(POLL);
        part = Partial::open(path).map_err(&failed)?;
    };
    if (format.is_whole)(path) {
        return Ok(());
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let transfer = Transfer { agent, url, name: &name, format, part: &part, progress };
    // Only a new greatest length is progress: a server that can't resume may fail at one place for ever.
    let mut furthest = part.len();
    let outcome = retry(&format!("download {url}"), progress, || {
        let (received, before) = (transfer.receive(), furthest);
        furthest = furthest.max(part.len());
        match received {
            Ok(()) => transfer.verify(),
            Err(Failure::Transient(_)) if furthest > before => Err(Failure::Advanced),
            Err(failure) => Err(failure),
        }
    });
    match outcome {
        Ok(()) => part.finish(path).map_err(failed),
        Err(Error::Network(problem)) if part.len() > 0 => Err(Error::Network(format!(
            "{problem}\nThe first {} are kept in {}, and the next attempt resumes from there.",
            ByteSize(part.len()).display().si(),
            part.path.display()
        ))),
        Err(error) => Err(error),
    }
}

struct Transfer<'a> {
    agent: &'a Agent,
    url: &'a str,
    name: &'a str,
    format: &'a Format,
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
        let response = send(request, self.progress)?;
        if have > 0 && response.status() == StatusCode::RANGE_NOT_SATISFIABLE {
            return Ok(());
        }
        let response = accepted(response)?;
        let (start, total) = extent(&response, have);
        let mut chunks = chunks(response.into_body(), self.progress);

        // A login page must not cost the user what has arrived so far.
        let (magic, mut head) = (if start == 0 { self.format.magic } else { &[] }, Vec::new());
        while head.len() < magic.len() {
            head.extend(chunks.next().unwrap_or_else(|| Err(self.not_whole("")))?);
        }
        if start > have || !head.starts_with(magic) {
            return Err(self.not_whole(""));
        }
        file.set_len(start).and_then(|()| file.seek(SeekFrom::End(0))).map_err(self.local())?;
        self.progress.stage(Stage::Downloading(self.name), total);
        self.progress.advance(start);

        for chunk in [Ok(head)].into_iter().chain(chunks) {
            let chunk = chunk?;
            file.write_all(&chunk).map_err(self.local())?;
            self.progress.advance(chunk.len() as u64);
        }
        // A server may send only some of a range, or state no length and then hang up.
        let is_whole = total == Some(self.part.len()) || (self.format.is_whole)(&self.part.path);
        is_whole.then_some(()).ok_or_else(|| self.not_whole(""))
    }

    /// Empties the part if it is bad.
    fn verify(&self) -> Result<(), Failure> {
        self.progress.stage(Stage::Checking(self.name), None);
        let verdict = (self.format.verify)(&self.part.file, self.progress);
        self.progress.step(0).map_err(Failure::Local)?;
        verdict.or_else(|cause| {
            self.part.file.set_len(0).map_err(self.local())?;
            Err(self.not_whole(&format!(" ({cause})")))
        })
    }

    fn not_whole(&self, detail: &str) -> Failure {
        Failure::Transient(format!("what arrived is not a whole {} file{detail}", self.format.name))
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
