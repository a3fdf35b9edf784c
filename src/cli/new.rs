use crate::diagnostic::Diagnostic;
use crate::formats::{Loader, export::names_another_format, output::Staged, samples};
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

/// Write a model to start from; it never replaces a file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini new lamp.ini\n  armini new walker.ini --from hexapod")]
pub struct New {
    /// The file to write
    file: PathBuf,
    /// Copy a sample, with the files that it includes, instead of the starter
    #[arg(long, value_name = "SAMPLE")]
    from: Option<String>,
}

impl New {
    pub fn run(self) -> Result<()> {
        if names_another_format(&self.file) {
            let (asked, ini) = (self.file.display(), self.file.with_extension("ini"));
            return Err(super::usage(format!(
                "`new` writes INI, and {asked} would be read as another format; write {} and `armini convert` that",
                ini.display()
            )));
        }
        let original = match &self.from {
            Some(name) => samples::find(name.trim_end_matches(".ini")).ok_or_else(|| {
                Diagnostic::error(format!("there is no sample `{name}`")).suggest(name, samples::names())
            })?,
            None => samples::STARTER.into(),
        };
        let folder = self.file.parent().unwrap_or(Path::new(""));
        let mut pieces = Loader::default().load_built_in(&original).files;
        pieces.remove(&original);
        let mut copies = Vec::new();
        for (path, piece) in
            pieces.keys().map(|piece| (folder.join(piece), piece)).chain([(self.file.clone(), &original)])
        {
            let text = samples::file(piece).with_context(|| format!("{} is not built in", piece.display()))?;
            // An earlier copy of the same sample may have brought this piece already.
            if *piece != original && fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
                continue;
            }
            ensure!(
                path.symlink_metadata().is_err(),
                "{} already exists, and `new` never replaces a file",
                path.display()
            );
            copies.push((path, text));
        }
        super::signals::tidy_on_interrupt()?;
        let mut staged = Staged::default();
        for (path, text) in &copies {
            staged.add_folder(path.parent().unwrap_or(folder))?;
            staged.add(path, |out| out.write_all(text.as_bytes()))?;
        }
        staged.create()?;
        let mut out = std::io::stdout();
        copies.iter().try_for_each(|(path, _)| writeln!(out, "wrote {}", path.display()))?;
        Ok(writeln!(out, "open it with `armini {}`, then edit it and save", self.file.display())?)
    }
}
