//! Reads the INI format into a draft. It goes on after a fault with a stand-in for what was wrong, and keeps quiet
//! about whatever follows from that, so that one run reports each mistake once.

mod classic;
mod document;
mod include;
pub mod keys;
mod lines;
mod links;
mod movement;
mod objects;
mod params;
mod settings;
mod shapes;
mod steps;
mod values;

pub use values::background;

use super::loader::{Argument, Load};
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::model::{Directory, Draft, ObjectId, Tree};
use document::Document;
use keys::Kind;
use params::Params;

/// What the readers of the sections share.
struct Reader<'a, 'l> {
    load: &'a mut Load<'l>,
    params: Params,
    draft: Draft,
    names: Directory,
    winding: settings::Winding,
    /// The objects that have a fault, whose joints and includes may not be as they were meant.
    damaged: foldhash::HashSet<ObjectId>,
    /// Whether a section's header could not be read, so that any name might have been defined in it.
    lost_section: bool,
}

pub(super) fn read(load: &mut Load, text: Span, arguments: &[Argument]) -> Checked<Draft> {
    let mut document = Document::read(text, &mut load.report)?;
    let params = Params::read(document.single(Kind::Params), arguments, &mut load.report);
    let name = super::files::stem(text.place().path());
    let draft = Draft { name, ..Draft::default() };
    let names = Directory::new(&[]);
    let mut reader = Reader {
        load,
        params,
        draft,
        names,
        winding: Default::default(),
        damaged: Default::default(),
        lost_section: document.lost_section,
    };
    reader.read_settings(&document);
    let table = reader.read_table(&mut document, text)?;
    let mut objects = reader.read_objects(&document)?;
    let lists = reader.read_lists(&mut objects, &table);
    let tree = Tree::new(&reader.draft.objects);
    let rest = tree.as_ref().ok().map(|tree| reader.place_objects(&objects, tree));
    reader.preload_meshes(&objects);
    objects.iter().enumerate().for_each(|(id, object)| reader.read_shapes(id, object));
    if let (Ok(tree), Some(rest)) = (&tree, rest) {
        reader.add_faces(table, &lists, &objects, tree, &rest);
    }
    reader.read_links(&document);
    reader.read_movement(&document);
    reader.draft.params = reader.params.adjustable();
    reader.draft.param_names = reader.params.names().iter().map(Into::into).collect();
    let unknown = arguments.iter().filter(|argument| reader.params.names().get(&argument.name).is_none());
    reader.load.refuse_arguments(unknown, "param", &reader.draft);
    reader.params.check_apart_from(&reader.names, &mut reader.load.report);
    if reader.load.report.is_full() { Err(Diagnostic::echo()) } else { Ok(reader.draft) }
}

impl Reader<'_, '_> {
    /// The value, or `None` once its fault is recorded.
    fn take<T>(&mut self, result: Checked<T>) -> Option<T> {
        self.load.report.take(result)
    }

    fn object(&self, written: Span) -> Checked<ObjectId> {
        self.look_up(&values::name(written), written, Directory::object)
    }

    fn joint(&self, name: &str, written: Span) -> Checked<ObjectId> {
        let id = self.look_up(name, written, Directory::joint)?;
        if self.damaged.contains(&id) && !self.draft.joint(id).moves() { Err(Diagnostic::echo()) } else { Ok(id) }
    }

    fn look_up(&self, name: &str, written: Span, find: fn(&Directory, &str) -> Checked<ObjectId>) -> Checked<ObjectId> {
        let is_damaged =
            |host: &str| self.names.knows(host) && self.names.object(host).is_ok_and(|id| self.damaged.contains(&id));
        let may_be_lost = self.lost_section || name.match_indices('.').take(4).any(|(dot, _)| is_damaged(&name[..dot]));
        if self.load.report.is_full() || (may_be_lost && !self.names.knows(name)) {
            return Err(Diagnostic::echo());
        }
        find(&self.names, name).map_err(|fault| fault.at(&written.place()))
    }
}
