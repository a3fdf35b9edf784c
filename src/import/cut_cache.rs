//! Cuts each solid once, and again only when something that it is made from has changed.

use crate::geometry::csg::{self, Combined, CutFault, Operand};
use crate::limits::OBJECT_CUT_WORK;
use foldhash::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

type Outcome = Result<Arc<Combined>, (CutFault, usize)>;

#[derive(Default)]
pub struct CutCache {
    /// Each outcome, and the number of the load that last used it.
    entries: HashMap<Recipe, (Outcome, u64)>,
    load: u64,
}

#[derive(PartialEq)]
struct Recipe(Vec<Operand>);

impl Eq for Recipe {}

impl Hash for Recipe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for Operand { pieces, transform, is_cut } in &self.0 {
            let positions = pieces.iter().flat_map(|(mesh, _)| &mesh.positions).flat_map(|position| position.iter());
            transform.iter().chain(positions).for_each(|number| (number + 0.0).to_bits().hash(state));
            pieces.iter().for_each(|(_, color)| (is_cut, color.map(|color| color.0)).hash(state));
        }
    }
}

impl CutCache {
    pub fn get(&mut self, operands: Vec<Operand>) -> Outcome {
        let cut = |Recipe(operands): &Recipe| (csg::combine(operands, OBJECT_CUT_WORK.most as f64).map(Arc::new), 0);
        let (outcome, used) = self.entries.entry(Recipe(operands)).or_insert_with_key(cut);
        *used = self.load;
        outcome.clone()
    }

    pub fn begin(&mut self) {
        self.load += 1;
    }

    /// Forgets what this load has not used.
    pub fn trim(&mut self) {
        self.entries.retain(|_, (_, used)| *used == self.load);
    }
}

#[cfg(test)]
mod tests {
    use crate::Loader;
    use std::sync::Arc;

    #[test]
    fn only_an_object_that_has_changed_is_cut_again() {
        let mut loader = Loader::default();
        let mut meshes = |width: &str| {
            let object = |name, width| format!("[OBJECT {name}]\nBar = {width}, 1, 0,0, 9,0\nSphere = 1 | cut\n");
            let loaded = loader.load_text("a.ini", &(object("a", width) + &object("b", "5"))).mechanism?;
            Some([0, 1].map(|at| loaded.model.geoms[at].shape.mesh().clone()))
        };
        let [first, typo, second, third] = ["3", "oops", "4", "3"].map(&mut meshes);
        let [first, second, third] = [first, second, third].map(Option::unwrap);
        assert!(typo.is_none() && first[0] != second[0] && Arc::ptr_eq(&first[1], &second[1]));
        assert!(first[0] == third[0] && !Arc::ptr_eq(&first[0], &third[0]), "what is no longer used is forgotten");
    }
}
