//! The command line: one file a command, and the options that they share. It is part of the binary, so it can use only
//! the library's public names.

mod check;
mod clash;
mod columns;
mod convert;
mod drawing;
mod manual;
mod new;
mod numbered;
mod options;
mod parts;
mod plot;
mod pose;
mod posing;
mod remap;
mod render;
mod show;
mod signals;
mod sweep;
mod table;
mod tabulate;
mod view;

use armini::{Diagnostic, Report, samples, text};
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
use std::{io, io::Write, process::ExitCode};

const EXAMPLES: &str = "\
Examples:
  armini                              open the built-in robot arm
  armini new lamp.ini                 write a starter, then `armini lamp.ini` shows each save
  armini robot.urdf                   look at a real robot, with no ROS
  armini check crane.ini              report every mistake in a file
  armini pose crane --set boom=40     print where everything is
  armini plot hooke -o ripple.svg     draw its measures over one cycle
  armini clash geneva                 find the parts that hit one another
  armini render windmill -o mill.gif  film one cycle of its movement
  armini convert lamp.ini lamp.urdf   take a sketch onward to ROS";

/// View articulated models: write a mechanism in an INI file, see each save, and drive its joints.
#[derive(Parser)]
#[command(name = "armini", version, args_conflicts_with_subcommands = true, after_help = after_help())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Window,
}

fn after_help() -> String {
    format!("{EXAMPLES}\n\nSamples:\n  {}", samples::names().collect::<Vec<_>>().join(", "))
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Check(check::Check),
    Pose(pose::PoseCommand),
    Plot(plot::PlotCommand),
    Clash(clash::ClashCommand),
    Render(Box<render::Render>),
    Convert(convert::Convert),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    #[cfg(target_os = "linux")]
    signals::block_ignored();
    let parsed = Cli::try_parse_from(remap::expand(&Cli::command(), std::env::args_os().collect()));
    let cli = parsed.unwrap_or_else(|error| name_lookalike(error).exit());
    let outcome = match cli.command {
        None => cli.view.run(),
        Some(Command::New(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Pose(command)) => command.run(),
        Some(Command::Plot(command)) => command.run(),
        Some(Command::Clash(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Convert(command)) => command.run(),
        Some(Command::Completions(command)) => command.run(),
        Some(Command::Man(command)) => command.run(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Whoever closed the pipe has read all that they want.
    if error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    match error.downcast::<Report>().or_else(|error| error.downcast::<Diagnostic>().map(Report::from)) {
        Ok(report) => show(&report),
        Err(error) => show(&Diagnostic::error(format!("{error:#}")).into()),
    }
    ExitCode::FAILURE
}

/// Adds a tip where the word at fault holds a character that was pasted from a web page.
fn name_lookalike(mut error: clap::Error) -> clap::Error {
    let words = [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand];
    let found = words.into_iter().find_map(|kind| text::lookalike(&error.get(kind)?.to_string()));
    if let Some(tip) = found {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// Prints diagnostics, in colour where standard error takes it.
fn show(report: &Report) {
    if !report.is_empty() {
        // There is nowhere left to report a failure to.
        let _ = writeln!(anstream::stderr(), "{}\n", report.render(true));
    }
}

fn warn(message: String) {
    show(&Diagnostic::error(message).warning().into());
}

/// An error in how a command was typed, which ends with status 2.
fn usage(message: impl std::fmt::Display) -> anyhow::Error {
    Cli::command().error(clap::error::ErrorKind::ValueValidation, message).into()
}
