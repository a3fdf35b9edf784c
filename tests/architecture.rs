//! The rules of `docs/architecture.md` that the compiler does not keep.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// Such as `["render", "raster"]`.
type ModulePath = Vec<String>;

/// What one source file names and declares, outside its tests.
#[derive(Default)]
struct Module {
    /// Every path that it writes.
    paths: Vec<Vec<String>>,
    /// The path behind each name that it imports.
    imports: BTreeMap<String, Vec<String>>,
    types: Vec<String>,
}

impl Module {
    fn import(&mut self, mut path: Vec<String>, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(step) => return self.import([path, vec![step.ident.to_string()]].concat(), &step.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(path.clone(), tree)),
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(plain) => (&plain.ident, &plain.ident),
            UseTree::Rename(renamed) => (&renamed.ident, &renamed.rename),
        };
        path.push(last.to_string());
        self.imports.insert(name.to_string(), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(inner) if inner.ident == "tests" => return,
            Item::Use(import) => self.import(Vec::new(), &import.tree),
            Item::Struct(declared) => self.types.push(declared.ident.to_string()),
            Item::Enum(declared) => self.types.push(declared.ident.to_string()),
            Item::Trait(declared) => self.types.push(declared.ident.to_string()),
            Item::Type(declared) => self.types.push(declared.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

fn modules() -> BTreeMap<ModulePath, Module> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = glob::glob(&format!("{}/**/*.rs", glob::Pattern::escape(root.to_str().unwrap()))).unwrap();
    let mut modules = BTreeMap::new();
    for file in files.map(Result::unwrap) {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        let mut path: ModulePath = stem.iter().map(|part| part.to_str().unwrap().to_owned()).collect();
        if !path.iter().any(|part| ["main", "tests", "testing"].contains(&part.as_str())) {
            path.retain(|part| part != "mod" && part != "lib");
            let module: &mut Module = modules.entry(path).or_default();
            module.visit_file(&syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap());
        }
    }
    modules
}

/// The module that declares what `path` names, through any re-exports.
fn resolve(modules: &BTreeMap<ModulePath, Module>, from: &[String], path: &[String]) -> ModulePath {
    let mut at = from.to_vec();
    for (index, step) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(step)].concat();
        match step.as_str() {
            "crate" => at.clear(),
            "super" => _ = at.pop(),
            "self" => {}
            _ if modules.contains_key(&child) => at = child,
            _ => {
                let imported = modules[&at].imports.get(step).filter(|imported| imported[0] != *step);
                return imported.map_or(at.clone(), |path_there| {
                    resolve(modules, &at, &[path_there, &path[index + 1..]].concat())
                });
            }
        }
    }
    at
}

/// For each module, the others in the same folder that it, or anything inside it, uses.
fn uses_among_siblings() -> BTreeMap<String, BTreeSet<String>> {
    let (modules, mut uses) = (modules(), BTreeMap::<_, BTreeSet<_>>::new());
    for (from, module) in &modules {
        for to in module.paths.iter().map(|path| resolve(&modules, from, path)) {
            if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
                uses.entry(from[..=depth].join("::")).or_default().insert(to[..=depth].join("::"));
            }
        }
    }
    uses
}

#[test]
fn imports_form_no_ring() {
    let mut uses = uses_among_siblings();
    assert!(uses["scene"].contains("render") && uses["import::ini::objects"].contains("import::ini::document"));
    // Take away whatever uses nothing that is left, or is used by nothing that is left. Only rings remain.
    loop {
        let before = uses.clone();
        uses.values_mut().for_each(|used| used.retain(|module| before.contains_key(module)));
        uses.retain(|module, used| !used.is_empty() && before.values().any(|others| others.contains(module)));
        if uses == before {
            break;
        }
    }
    assert!(uses.is_empty(), "these use one another: {uses:#?}");
}

#[test]
fn each_layer_uses_only_those_below_it_in_the_docs() {
    let page = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `src/`")).take_while(|line| line.starts_with('|'));
    let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split(','));
    let layers: Vec<_> = names.map(|name| name.trim_matches([' ', '`', '/']).trim_end_matches(".rs")).collect();
    let level = |name: &str| layers.iter().position(|&layer| layer == name).unwrap_or_else(|| panic!("list `{name}`"));
    for (module, used) in uses_among_siblings().iter().filter(|(module, _)| !module.contains("::") && *module != "cli")
    {
        used.iter().for_each(|other| assert!(level(module) < level(other), "`{module}` uses `{other}`"));
    }
}

#[test]
fn no_two_types_share_a_name() {
    let mut homes = BTreeMap::<_, Vec<_>>::new();
    for (path, module) in modules() {
        module.types.into_iter().for_each(|name| homes.entry(name).or_default().push(path.join("::")));
    }
    assert_eq!(homes["Model"], ["model"]);
    homes.retain(|_, homes| homes.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}
