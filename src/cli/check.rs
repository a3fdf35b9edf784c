use super::options::Loading;
use anyhow::Result;
use armini::text::{count, number};
use armini::{LoadOptions, Loaded, Loader, Mechanism, Report, Severity};
use std::{io::Write, path::PathBuf};

/// Report every error and warning in some models
#[derive(clap::Args)]
#[command(after_help = "Example:\n  armini check crane.ini robot.urdf")]
pub struct Check {
    /// Files, or built-in samples
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,
    #[command(flatten)]
    loading: Loading,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let (mut loader, mut all_sound) =
            (Loader::new(LoadOptions { checked_planes: usize::MAX, ..self.loading.options() }), true);
        for (path, mut loaded) in self.models.iter().zip(loader.load_all(&self.models)) {
            loaded.audit();
            let Loaded { mechanism, report, .. } = loaded;
            super::show(&report);
            all_sound &= !report.has_errors();
            let written = writeln!(std::io::stdout(), "{}: {}", path.display(), summary(mechanism.as_deref(), &report));
            // A closed pipe must not turn a failed check into a pass.
            written
                .or_else(|error| if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
        }
        if all_sound { Ok(()) } else { Err(Report::default().into()) }
    }
}

fn summary(model: Option<&Mechanism>, report: &Report) -> String {
    let diagnostics = report.diagnostics();
    let warnings = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Warning).count();
    let mut facts = match model.filter(|_| !report.has_errors()) {
        Some(model) => {
            let mut facts =
                vec!["ok".into(), count(model.objects().count(), "object"), count(model.joints().count(), "joint")];
            facts.extend(model.loops().next().map(|_| count(model.loops().count(), "loop")));
            facts.push(count(model.triangle_count(), "triangle"));
            facts.extend(
                (model.triangle_count() > 0).then(|| format!("size {}{}", number(model.size()), model.unit().suffix())),
            );
            facts
        }
        None => vec![format!(
            "{}{}",
            if report.is_full() { "at least " } else { "" },
            count(diagnostics.len() - warnings, "error")
        )],
    };
    facts.extend((warnings > 0).then(|| count(warnings, "warning")));
    facts.join(", ")
}
