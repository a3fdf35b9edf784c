//! Where a mesh's vertices lie at rest, once its default morph weights and its skin have moved them.

use super::buffers::{Accessor, GltfDocument};
use super::{corrupt, items};
use crate::diagnostic::Checked;
use crate::geometry::{Point, Transform, Vector};
use foldhash::HashMap;
use serde_json::Value;

/// For each joint of a skin, the map from the mesh to the scene. `nodes` says where each node lies.
pub fn joint_matrices(
    document: &GltfDocument,
    skin: &Value,
    nodes: &HashMap<u64, Transform>,
) -> Checked<Vec<Transform>> {
    let inverse_binds = skin.get("inverseBindMatrices").map(|index| document.accessor(index)).transpose()?;
    let matrix = |(at, joint): (usize, &Value)| {
        let node = joint.as_u64().and_then(|index| nodes.get(&index));
        let node = node.ok_or_else(|| corrupt(format!("`nodes` has no entry {joint:.20}")))?;
        let columns = inverse_binds.as_ref().map(|matrices| matrices.get::<16>(at)).transpose()?;
        Ok(columns.map_or(*node, |columns| node * Transform::from_column_slice(&columns)))
    };
    items(&skin["joints"]).iter().enumerate().map(matrix).collect()
}

/// The vertices of one primitive.
pub struct Vertices<'a> {
    pub positions: Accessor<'a>,
    /// Each morph target's weight and displacements.
    targets: Vec<(f64, Accessor<'a>)>,
    /// Joints and their weights, four to a set.
    influences: Vec<[Accessor<'a>; 2]>,
    joints: &'a [Transform],
}

impl<'a> Vertices<'a> {
    /// `joints` is empty unless the node has a skin.
    pub fn of(
        document: &'a GltfDocument,
        primitive: &Value,
        weights: &Value,
        joints: &'a [Transform],
    ) -> Checked<Self> {
        let attributes = &primitive["attributes"];
        let (mut targets, mut influences) = (Vec::new(), Vec::new());
        for (weight, target) in items(weights).iter().zip(items(&primitive["targets"])) {
            if let Some((weight, index)) = weight.as_f64().filter(|&weight| weight != 0.0).zip(target.get("POSITION")) {
                targets.push((weight, document.zero_filled_accessor(index)?));
            }
        }
        let set = |at: usize| attributes.get(format!("JOINTS_{at}")).zip(attributes.get(format!("WEIGHTS_{at}")));
        for (indices, weights) in (0..).map_while(set).take_while(|_| !joints.is_empty()) {
            influences.push([document.zero_filled_accessor(indices)?, document.zero_filled_accessor(weights)?]);
        }
        Ok(Self { positions: document.accessor(&attributes["POSITION"])?, targets, influences, joints })
    }

    /// If so, the skin places it in the scene, and its node does not.
    pub fn is_skinned(&self) -> bool {
        !self.influences.is_empty()
    }

    /// How many steps it takes to move one vertex.
    pub fn steps(&self) -> usize {
        self.targets.len() + self.influences.len()
    }

    pub fn get(&self, index: usize) -> Checked<Point> {
        let mut at = Point::from(self.positions.get::<3>(index)?);
        for (weight, displacements) in &self.targets {
            at += Vector::from(displacements.get::<3>(index)?) * *weight;
        }
        let (mut sum, mut total) = (Vector::zeros(), 0.0);
        for [joints, weights] in &self.influences {
            let pulls = joints.get::<4>(index)?.into_iter().zip(weights.get::<4>(index)?);
            for (joint, weight) in pulls.filter(|&(_, weight)| weight != 0.0) {
                let missing = || corrupt(format!("its skin has no joint {joint}"));
                sum += self.joints.get(joint as usize).ok_or_else(missing)?.transform_point(&at).coords * weight;
                total += weight;
            }
        }
        Ok(if total > 0.0 { (sum / total).into() } else { at })
    }
}
