//! Names for what a file leaves unnamed, or names twice.

use foldhash::{HashMap, HashSet};

/// Makes names that nothing else has.
pub struct FreshNames {
    taken: HashSet<String>,
    /// How many have been tried for each stem.
    tried: HashMap<String, usize>,
}

impl FreshNames {
    pub fn besides(taken: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { taken: taken.into_iter().map(|name| name.to_string()).collect(), tried: HashMap::default() }
    }

    /// The stem itself, or else with `_2`, `_3` and so on.
    pub fn after(&mut self, stem: &str) -> String {
        let tried = self.tried.entry(stem.into()).or_default();
        loop {
            *tried += 1;
            let name = if *tried == 1 { stem.into() } else { format!("{stem}_{tried}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
