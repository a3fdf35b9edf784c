use super::Cli;
use anyhow::Result;
use clap::CommandFactory;
use std::io::{Write, stdout};

/// Print a script that completes armini's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  armini completions bash > ~/.local/share/bash-completion/completions/armini")]
pub struct Completions {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "armini", &mut script);
        Ok(stdout().write_all(&script)?)
    }
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  armini man | man -l -")]
pub struct Man {
    /// Write a page for every command into this folder instead
    #[arg(long, value_name = "FOLDER")]
    into: Option<std::path::PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        Ok(match self.into {
            Some(folder) => clap_mangen::generate_to(Cli::command(), folder),
            None => clap_mangen::Man::new(Cli::command()).render(&mut stdout()),
        }?)
    }
}
