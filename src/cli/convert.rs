use super::options::Loading;
use super::posing::PosingOptions;
use crate::appearance::Keyword;
use crate::diagnostic::{Diagnostic, Report, count, list};
use crate::formats::export::{Export, Format, is_ini, lost_in_urdf};
use crate::kinematics::Posing;
use anyhow::Result;
use std::{io::Write, path::PathBuf};

/// Write a model as URDF, INI, glTF, STL or OBJ
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini convert lamp.ini lamp.urdf\n  armini convert robot.urdf robot.ini\n  \
                        armini convert crane crane.stl --set boom=40")]
pub struct Convert {
    /// A file, or a built-in sample
    #[arg(value_name = "IN")]
    model: PathBuf,
    /// A .urdf, .ini, .glb, .stl or .obj file
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Write URDF even if it cannot move as the model does
    #[arg(long)]
    lossy: bool,
    /// Replace a URDF or INI file, or a side file, that armini did not write or that has been edited since
    #[arg(long)]
    force: bool,
    /// What goes before the path of each mesh in URDF, such as package://my_robot/urdf
    #[arg(long, value_name = "PREFIX", default_value = "", hide_default_value = true)]
    mesh_prefix: String,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let (path, posing) = (&self.output, Posing::from(self.posing));
        let format = Format::of(path)
            .ok_or_else(|| super::usage(format!("{} must end in one of {}", path.display(), list(Format::words()))))?;
        if format == Format::Urdf && posing != Posing::default() {
            return Err(super::usage("URDF holds no pose; to keep one, write .ini, .glb, .stl or .obj"));
        }
        let opened = self.loading.open(&self.model)?;
        opened.protect(path)?;
        let mechanism = &opened.mechanism;
        if format == Format::Ini && (!self.model.is_file() || is_ini(&self.model)?) {
            return Err(super::usage(
                "this model is INI already: copy the file or, for a sample, use `armini new FILE --from SAMPLE`",
            ));
        }
        let mut report = Report::default();
        for loss in if format == Format::Urdf { lost_in_urdf(&mechanism.model) } else { Vec::new() } {
            report.add(if self.lossy { loss.warning() } else { loss });
        }
        if report.has_errors() {
            return Err(report.into());
        }
        let state = &mechanism.pose(&posing)?;
        super::signals::tidy_on_interrupt()?;
        let protect = &|path: &_| opened.protect(path).map_err(std::io::Error::other);
        let export =
            Export { mechanism, state, format, path, mesh_prefix: &self.mesh_prefix, force: self.force, protect };
        let summary = export.write()?;
        super::show(&report);
        if !summary.not_carried.is_empty() {
            let left_out = Vec::from_iter(summary.not_carried).join(", ");
            super::show(&Diagnostic::error(format!("not carried over: {left_out}")).warning().into());
        }
        let companions = match &summary.companions[..] {
            [] => String::new(),
            [only] => format!(" and {}", only.display()),
            [first, ..] => {
                format!(" and {} in {}", count(summary.companions.len(), "file"), first.with_file_name("").display())
            }
        };
        Ok(writeln!(std::io::stdout(), "wrote {}{companions}", path.display())?)
    }
}
