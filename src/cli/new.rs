use anyhow::Result;
use armini::{ModelFormat, samples};
use std::{io::Write, path::PathBuf};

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
        if ModelFormat::of_name(&self.file).is_some_and(|format| format != ModelFormat::Ini) {
            let (asked, ini) = (self.file.display(), self.file.with_extension("ini"));
            return Err(super::usage(format!(
                "`new` writes INI, and {asked} would be read as another format; write {} and `armini convert` that",
                ini.display()
            )));
        }
        super::signals::tidy_on_interrupt()?;
        let copies = samples::copy(self.from.as_deref(), &self.file)?;
        let mut out = std::io::stdout();
        copies.iter().try_for_each(|path| writeln!(out, "wrote {}", path.display()))?;
        Ok(writeln!(out, "open it with `armini {}`, then edit it and save", self.file.display())?)
    }
}
