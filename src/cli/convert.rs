use super::options::Loading;
use super::posing::PosingOptions;
use anyhow::Result;
use armini::{ConvertOptions, Converted, text::count};
use std::{io::Write, path::PathBuf};

/// Write a model as URDF, MJCF, INI, glTF, STL or OBJ
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini convert lamp.ini lamp.urdf\n  armini convert robot.urdf robot.ini\n  \
                        armini convert crane crane.stl --set boom=40")]
pub struct Convert {
    /// A file, or a built-in sample
    #[arg(value_name = "IN")]
    model: PathBuf,
    /// A .urdf, .xml (MJCF), .ini, .glb, .stl or .obj file
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Write URDF or MJCF even if it cannot move as the model does
    #[arg(long)]
    lossy: bool,
    /// Replace a URDF, MJCF or INI file, or a side file, that armini did not write or that has been edited since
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
        let Self { output: ref path, lossy, force, mesh_prefix, .. } = self;
        let mut options = ConvertOptions { posing: self.posing.resolve(None)?, lossy, force, mesh_prefix };
        let check =
            |options: &ConvertOptions, from| options.check(from, path).map_err(|fault| super::usage(fault.summary()));
        check(&options, None)?;
        let loaded = self.loading.open_if(&self.model, |loaded| loaded.expands_to(path))?;
        options.posing = self.posing.resolve(loaded.mechanism.as_deref())?;
        loaded.protect(path)?;
        check(&options, loaded.format)?;
        super::signals::tidy_on_interrupt()?;
        let Converted { side_files, report } = armini::convert(loaded, path, &options)?;
        super::show(&report);
        let others = match &side_files[..] {
            [] => String::new(),
            [only] => format!(" and {}", only.display()),
            [first, ..] => {
                format!(" and {} in {}", count(side_files.len(), "file"), first.with_file_name("").display())
            }
        };
        Ok(writeln!(std::io::stdout(), "wrote {}{others}", path.display())?)
    }
}
