//! Builds, look-ups and dumps through the library, with SQLite beside the look-ups.
//!
//! It uses the sample unless `PIVOT_BENCH_INDEX` names an index, and `PIVOT_BENCH_TEXT` running
//! text to draw phrases from.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use criterion::{Criterion, Throughput};
use pivot::corpus::Input;
use pivot::export::DumpOptions;
use pivot::{BuildOptions, Index, QueryOptions};
use rusqlite::Connection;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/sample");
const QUERIES: usize = 50_000;
const SELECT: &str =
    "SELECT paraphrase, score, probability FROM rows WHERE phrase = ? ORDER BY place";

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let sample_index = folder.path().join("sample.index");
    let options = BuildOptions { inputs: vec![Input::path(SAMPLE)], ..Default::default() };
    let build = || pivot::build(&options, &sample_index, &());
    build()?;

    let setting = |name, default: PathBuf| env::var_os(name).map_or(default, PathBuf::from);
    let index = Index::open(setting("PIVOT_BENCH_INDEX", sample_index.clone()))?;
    let text =
        fs::read_to_string(setting("PIVOT_BENCH_TEXT", Path::new(SAMPLE).join("sample.en")))?;

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("build the sample", |bencher| bencher.iter(build));
    criterion.bench_function("open", |bencher| bencher.iter(|| Index::open(index.path())));
    criterion.bench_function("dump", |bencher| {
        bencher.iter(|| index.dump(&DumpOptions::default(), io::sink()))
    });
    look_ups(&mut criterion, &index, &draw_phrases(&text), folder.path())?;
    criterion.final_summary();
    Ok(())
}

/// Runs of one to four words, in lower case.
fn draw_phrases(text: &str) -> Vec<String> {
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw =
        || words[random.usize(..words.len() - 4)..][..random.usize(1..=4)].join(" ").to_lowercase();
    (0..QUERIES).map(|_| draw()).collect()
}

fn look_ups(
    criterion: &mut Criterion,
    index: &Index,
    phrases: &[String],
    folder: &Path,
) -> anyhow::Result<()> {
    let mut group = criterion.benchmark_group("look up");
    group.throughput(Throughput::Elements(phrases.len() as u64));
    let mut time = |name: &str, look_up: &mut dyn FnMut(&str) -> usize| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| phrases.iter().map(|phrase| look_up(phrase)).sum::<usize>())
        });
    };

    time("Index::query", &mut |phrase| index.query(phrase).unwrap().len());
    let mut searcher = index.searcher(&QueryOptions::default())?;
    time("Searcher::query", &mut |phrase| searcher.query(phrase).unwrap().len());

    let path = load_into_sqlite(index, folder)?;
    let tuning = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA mmap_size = 8000000000";
    for (name, pragmas) in [("SQLite", ""), ("SQLite, tuned", tuning)] {
        let database = Connection::open(&path)?;
        database.execute_batch(pragmas)?;
        let mut select = database.prepare(SELECT)?;
        time(name, &mut |phrase| {
            let rows = select.query_map([phrase], |row| <(String, f64, f64)>::try_from(row));
            rows.unwrap().map(black_box).count()
        });
    }
    Ok(())
}

/// Puts the dump in a table that is its own covering index, and returns the database's path.
fn load_into_sqlite(index: &Index, folder: &Path) -> anyhow::Result<PathBuf> {
    let dump = folder.join("dump.tsv");
    index.dump_to_path(&DumpOptions::default(), &dump, &())?;
    let path = folder.join("dump.sqlite");
    let database = Connection::open(&path)?;
    database.execute_batch(
        "PRAGMA journal_mode = OFF;
         CREATE TABLE rows (phrase TEXT, place INTEGER, paraphrase TEXT, score REAL, probability REAL,
                            PRIMARY KEY (phrase, place)) WITHOUT ROWID;
         BEGIN",
    )?;
    let mut insert = database.prepare("INSERT INTO rows VALUES (?, ?, ?, ?, ?)")?;
    for (place, line) in (0_i64..).zip(fs::read_to_string(dump)?.lines()) {
        let cells: Vec<_> = line.split('\t').collect();
        insert.execute((cells[0], place, cells[1], cells[2], cells[3]))?;
    }
    drop(insert);
    database.execute_batch("COMMIT")?;
    Ok(path)
}
