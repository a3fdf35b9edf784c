//! One model's file with its includes in place, and its compiler settings, default classes and assets.

use super::styled::{Styled, unknown};
use crate::diagnostic::{Checked, Span};
use crate::import::load::Load;
use crate::import::xml::{self, Attribute, Element};
use crate::limits::{INCLUDE_DEPTH, XML_DEPTH};
use crate::paths;
use foldhash::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The class that elements have unless they name another.
pub const MAIN_CLASS: usize = 0;

pub struct MjcfDocument {
    pub root: Element,
    /// The attributes of all `<compiler>`s, the last first.
    pub compiler: Element,
    classes: Vec<Class>,
    class_names: HashMap<String, usize>,
    /// By tag and name.
    assets: HashMap<(String, String), Element>,
    /// The document of each `<model>` asset.
    pub models: HashMap<String, usize>,
}

struct Class {
    parent: Option<usize>,
    /// For each tag, the attributes that the class gives it, the last first.
    elements: HashMap<String, Element>,
}

/// The document of this text, and then those of the models that it lists, at any depth.
pub fn read_all(load: &mut Load, text: Span) -> Checked<Vec<MjcfDocument>> {
    let mut documents = vec![MjcfDocument::read(load, text)?];
    let mut known = HashMap::from_iter([(load.files.world.identity(text.location().path()), 0)]);
    let mut next = 0;
    while let Some(document) = documents.get(next) {
        let listed: Vec<_> = document.root.all("asset").flat_map(|assets| assets.all("model")).cloned().collect();
        for model in listed {
            let file = model.required("file")?;
            let path = find(load, documents[next].root.location.path(), "", file);
            let index = *known.entry(load.files.world.identity(&path)).or_insert(documents.len());
            if index == documents.len() {
                let source = load.files.source(&path, Some(&file.location))?;
                documents.push(MjcfDocument::read(load, source.span())?);
            }
            let name = model.get("name").or(documents[index].root.get("model")).unwrap_or_default().to_owned();
            documents[next].models.insert(name, index);
        }
        next += 1;
    }
    Ok(documents)
}

/// A file in a folder that is given from the model's own file or, failing that, from the file that names it.
fn find(load: &mut Load, model: &Path, folder: &str, file: &Attribute) -> PathBuf {
    let written = Path::new(folder).join(file.value.replace('\\', "/"));
    let (written, near) = (written.to_string_lossy(), file.location.path());
    load.addresses.insert((model.to_owned(), written.to_string()));
    let places = [paths::beside(model, &written), paths::beside(near, &written), paths::beside(near, &file.value)];
    let tried = if near == model { 1 } else { places.len() };
    places[..tried].iter().find(|place| load.files.note(place).is_some()).unwrap_or(&places[0]).clone()
}

impl MjcfDocument {
    fn read(load: &mut Load, text: Span) -> Checked<Self> {
        let (mut root, path) = (xml::parse(text)?, text.location().path().to_owned());
        let mut included = HashSet::from_iter([load.files.world.identity(&path)]);
        IncludeExpander { load, model: &path, included: &mut included }.expand(&mut root, [0, 0])?;
        let mut compiler = Element::new("compiler".into(), root.location.clone());
        root.all("compiler").for_each(|element| merge(&mut compiler, element));
        if let Some(global) = compiler.attribute("coordinate").filter(|written| written.value == "global") {
            return Err(global.location.error("global coordinates are not read").hint("MuJoCo 2.3.3 can convert them"));
        }
        let main = Class { parent: None, elements: HashMap::default() };
        let (class_names, assets, models) =
            (HashMap::from_iter([("main".into(), MAIN_CLASS)]), Default::default(), Default::default());
        let sections = std::mem::take(&mut root.children);
        let mut document = Self { root, compiler, classes: vec![main], class_names, assets, models };
        for section in &sections {
            match section.name.as_str() {
                "default" => document.read_class(section, MAIN_CLASS)?,
                "asset" => section.children.iter().for_each(|asset| document.add_asset(asset)),
                _ => {}
            }
        }
        document.root.children = sections;
        // Files that are never read are noted too, so that no output replaces one.
        document.assets.values().for_each(|asset| _ = document.file_of(load, asset));
        Ok(document)
    }

    fn read_class(&mut self, default: &Element, class: usize) -> Checked<()> {
        for child in &default.children {
            if child.name == "default" {
                let name = child.required("class")?;
                if self.class_names.insert(name.value.clone(), self.classes.len()).is_some() {
                    return Err(name.location.error(format!("there are two classes named `{}`", name.value)));
                }
                self.classes.push(Class { parent: Some(class), elements: HashMap::default() });
                self.read_class(child, self.classes.len() - 1)?;
            } else {
                let empty = || Element::new(child.name.clone(), child.location.clone());
                merge(self.classes[class].elements.entry(child.name.clone()).or_insert_with(empty), child);
            }
        }
        Ok(())
    }

    fn add_asset(&mut self, asset: &Element) {
        let after_file = || asset.get("file").map(|file| paths::stem(Path::new(&file.replace('\\', "/"))));
        if let Some(name) = asset.get("name").map(String::from).or_else(after_file) {
            self.assets.insert((asset.name.clone(), name), asset.clone());
        }
    }

    /// The class that an element's attribute `key` names, or else `inherited`.
    pub fn class(&self, element: &Element, key: &str, inherited: usize) -> Checked<usize> {
        let Some(Attribute { value, location, .. }) = element.attribute(key) else { return Ok(inherited) };
        let known = self.class_names.keys().map(String::as_str);
        self.class_names.get(value).copied().ok_or_else(|| unknown("class", value, location, known))
    }

    /// An element with what its classes give to the tag `tag`.
    pub fn styled<'a>(&'a self, element: &'a Element, tag: &str, inherited: usize) -> Checked<Styled<'a>> {
        let classes =
            std::iter::successors(Some(self.class(element, "class", inherited)?), |&own| self.classes[own].parent);
        Ok(Styled::new(element, classes.filter_map(|class| self.classes[class].elements.get(tag))))
    }

    /// The asset that an attribute such as `mesh` names.
    pub fn asset(&self, name: &Attribute) -> Checked<Styled<'_>> {
        let known = self.assets.keys().filter(|(tag, _)| *tag == name.name).map(|(_, name)| name.as_str());
        let asset = self.assets.get(&(name.name.clone(), name.value.clone()));
        self.styled(
            asset.ok_or_else(|| unknown(&name.name, &name.value, &name.location, known))?,
            &name.name,
            MAIN_CLASS,
        )
    }

    /// Where the file of a mesh or a texture is.
    pub fn file_of(&self, load: &mut Load, asset: &Element) -> Option<PathBuf> {
        self.file_in(load, asset, "file")
    }

    /// The same for the file in any of its attributes.
    pub fn file_in(&self, load: &mut Load, asset: &Element, attribute: &str) -> Option<PathBuf> {
        let mut file = asset.attribute(attribute).filter(|_| asset.name != "model")?.clone();
        if self.compiler.get("strippath") == Some("true") {
            file.value = file.value.rsplit(['/', '\\']).next()?.to_owned();
        }
        let own = self.compiler.get(if asset.name == "texture" { "texturedir" } else { "meshdir" });
        Some(find(load, self.root.location.path(), own.or(self.compiler.get("assetdir")).unwrap_or_default(), &file))
    }
}

/// The later element's attributes come first, and so win.
fn merge(into: &mut Element, later: &Element) {
    into.attributes.retain(|earlier| later.attribute(&earlier.name).is_none());
    into.attributes.splice(..0, later.attributes.iter().cloned());
}

struct IncludeExpander<'a, 'l> {
    load: &'a mut Load<'l>,
    model: &'a Path,
    included: &'a mut HashSet<PathBuf>,
}

impl IncludeExpander<'_, '_> {
    /// Replaces each `<include>` within an element, which is so many elements and files deep.
    fn expand(&mut self, element: &mut Element, [levels, files]: [usize; 2]) -> Checked<()> {
        if levels > XML_DEPTH.most {
            return Err(element.location.error(format!("elements are nested deeper than {XML_DEPTH}")));
        }
        for mut child in std::mem::take(&mut element.children) {
            if child.name != "include" {
                self.expand(&mut child, [levels + 1, files])?;
                element.children.push(child);
                continue;
            }
            let file = child.required("file")?;
            let path = find(self.load, self.model, "", file);
            if files == INCLUDE_DEPTH.most {
                return Err(file.location.error(format!("includes are nested deeper than {INCLUDE_DEPTH}")));
            } else if !self.included.insert(self.load.files.world.identity(&path)) {
                let fault = file.location.error(format!("{} is already included", path.display()));
                return Err(fault.hint("use <attach> or <replicate> for copies"));
            }
            let mut root = xml::parse(self.load.files.source(&path, Some(&file.location))?.span())?;
            self.expand(&mut root, [levels, files + 1])?;
            element.children.append(&mut root.children);
        }
        Ok(())
    }
}
