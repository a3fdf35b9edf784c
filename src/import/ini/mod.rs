//! Reads the INI format into a draft. After an error it goes on with a placeholder, and suppresses follow-on errors, so
//! that one run reports each mistake once.

mod classic;
mod collisions;
mod continued;
mod couplings;
mod cuts;
mod document;
mod functions;
mod include;
mod joints;
pub mod keys;
mod lines;
mod loops;
mod masses;
mod measures;
mod movement;
mod numbers;
mod objects;
mod params;
mod resolver;
mod settings;
mod shapes;
mod solids;
mod steps;
mod text;
mod values;

pub use numbers::{
    is_in_radians, parse_axis, parse_background, parse_formula, parse_ground, parse_number, parse_numbers,
};

use super::load::Load;
use super::options::Argument;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::model::{Draft, Tree};
use crate::paths;
use classic::hierarchy::{self, Hierarchy};
use classic::{faces, table};
use document::Document;
use keys::Kind;
use objects::Includer;
use params::Params;
use resolver::Resolver;

/// The measures of a file that is not the outermost are not read.
pub(super) fn read(
    load: &mut Load,
    text: Span,
    arguments: &[Argument],
    is_outermost: bool,
    includer: &mut Includer,
) -> Checked<Draft> {
    let joined = std::cell::OnceCell::new();
    let mut document = Document::read(text, &joined, &mut load.report)?;
    let text = joined.get().map_or(text, |source| source.span());
    let params = Params::read(document.single(Kind::Params), arguments, load.called.clone(), &mut load.report);
    let mut draft = Draft { name: paths::stem(text.location().path()), ..Draft::default() };
    let winding = settings::read(&document, &params, &mut draft, &mut load.report);
    let (names, damaged) = Default::default();
    let mut resolver = Resolver { params, names, damaged, lost_section: document.lost_section };

    let table = table::read(&mut document, text, &resolver, load)?;
    let mut written = objects::read(&document, &mut resolver, &mut draft, load, includer)?;
    let lists = hierarchy::read_lists(&mut written.raw, &table, &mut load.report);
    hierarchy::infer_parents(&mut draft.objects.raw, &written.raw, &lists.points);
    // A ring of parents is reported when the draft is built.
    let placed = Tree::new(&draft.objects).ok().map(|tree| (objects::place(&mut draft.objects, &written, &tree), tree));
    shapes::read(&written, &resolver, &mut draft, load);
    if let Some((rest, tree)) = placed.filter(|_| !table.points.is_empty()) {
        let is_sure = !resolver.lost_section && !written.iter().any(|object| object.fields.is_damaged);
        let hierarchy = Hierarchy { written: &written.raw, objects: &draft.objects.raw, tree: &tree, is_sure };
        let (geoms, points) = faces::build(table, &lists, &hierarchy, &rest, winding, load);
        draft.geoms.extend(geoms);
        draft.point_tables.insert(0, points);
    }
    collisions::take_over(&written, &mut draft);
    draft.couplings.extend(couplings::read(&document, &resolver, &mut load.report));
    movement::read(&document, &resolver, &mut draft, &mut load.report);
    let own_loops = loops::read(&document, &resolver, &draft, &mut load.report);
    draft.loops.extend(own_loops);
    if is_outermost {
        draft.measures = measures::read(Some(&document), &load.options.measures, &resolver, &draft, &mut load.report);
    }

    let params = resolver.params;
    (draft.params, draft.param_names) = (params.adjustable(), params.names().iter().map(Into::into).collect());
    load.refuse_arguments(arguments.iter().filter(|given| params.names().get(&given.name).is_none()), "param", &draft);
    params.check_apart_from(&resolver.names, &mut load.report);
    if load.report.is_full() { Err(Diagnostic::echo()) } else { Ok(draft) }
}

/// Gives a model of another format the measures that come with the load.
pub(super) fn add_measures(load: &mut Load, draft: &mut Draft) {
    if !load.options.measures.is_empty() {
        let (params, damaged) = Default::default();
        let resolver = Resolver { params, names: draft.directory(), damaged, lost_section: false };
        draft.measures = measures::read(None, &load.options.measures, &resolver, draft, &mut load.report);
    }
}
