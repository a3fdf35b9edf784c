//! Gathers loose faces into meshes whose triangles share their corners, which is how the renderer finds creases.

use super::{OwnMaterial, Piece, corrupt, holes};
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::geometry::{self, Mesh, Point, Transform, Uv};
use crate::limits::{CORNERS_WITH_HOLES, MESH_NODES, TRIANGLES};
use foldhash::HashMap;
use std::sync::Arc;

/// Limits triangulation, whose time is quadratic in the corners of a concave face.
const MOST_CORNERS_TO_CUT: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Point,
    pub color: Option<Color>,
    pub uv: Option<Uv>,
}

impl From<Point> for Corner {
    fn from(at: Point) -> Self {
        Self { at, color: None, uv: None }
    }
}

/// A face's colour, the bits of its opacity and the address of its texture, and whether its corners have colours.
type Coloring = ((Option<Color>, u32, usize), bool);

#[derive(Default)]
pub struct Welder {
    /// That of the faces that come next.
    pub material: OwnMaterial,
    /// Whether faces keep their texture coordinates even if they have no texture.
    pub keeps_uvs: bool,
    builders: Vec<PieceBuilder>,
    by_coloring: HashMap<Coloring, usize>,
    last_used: usize,
    triangles: usize,
    scratch: Vec<u32>,
}

#[derive(Default)]
struct PieceBuilder {
    coloring: Coloring,
    material: OwnMaterial,
    mesh: Mesh,
    /// The texture coordinates that each position has in the face that is being added.
    uvs: Vec<Uv>,
    known: HashMap<([u64; 3], u32), u32>,
}

/// Refuses more triangles than a model may have.
pub fn check_triangles(triangles: usize) -> Checked<()> {
    if triangles > TRIANGLES.most { Err(corrupt(format!("it has more than {TRIANGLES}"))) } else { Ok(()) }
}

/// Refuses a scene that has too many nodes. This also stops a ring of nodes.
pub fn check_nodes(visited: usize) -> Checked<()> {
    if visited > MESH_NODES.most {
        return Err(corrupt(format!("its nodes form a ring, or repeat past {MESH_NODES}")));
    }
    Ok(())
}

impl Welder {
    pub fn new(keeps_uvs: bool) -> Self {
        Self { keeps_uvs, ..Self::default() }
    }

    /// Reserves memory for a closed surface of this many triangles.
    pub fn reserve(&mut self, triangles: usize) {
        let at = self.builder(false);
        self.builders[at].mesh.triangles.reserve(triangles);
        self.builders[at].known.reserve(triangles / 2);
    }

    /// Adds a face, which may be concave. Points and lines are skipped.
    pub fn face(&mut self, corners: &[Corner]) -> Checked<()> {
        self.face_with_holes(corners, &[])
    }

    /// `holes` says where each hole starts in `corners`.
    fn face_with_holes(&mut self, corners: &[Corner], holes: &[usize]) -> Checked<()> {
        if corners.len() < 3 {
            return Ok(());
        }
        self.triangles += corners.len() - 2 + 2 * holes.len();
        check_triangles(self.triangles)?;
        let at = self.builder(corners.iter().all(|corner| corner.color.is_some()));
        let builder = &mut self.builders[at];
        self.scratch.clear();
        for corner in corners {
            self.scratch.push(builder.index(corner)?);
        }
        let first = builder.mesh.triangles.len();
        match self.scratch[..] {
            [a, b, c] => builder.mesh.triangles.push([a, b, c]),
            _ if !holes.is_empty() => holes::add_face(&mut builder.mesh, &self.scratch, holes),
            _ if corners.len() <= MOST_CORNERS_TO_CUT && builder.mesh.add_face(&self.scratch).is_ok() => {}
            _ => builder.mesh.add_convex_face(&self.scratch),
        }
        if corners[0].uv.is_some() && (self.keeps_uvs || self.material.texture.is_some()) {
            builder.map(first, corners, &self.scratch);
        }
        Ok(())
    }

    /// Adds faces that lie in a node of a scene.
    pub fn placed(&mut self, faces: &Faces, transform: &Transform) -> Checked<()> {
        let is_mirrored = geometry::is_mirroring(transform);
        let (mut rest, mut moved) = (&faces.corners[..], Vec::new());
        for (at, &size) in faces.sizes.iter().enumerate() {
            let holes = faces.holes.get(&at).map_or(&[][..], Vec::as_slice);
            let face = rest.split_off(..size as usize).unwrap_or_default();
            moved.clear();
            moved.extend(face.iter().map(|corner| Corner { at: transform.transform_point(&corner.at), ..*corner }));
            if is_mirrored {
                // Holes may run either way.
                moved[..holes.first().copied().unwrap_or(face.len())].reverse();
            }
            self.face_with_holes(&moved, holes)?;
        }
        Ok(())
    }

    fn builder(&mut self, has_vertex_colors: bool) -> usize {
        let OwnMaterial { color, opacity, texture } = &self.material;
        let address = texture.as_ref().map_or(0, |texture| Arc::as_ptr(texture) as usize);
        let coloring = ((*color, opacity.to_bits(), address), has_vertex_colors);
        if self.builders.get(self.last_used).is_none_or(|builder| builder.coloring != coloring) {
            self.last_used = *self.by_coloring.entry(coloring).or_insert_with(|| {
                self.builders.push(PieceBuilder {
                    coloring,
                    material: self.material.clone(),
                    ..PieceBuilder::default()
                });
                self.builders.len() - 1
            });
        }
        self.last_used
    }

    pub fn finish(self) -> Vec<Piece> {
        let piece = |PieceBuilder { material, mut mesh, .. }| {
            if !mesh.diagonals.is_empty() {
                mesh.diagonals.resize(mesh.triangles.len(), 0);
            }
            if !mesh.uvs.is_empty() {
                mesh.uvs.resize(mesh.triangles.len(), Default::default());
            }
            Piece { mesh: Arc::new(mesh), material }
        };
        self.builders.into_iter().filter(|builder| !builder.mesh.triangles.is_empty()).map(piece).collect()
    }
}

impl PieceBuilder {
    /// Gives texture coordinates to the triangles from `first` on, which a face's corners have become.
    fn map(&mut self, first: usize, corners: &[Corner], indices: &[u32]) {
        let Self { mesh, uvs, .. } = self;
        uvs.resize(mesh.positions.len(), Uv::default());
        corners.iter().zip(indices).for_each(|(corner, &index)| uvs[index as usize] = corner.uv.unwrap_or_default());
        mesh.uvs.resize(first, Default::default());
        mesh.uvs.extend(mesh.triangles[first..].iter().map(|triangle| triangle.map(|index| uvs[index as usize])));
    }

    fn index(&mut self, corner: &Corner) -> Checked<u32> {
        let color = corner.color.filter(|_| self.coloring.1);
        // Adding zero makes -0 the same as 0.
        let bits = [corner.at.x, corner.at.y, corner.at.z].map(|coordinate| (coordinate + 0.0).to_bits());
        let next = self.mesh.positions.len() as u32;
        let index = *self.known.entry((bits, color.map_or(0, Color::pixel))).or_insert(next);
        if index == next {
            if !corner.at.iter().all(|coordinate| coordinate.abs() <= f64::from(f32::MAX)) {
                return Err(corrupt("one of its coordinates is not a finite number"));
            }
            self.mesh.positions.push(corner.at);
            self.mesh.colors.extend(color);
        }
        Ok(index)
    }
}

/// How a list of corners makes faces.
#[derive(Clone, Copy)]
pub enum Topology {
    Triangles,
    Strip,
    Fan,
    Polygon,
}

impl Topology {
    pub fn triangle_count(self, corners: usize) -> usize {
        if let Self::Triangles = self { corners / 3 } else { corners.saturating_sub(2) }
    }
}

/// Faces that are not yet placed.
#[derive(Default)]
pub struct Faces {
    corners: Vec<Corner>,
    sizes: Vec<u32>,
    /// Where the holes start among the corners of each face that has any.
    holes: HashMap<usize, Vec<usize>>,
    pub triangles: usize,
}

impl Faces {
    pub fn add_with_holes(&mut self, mut corners: Vec<Corner>, holes: Vec<Vec<Corner>>) -> Checked<()> {
        let mut starts = Vec::new();
        let has_area = corners.len() >= 3;
        for hole in holes.into_iter().filter(|hole| has_area && hole.len() >= 3) {
            starts.push(corners.len());
            corners.extend(hole);
        }
        if !starts.is_empty() {
            if corners.len() > CORNERS_WITH_HOLES.most {
                return Err(corrupt(format!("a polygon with holes has more than {CORNERS_WITH_HOLES}")));
            }
            self.triangles += 2 * starts.len();
            self.holes.insert(self.sizes.len(), starts);
        }
        self.add(Topology::Polygon, &corners)
    }

    pub fn add(&mut self, topology: Topology, corners: &[Corner]) -> Checked<()> {
        let triangles = topology.triangle_count(corners.len());
        self.triangles += triangles;
        check_triangles(self.triangles)?;
        let triangle = |at: usize| match topology {
            Topology::Triangles => [3 * at, 3 * at + 1, 3 * at + 2],
            Topology::Strip => [at + at % 2, at + 1 - at % 2, at + 2],
            Topology::Fan | Topology::Polygon => [0, at + 1, at + 2],
        };
        match topology {
            _ if triangles == 0 => {}
            Topology::Polygon => {
                self.corners.extend(corners);
                self.sizes.push(corners.len() as u32);
            }
            _ => {
                self.corners.extend((0..triangles).flat_map(triangle).map(|at| corners[at]));
                self.sizes.extend(std::iter::repeat_n(3, triangles));
            }
        }
        Ok(())
    }
}
