//! The panel's rows: what can be driven, and then the followers, which fold away.

use crate::model::{DofId, Model, ObjectId, PerDof};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    Joint(DofId),
    Param(usize),
    /// It is listed only as a match of a search.
    Object(ObjectId),
    ParamsHeading,
    /// With how many there are.
    FollowersHeading(usize),
}

#[derive(Default)]
pub struct PanelRows {
    pub listed: Vec<Row>,
    /// For each degree of freedom, how many moving objects carry it.
    pub depths: PerDof<usize>,
    /// How many characters the longest name of a joint has.
    pub longest_name: usize,
    pub shows_followers: bool,
    /// What is being searched for, in lower case.
    search: String,
}

impl PanelRows {
    /// Lists a model, or a new version of it.
    pub fn list(&mut self, model: &Model) {
        self.depths = vec![0; model.dofs.len()].into();
        for id in model.dofs_in_order() {
            let above = model.mover_of(model.objects[model.dofs[id].object].parent);
            self.depths[id] = above.map_or(0, |above| self.depths[above] + 1);
        }
        self.longest_name = model.dofs.keys().map(|id| model.label(id).chars().count()).max().unwrap_or(0);
        let (drivable, followers): (Vec<_>, Vec<_>) =
            model.dofs_in_order().partition(|&id| model.dofs[id].is_drivable());
        let (drivable, params) = (drivable.into_iter().map(Row::Joint), (0..model.params.len()).map(Row::Param));
        self.listed = if self.search.is_empty() {
            let heading = (!followers.is_empty()).then_some(Row::FollowersHeading(followers.len()));
            let followers = followers.into_iter().filter(|_| self.shows_followers).map(Row::Joint);
            let params = (!model.params.is_empty()).then_some(Row::ParamsHeading).into_iter().chain(params);
            drivable.chain(params).chain(heading).chain(followers).collect()
        } else {
            // An object that is named as its joint is has that joint's row.
            let is_apart = |&id: &ObjectId| model.dofs_of(id).all(|own| model.dofs[own].name != model.objects[id].name);
            let objects = model.tree.order.iter().copied().filter(is_apart).map(Row::Object);
            let all = drivable.chain(params).chain(followers.into_iter().map(Row::Joint)).chain(objects);
            let mut found: Vec<_> = all.filter_map(|row| Some((self.misfit(model, row)?, row))).collect();
            found.sort_by_key(|&(misfit, _)| misfit);
            found.into_iter().map(|(_, row)| row).collect()
        };
    }

    /// Lists only the rows whose names hold a text, or all if it is empty.
    pub fn search(&mut self, model: &Model, text: &str) {
        self.search = text.trim().to_lowercase();
        self.list(model);
    }

    /// Whether a row that holds what is searched for has more to its name.
    fn misfit(&self, model: &Model, row: Row) -> Option<bool> {
        let names = match row {
            Row::Joint(id) => [model.dofs[id].name.as_str(), model.label(id)],
            Row::Param(index) => [model.params[index].name.as_str(); 2],
            Row::Object(id) => [model.objects[id].name.as_str(), model.objects[id].label()],
            Row::ParamsHeading | Row::FollowersHeading(_) => return None,
        };
        let names = names.map(str::to_lowercase);
        names.iter().any(|name| name.contains(&self.search)).then(|| !names.contains(&self.search))
    }
}
