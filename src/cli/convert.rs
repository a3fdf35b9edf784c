use super::options::{Loading, keyword, number};
use super::posing::PosingOptions;
use anyhow::Result;
use armini::{ConvertOptions, Converted, Keyword, PartFormat, PartOptions, Posing, text::count};
use std::collections::BTreeSet;
use std::{io::Write, path::PathBuf};

/// Write a model as URDF, MJCF, INI, glTF, STL or OBJ, or each of its parts to print or cut
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini convert lamp.ini lamp.urdf\n  armini convert robot.urdf robot.ini\n  \
                        armini convert crane crane.stl --set boom=40\n  armini convert walker cuts --each svg --kerf 0.2")]
pub struct Convert {
    /// A file, or a built-in sample
    #[arg(value_name = "IN")]
    model: PathBuf,
    /// A .urdf, .xml (MJCF), .ini, .glb, .stl or .obj file, or a folder for the parts
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Write a file for each distinct part, in millimetres, and print a parts list
    #[arg(long, value_name = "FORMAT", value_parser = keyword::<PartFormat>(), ignore_case = true, conflicts_with_all = ["lossy", "mesh_prefix"])]
    each: Option<PartFormat>,
    /// The width that the cutter takes away: each cut of an SVG or DXF moves away from its part by half of it
    #[arg(long, value_name = "MM", value_parser = number, allow_hyphen_values = true, requires = "each")]
    kerf: Option<f64>,
    /// Write URDF or MJCF even if it cannot move as the model does
    #[arg(long)]
    lossy: bool,
    /// Replace a URDF, MJCF or INI file, a side file or a part that armini did not write or that has been edited since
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
        if let Some(format) = self.each {
            return self.parts(&PartOptions { format, kerf: self.kerf.unwrap_or(0.0), force: self.force });
        }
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
            all => {
                let folders = BTreeSet::from_iter(all.iter().map(|file| file.with_file_name("").display().to_string()));
                let folders = Vec::from_iter(folders.iter().map(|own| if own.is_empty() { "./" } else { own }));
                format!(" and {} in {}", count(all.len(), "file"), folders.join(" and "))
            }
        };
        Ok(writeln!(std::io::stdout(), "wrote {}{others}", path.display())?)
    }

    fn parts(&self, options: &PartOptions) -> Result<()> {
        options.check().map_err(|fault| super::usage(fault.summary()))?;
        if self.posing.resolve(None)? != Posing::default() {
            return Err(super::usage("a part is the same in every pose, so `--each` takes no posing option"));
        }
        let extension = self.output.extension().and_then(|extension| PartFormat::from_word(extension.to_str()?));
        if !self.output.is_dir() && (extension.is_some() || self.output.exists()) {
            return Err(super::usage(format!(
                "`--each` writes into a folder, and {} names a file",
                self.output.display()
            )));
        }
        let loaded = self.loading.open(&self.model)?;
        super::signals::tidy_on_interrupt()?;
        let list = armini::write_parts(loaded, &self.output, options)?;
        super::show(&list.report);
        super::parts::write_list(&list.parts, &self.output, options.format, &mut std::io::stdout().lock())
    }
}
