//! The flag that loads a model.

use std::path::PathBuf;

use pivot::{Index, Model};

#[derive(clap::Args)]
pub struct ModelFlag {
    /// Let a masked language model judge each word in its sentence: auto, a name on the Hugging
    /// Face hub, or a folder. The first use of auto downloads 0.6 GB for English, else 1.1 GB
    #[arg(long, value_name = "auto|NAME|FOLDER")]
    model: Option<PathBuf>,
}

impl ModelFlag {
    pub fn is_given(&self) -> bool {
        self.model.is_some()
    }

    /// The model for `index`, if the flag is given.
    pub fn load(&self, index: &Index) -> anyhow::Result<Option<Model>> {
        let Some(source) = &self.model else { return Ok(None) };
        let manifest = index.manifest();
        anyhow::ensure!(
            manifest.packing.is_none(),
            "--model needs the index that this one was packed from"
        );
        anyhow::ensure!(
            manifest.has_pivots(),
            "--model needs an index made by `pivot build`, and not by `{}`",
            manifest.method
        );
        loading::load(source, &manifest.language).map(Some)
    }
}

#[cfg(feature = "model")]
mod loading {
    use std::path::Path;

    use pivot::{Model, Progress, Stage};

    use crate::cli::note;
    use crate::cli::progress::Reporter;
    use crate::cli::summary::sized;

    pub fn load(source: &Path, language: &str) -> anyhow::Result<Model> {
        Ok(Model::load(source, language, &Downloads::default())?)
    }

    /// Says the size of each file before it comes, even where no bar is shown.
    #[derive(Default)]
    struct Downloads(Reporter);

    impl Progress for Downloads {
        fn stage(&self, stage: Stage, steps: Option<u64>) {
            if let (Stage::Downloading(file), Some(bytes)) = (stage, steps) {
                note!("The model's {file} is not in the cache, and has {}.", sized(bytes));
            }
            self.0.stage(stage, steps);
        }

        fn advance(&self, steps: u64) {
            self.0.advance(steps);
        }
    }
}

#[cfg(not(feature = "model"))]
mod loading {
    pub fn load(_: &std::path::Path, _: &str) -> anyhow::Result<pivot::Model> {
        anyhow::bail!("--model needs a pivot that was compiled with the Cargo feature `model`")
    }
}
