//! Parses a file of many languages once, and not once for each.
//!
//! The first of its corpora to be opened writes the pairs of them all to a temporary file.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use bincode::config::standard;
use indexmap::IndexSet;
use itertools::Itertools;

use super::content::Text;
use super::lockstep::Lockstep;
use super::records::{Batch, Layout, Record};
use crate::corpus::file::{
    BATCH_RECORDS, Background, BadLines, Encoding, Location, MAX_BATCH_BYTES, TempFile, TempStream,
};
use crate::corpus::units::{self, Unit, UnitFormat};
use crate::parallel::lock;
use crate::{Error, Result};

/// For fewer corpora, parsing the file again costs less than the copy.
const MIN_CORPORA: usize = 4;

/// One corpus of a file that holds many.
#[derive(Clone, Debug)]
pub(crate) struct Partition {
    file: Arc<SharedFile>,
    corpus: usize,
}

#[derive(Debug)]
struct SharedFile {
    location: Location,
    texts: Vec<Text>,
    temporary: TempFile,
    /// Set once the file has been parsed.
    parsed: Mutex<Option<Arc<Parsed>>>,
}

#[derive(Debug)]
struct Parsed {
    /// For each corpus, its [`StoredUnit`]s in chunks.
    streams: Vec<TempStream>,
    /// The reasons to skip a pair, which are stored by number.
    reasons: IndexSet<&'static str>,
}

type StoredUnit = (u64, [String; 2], Option<[String; 2]>, String, Option<usize>);

impl Partition {
    /// A partition for each of the `texts` of one table or TMX file, or none if they are few.
    pub fn of_each(texts: Vec<Text>, temporary: &TempFile) -> Vec<Self> {
        let (location, count) = (texts[0].locations()[0].clone(), texts.len());
        if count < MIN_CORPORA || texts.iter().any(|text| text.locations()[0] != location) {
            return Vec::new();
        }
        let (temporary, parsed) = (temporary.clone(), Mutex::default());
        let file = Arc::new(SharedFile { location, texts, temporary, parsed });
        (0..count).map(|corpus| Self { file: Arc::clone(&file), corpus }).collect()
    }

    /// The corpus' pairs, read on a thread of their own.
    pub fn batches(&self, encoding: Option<Encoding>) -> Result<Background<Vec<Unit>, Error>> {
        let (parsed, corpus) = (self.file.parse_once(encoding)?, self.corpus);
        let path = self.file.location.path();
        Ok(Background::spawn(move |emit| {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            let mut chunks = parsed.streams[corpus].chunks().peekable();
            while let Some(chunk) = chunks.next() {
                let chunk = chunk.map_err(Error::io("read", &path))?;
                batch.extend(parsed.decode(&chunk).map_err(Error::io("read", &path))?);
                bytes += chunk.len();
                if batch.len() >= BATCH_RECORDS
                    || bytes >= MAX_BATCH_BYTES
                    || chunks.peek().is_none()
                {
                    bytes = 0;
                    if !emit(std::mem::take(&mut batch)) {
                        break;
                    }
                }
            }
            Ok(())
        }))
    }
}

impl SharedFile {
    fn parse_once(&self, encoding: Option<Encoding>) -> Result<Arc<Parsed>> {
        let mut known = lock(&self.parsed);
        if let Some(parsed) = &*known {
            return Ok(Arc::clone(parsed));
        }
        let streams = vec![self.temporary.stream(); self.texts.len()];
        let mut parsed = Parsed { streams, reasons: IndexSet::new() };
        let path = self.location.path();
        let mut store = |batches| parsed.store(batches).map_err(Error::io("read", &path));
        let (mut tables, mut selections) = (Vec::new(), Vec::new());
        for text in &self.texts {
            match text {
                Text::Rows(_, columns) => tables.push(columns),
                Text::Units(.., selection) => selections.push(selection),
                Text::Sides(_) | Text::GizaSides(_) => unreachable!("these have two languages"),
            }
        }
        if let [first, ..] = tables[..] {
            let needed = tables.iter().flat_map(|it| it.needed()).unique().collect_vec();
            let table = first.rows(&self.location, encoding, &needed)?;
            let layout = |columns| Layout { columns: Some(columns), ..Layout::default() };
            let layouts = tables.into_iter().cloned().map(layout).collect_vec();
            let mut bad_lines = vec![BadLines::default(); layouts.len()];
            for batch in (Lockstep { table, files: Vec::new() }) {
                let batch = Batch::Lines(batch?.0, Vec::new());
                let records = layouts.iter().zip(bad_lines.chunks_mut(1));
                let records = records.map(|(layout, bad_lines)| layout.records(&batch, bad_lines));
                store(records.map(|records| records.into_iter().map(unit).collect()).collect())?;
            }
            bad_lines.iter().try_for_each(|it| it.check(&path))?;
        } else {
            let mut outcome = Ok(());
            units::select(
                &self.location,
                UnitFormat::Tmx,
                &selections,
                encoding,
                &mut |batches| {
                    outcome = store(batches);
                    outcome.is_ok()
                },
            )?;
            outcome?;
        }
        Ok(Arc::clone(known.insert(Arc::new(parsed))))
    }
}

impl Parsed {
    /// Adds a batch to each corpus' stream.
    fn store(&mut self, batches: Vec<Vec<Unit>>) -> io::Result<()> {
        for (stream, units) in self.streams.iter_mut().zip(batches).filter(|it| !it.1.is_empty()) {
            let store = |Unit { line, sentences, written, key, skip }| {
                (line, sentences, written, key, skip.map(|it| self.reasons.insert_full(it).0))
            };
            let stored: Vec<StoredUnit> = units.into_iter().map(store).collect();
            stream.write_all(
                &bincode::encode_to_vec(stored, standard()).map_err(io::Error::other)?,
            )?;
        }
        Ok(())
    }

    fn decode(&self, chunk: &[u8]) -> io::Result<impl Iterator<Item = Unit>> {
        let (stored, _): (Vec<StoredUnit>, _) =
            bincode::decode_from_slice(chunk, standard()).map_err(io::Error::other)?;
        Ok(stored.into_iter().map(|(line, sentences, written, key, skip)| Unit {
            line,
            sentences,
            written,
            key,
            skip: skip.map(|number| self.reasons[number]),
        }))
    }
}

fn unit((line, record): (u64, Result<Record, &'static str>)) -> Unit {
    let skip = record.as_ref().err().copied();
    let Record { sentences, written, key, .. } = record.unwrap_or_default();
    let written = written.map(|texts| texts.map(String::from));
    Unit { line, sentences: sentences.map(String::from), written, key: key.into(), skip }
}
