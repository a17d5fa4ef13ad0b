//! Reads a file of many languages once, not once for each.
//!
//! The first of its corpora to be opened deals the pairs of them all out to a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bincode::config::standard;
use itertools::Itertools;

use super::background::Background;
use super::bad_lines::Tally;
use super::columns::Cut;
use super::records::{Batch, Layout, Record};
use super::tracks::{BATCH_RECORDS, next_rows};
use super::units::{self, MAX_BATCH_BYTES, Markup, Unit};
use super::{Content, Corpus, Encoding, Location, Text};
use crate::{Error, Result};

/// For fewer corpora, parsing the file again costs less than the copy.
const MIN_CORPORA: usize = 4;

/// One corpus' part of a file that several share.
#[derive(Clone, Debug)]
pub(super) struct Share {
    spread: Arc<Spread>,
    corpus: usize,
}

#[derive(Debug)]
struct Spread {
    location: Location,
    texts: Vec<Text>,
    /// Once they are dealt, where each corpus' runs of pairs are in the store.
    runs: Mutex<Option<Vec<Vec<Range<u64>>>>>,
    store: Arc<Mutex<Store>>,
}

/// The temporary file. All spreads share one, since a process may open only so many.
#[derive(Debug, Default)]
struct Store {
    file: Option<File>,
    /// The reasons to skip a pair, which the file has by number.
    reasons: Vec<&'static str>,
}

/// A [`Unit`] as the file has it.
type Stored = (u64, [String; 2], Option<usize>);

/// Takes a run of pairs for the corpus with this number.
type Deal<'a> = &'a mut dyn FnMut(usize, Vec<Unit>) -> Result<()>;

/// Gives a share to each of the corpora that come from one table or TMX file with many others.
pub(super) fn share_files(corpora: &mut [Corpus]) {
    let with_text = |corpus: &Corpus| match &corpus.content {
        Content::Pairs(text, links) if links.is_empty() => match text {
            Text::Rows(_, columns) if matches!(columns.cut, Cut::Table(..)) => Some(text.clone()),
            Text::Units(_, Markup::Tmx, _) => Some(text.clone()),
            _ => None,
        },
        _ => None,
    };
    let store = Arc::default();
    let sharing = corpora.iter_mut().filter_map(|corpus| Some((with_text(corpus)?, corpus)));
    for group in sharing.into_group_map_by(|(_, corpus)| corpus.path()).into_values() {
        let (texts, corpora): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let location = texts[0].locations()[0].clone();
        if texts.len() >= MIN_CORPORA && texts.iter().all(|it| it.locations()[0] == location) {
            let spread = Arc::new(Spread {
                location,
                texts,
                runs: Mutex::default(),
                store: Arc::clone(&store),
            });
            for (at, corpus) in corpora.into_iter().enumerate() {
                corpus.share = Some(Share { spread: Arc::clone(&spread), corpus: at });
            }
        }
    }
}

impl Share {
    pub fn location(&self) -> &Location {
        &self.spread.location
    }

    /// The corpus' pairs, read on a thread of their own.
    pub fn batches(&self, encoding: Option<Encoding>) -> Background<Vec<Unit>, Error> {
        let Self { spread, corpus } = self.clone();
        Background::spawn(move |emit| {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            for run in spread.runs(corpus, encoding)? {
                bytes += (run.end - run.start) as usize;
                batch.extend(lock(&spread.store).read(run).map_err(temporary)?);
                if batch.len() >= BATCH_RECORDS || bytes >= MAX_BATCH_BYTES {
                    bytes = 0;
                    if !emit(std::mem::take(&mut batch)) {
                        return Ok(());
                    }
                }
            }
            if !batch.is_empty() {
                emit(batch);
            }
            Ok(())
        })
    }
}

impl Spread {
    fn runs(&self, corpus: usize, encoding: Option<Encoding>) -> Result<Vec<Range<u64>>> {
        let mut dealt = lock(&self.runs);
        if let Some(runs) = &*dealt {
            return Ok(runs[corpus].clone());
        }
        let mut runs = vec![Vec::new(); self.texts.len()];
        let deal: Deal = &mut |corpus, units| {
            if !units.is_empty() {
                runs[corpus].push(lock(&self.store).write(units).map_err(temporary)?);
            }
            Ok(())
        };
        match &self.texts[0] {
            Text::Rows(..) => self.deal_rows(encoding, deal)?,
            _ => self.deal_units(encoding, deal)?,
        }
        Ok(dealt.insert(runs)[corpus].clone())
    }

    fn deal_units(&self, encoding: Option<Encoding>, deal: Deal) -> Result<()> {
        let selections = self.texts.iter().filter_map(|text| match text {
            Text::Units(.., selection) => Some(selection),
            _ => None,
        });
        let mut outcome = Ok(());
        units::select(
            &self.location,
            Markup::Tmx,
            &selections.collect_vec(),
            encoding,
            &mut |runs| {
                outcome = runs.into_iter().enumerate().try_for_each(|(at, run)| deal(at, run));
                outcome.is_ok()
            },
        )?;
        outcome
    }

    fn deal_rows(&self, encoding: Option<Encoding>, deal: Deal) -> Result<()> {
        let columns = self.texts.iter().filter_map(|text| match text {
            Text::Rows(_, columns) => Some(columns),
            _ => None,
        });
        let needed = columns.clone().flat_map(|it| it.needed()).unique().collect_vec();
        let rows = columns.clone().next().map(|it| it.rows(&self.location, encoding, &needed));
        let Some(mut table) = rows.transpose()?.flatten() else { return Ok(()) };
        let layout = |columns| Layout { columns, text_is_giza: false, links: Vec::new() };
        let mut readers = columns.map(|it| (layout(Some(it.clone())), Tally::new(1))).collect_vec();
        while let Some((rows, _)) = next_rows(&mut table, &mut [])? {
            let batch = Batch::Rows(rows, Vec::new());
            for (corpus, (layout, tally)) in readers.iter_mut().enumerate() {
                deal(corpus, layout.records(&batch, tally).into_iter().map(unit).collect())?;
            }
        }
        readers.iter().try_for_each(|(_, tally)| tally.files[0].check(table.path()))
    }
}

impl Store {
    fn write(&mut self, units: Vec<Unit>) -> io::Result<Range<u64>> {
        let mut number = |reason| {
            self.reasons.iter().position(|known| *known == reason).unwrap_or_else(|| {
                self.reasons.push(reason);
                self.reasons.len() - 1
            })
        };
        let store = |unit: Unit| (unit.line, unit.sentences, unit.skip.map(&mut number));
        let stored: Vec<Stored> = units.into_iter().map(store).collect();
        let bytes = bincode::encode_to_vec(stored, standard()).map_err(io::Error::other)?;
        let start = self.file()?.seek(SeekFrom::End(0))?;
        self.file()?.write_all(&bytes)?;
        Ok(start..start + bytes.len() as u64)
    }

    fn read(&mut self, run: Range<u64>) -> io::Result<Vec<Unit>> {
        let mut bytes = vec![0; (run.end - run.start) as usize];
        self.file()?.seek(SeekFrom::Start(run.start))?;
        self.file()?.read_exact(&mut bytes)?;
        let (stored, _): (Vec<Stored>, _) =
            bincode::decode_from_slice(&bytes, standard()).map_err(io::Error::other)?;
        let unit = |(line, sentences, skip): Stored| Unit {
            line,
            sentences,
            skip: skip.map(|number| self.reasons[number]),
        };
        Ok(stored.into_iter().map(unit).collect())
    }

    fn file(&mut self) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        Ok(self.file.insert(file))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unit((line, record): (u64, Result<Record, &'static str>)) -> Unit {
    let skip = record.as_ref().err().copied();
    let sentences = record.map(|record| record.sentences.map(String::from)).unwrap_or_default();
    Unit { line, sentences, skip }
}

fn temporary(cause: io::Error) -> Error {
    Error::io("write", &std::env::temp_dir())(cause)
}
