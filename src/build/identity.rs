//! Which folder of the work folder is a build's own, and what its workers are told there.
//!
//! The folder's name is a hash of all that decides the index. A build with other inputs or settings
//! thus never meets these files.

use std::fs;
use std::io::{Read, Write};
use std::path::{self, Path, PathBuf};

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::options::BuildOptions;
use super::work::CODE_VERSION;
use crate::corpus::{Found, Location};
use crate::parallel::{checkpoint, map_in_order};
use crate::store::AtomicFile;
use crate::{Error, Progress, Result, Stage};

const OPTIONS_FILE: &str = "options.json";

/// Creates or finds the build's folder in `work_dir`, and writes its workers' options there.
pub(super) fn prepare_folder(
    work_dir: &Path,
    options: &BuildOptions,
    found: &Found,
    progress: &dyn Progress,
) -> Result<PathBuf> {
    if let Some(path) = found.corpora.iter().map(|it| it.path()).find(|it| it.to_str().is_none()) {
        return Err(Error::input(&path, None, "with `work_dir`, a corpus' path must be UTF-8"));
    }
    let work_dir = fs::create_dir_all(work_dir)
        .and_then(|()| path::absolute(work_dir))
        .map_err(Error::io("create", work_dir))?;
    progress.stage(Stage::Checking("the inputs"), None);
    let mut options = BuildOptions { save_links: None, work_dir: None, ..options.clone() };
    let folder = work_dir.join(format!("build-{:032x}", key(&options, found)?));
    if serde_json::to_vec(&options.inputs).is_err() {
        options.inputs.clear();
    }

    let path = folder.join(OPTIONS_FILE);
    fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
    let mut file = AtomicFile::create(&path)?;
    file.write_all(&to_json(&options)?).map_err(Error::io("write", &path))?;
    file.commit()?;
    Ok(folder)
}

/// The options that [`prepare_folder`] has left in a build's `folder`.
pub(super) fn worker_options(folder: &Path) -> Result<BuildOptions> {
    let path = folder.join(OPTIONS_FILE);
    let json = fs::read(&path).map_err(Error::io("read the work file", &path))?;
    serde_json::from_slice(&json).map_err(|cause| Error::input(&path, None, cause.to_string()))
}

/// Whether another process would find the same corpora from the same `options`.
pub(super) fn can_workers_read(options: &BuildOptions, found: &Found) -> bool {
    let is_shared = |file: &Path| {
        file.is_absolute()
            && file.is_file()
            && !file.starts_with("/dev")
            && !file.starts_with("/proc")
    };
    serde_json::to_vec(&options.inputs).is_ok()
        && found.locations().filter_map(Location::file).all(is_shared)
}

fn key(options: &BuildOptions, found: &Found) -> Result<u128> {
    let mut key = Xxh3::new();
    key.update(CODE_VERSION.as_bytes());
    let settings = BuildOptions { inputs: vec![], memory: None, temp_dir: None, ..options.clone() };
    key.update(&to_json(&settings)?);
    // An input in memory has no JSON. It is known by its content alone.
    for input in &options.inputs {
        key.update(&serde_json::to_vec(input).unwrap_or_default());
    }
    for it in &found.corpora {
        key.update(format!("{:?}", (&it.name, &it.pivot, it.kind(), it.path())).as_bytes());
    }
    // An archive is read once, however many of its members are used.
    let files = found.locations().filter_map(Location::file);
    let files = files.chain(options.language_model.files().iter().map(AsRef::as_ref)).unique();
    let supplied = found.locations().filter(|it| it.file().is_none()).cloned();
    let sources = files.map(|file| Location::File(file.to_owned())).chain(supplied).collect_vec();
    map_in_order(
        sources.iter(),
        || vec![0; 1 << 20],
        |buffer, it| hash(it, buffer),
        |hash| {
            key.update(&hash.to_le_bytes());
            Ok(())
        },
    )?;
    Ok(key.digest128())
}

/// The hash of the content. That of a pipe can't be known, so it equals no other.
fn hash(source: &Location, buffer: &mut [u8]) -> Result<u128> {
    if !source.can_be_read_twice() {
        return Ok(fastrand::u128(..) ^ u128::from(std::process::id()));
    }
    let path = source.path();
    let (mut stream, mut hash) = (source.open().map_err(Error::io("read", &path))?, Xxh3::new());
    while let len @ 1.. = stream.read(buffer).map_err(Error::io("read", &path))? {
        checkpoint()?;
        hash.update(&buffer[..len]);
    }
    Ok(hash.digest128())
}

fn to_json(options: &BuildOptions) -> Result<Vec<u8>> {
    let json = serde_json::to_vec_pretty(options);
    json.map_err(|cause| Error::Request(format!("`work_dir` cannot record the options: {cause}")))
}
