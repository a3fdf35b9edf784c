//! `xacro:include`.

use super::scope::{Binding, ScopeId};
use super::{Element, Expander, Value};
use crate::diagnostic::{Checked, Place};
use crate::formats::{files, locate, xml};
use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

impl Expander<'_, '_> {
    pub(super) fn include(&mut self, written: &Element, mut scope: ScopeId, out: &mut Element) -> Checked<()> {
        let address = self.attribute(written.required("filename")?, scope)?;
        let is_optional = written.attribute("optional").map_or(Ok(false), |flag| self.condition(flag, scope))?;
        if written.attribute("ns").is_some() {
            let (name, inner) = (self.required(written, "ns", scope)?, self.open_scope(scope, true)?);
            self.scopes[scope].properties.insert(name, Binding::Value(Value::Namespace(inner)));
            scope = inner;
        }
        let paths = match self.load.locate(&address.value, address.place.path(), &address.place) {
            Ok(path) => vec![path],
            Err(fault) => match matching(&files::beside(address.place.path(), &address.value)) {
                paths if paths.is_empty() && !is_optional => {
                    // Whatever it would have defined would be reported as missing too.
                    self.is_halted = true;
                    return Err(fault);
                }
                paths => paths,
            },
        };
        for path in paths {
            let identity = files::identity(&path);
            if self.open.contains(&identity) {
                return Err(address.place.error(format!("{} includes itself", path.display())));
            }
            let document = self.document(&path, &identity, &address.place).inspect_err(|_| self.is_halted = true)?;
            self.open.push(identity);
            self.children(&document, scope, out);
            self.open.pop();
        }
        Ok(())
    }

    fn document(&mut self, path: &Path, identity: &Path, from: &Place) -> Checked<Rc<Element>> {
        // Asking the disk is as slow as expanding this much.
        self.spend(10_000)?;
        if !self.documents.contains_key(identity) {
            let root = xml::parse(self.load.files.source(path, Some(from))?.span())?;
            self.documents.insert(identity.to_owned(), Rc::new(root));
        }
        Ok(self.documents[identity].clone())
    }
}

/// The files that fit a name with one `*` in it.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let wanted = name(pattern);
    let Some((start, end)) = wanted.split_once('*') else { return Vec::new() };
    let fits = |path: &PathBuf| name(path).strip_prefix(start).is_some_and(|rest| rest.ends_with(end));
    locate::entries(&files::beside(pattern, ".")).into_iter().filter(fits).collect()
}
