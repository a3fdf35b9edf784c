//! Lists, for each tile, the clusters that may show in it, near to far.
//!
//! No triangle is read here, and none is stored for later. A tile projects the packets that it needs, after it has
//! ruled out those that what it drew first already hides.

mod clip;
mod footprint;
mod placed;
mod view;

pub use clip::{Pieces, clip_line};
pub use footprint::{Footprint, Footprints};
pub use placed::{Backs, Placed};
pub use view::{GUARD_BAND, Projected, View, normal};

use super::Item;
use super::lanes::*;
use super::surface::Packet;
use super::team::{Team, locked};
use super::tiles::{Bins, Tile, Tiling};
use fearless_simd::{Level, dispatch};
use foldhash::HashMap;
use rayon::prelude::*;
use std::sync::{Arc, Mutex};

const ITEMS_A_JOB: usize = 128;

/// What one pass over the items looks through, and for.
#[derive(Clone, Copy)]
pub struct Pass {
    pub view: View,
    pub tiling: Tiling,
    /// What becomes of the backs of one-sided items.
    pub backs: Backs,
    /// Whether packets are wanted even if they face away.
    pub see_through: bool,
    /// How many pixels beyond a triangle its ink may reach.
    pub reach: f32,
}

/// A cluster that may show.
#[derive(Clone, Copy)]
pub struct Cluster {
    item: u32,
    index: u32,
    pub footprint: Footprint,
}

/// Names a packet of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PacketId {
    pub item: usize,
    pub packet: usize,
}

/// The memory of a [`Scene`], kept for the next frame.
#[derive(Default)]
pub struct Sorter {
    team: Team<Vec<Cluster>>,
    placed: Vec<Placed>,
    clusters: Vec<Cluster>,
    bins: Bins,
}

/// Items as one pass sees them.
pub struct Scene<'a> {
    pub pass: Pass,
    pub items: &'a [Item],
    pub placed: &'a [Placed],
    clusters: &'a [Cluster],
    bins: &'a Bins,
    /// A triangle that needs clipping tends to reach many tiles, so its pieces are kept for them all.
    clipped: Mutex<HashMap<PacketId, Arc<[Pieces]>>>,
}

impl Sorter {
    pub fn sort<'a>(&'a mut self, level: Level, items: &'a [Item], pass: Pass) -> Scene<'a> {
        self.placed.resize(items.len(), Placed::default());
        let jobs = items.chunks(ITEMS_A_JOB).zip(self.placed.chunks_mut(ITEMS_A_JOB)).enumerate();
        self.team.share(jobs.len(), jobs, |found, (job, (items, placed))| {
            for (index, (item, placed)) in items.iter().zip(placed).enumerate() {
                *placed = Placed::new(item, &pass);
                let index = (job * ITEMS_A_JOB + index) as u32;
                dispatch!(level, simd => find_clusters(simd, index, item, placed, &pass, found));
            }
        });

        self.clusters.clear();
        self.team.members().iter_mut().for_each(|found| self.clusters.append(found));
        // Ties are broken so that the order does not depend on which thread found what.
        self.clusters.par_sort_unstable_by(|a, b| {
            let by_name = || (a.item, a.index).cmp(&(b.item, b.index));
            b.footprint.nearness.total_cmp(&a.footprint.nearness).then_with(by_name)
        });

        self.bins.fill(&pass.tiling, self.clusters.iter().map(|cluster| cluster.footprint.rect));
        Scene {
            pass,
            items,
            placed: &self.placed,
            clusters: &self.clusters,
            bins: &self.bins,
            clipped: Mutex::default(),
        }
    }
}

#[inline(always)]
fn find_clusters<S: Simd>(simd: S, index: u32, item: &Item, placed: &Placed, pass: &Pass, found: &mut Vec<Cluster>) {
    if let [packet] = &item.surface.packets[..] {
        let footprint = Footprints::of_packet(simd, packet, placed, &pass.view, pass.reach).union();
        found.extend(footprint.map(|footprint| Cluster { item: index, index: 0, footprint }));
    }
    for (group, bundle) in item.surface.groups.iter().enumerate() {
        let footprints = Footprints::of_bundle(simd, bundle, placed, &pass.view, pass.reach);
        for lane in each_lane(footprints.seen) {
            found.push(Cluster { item: index, index: (group * LANES + lane) as u32, footprint: footprints.get(lane) });
        }
    }
}

impl Scene<'_> {
    pub fn clusters_in(&self, tile: &Tile) -> usize {
        self.bins.of(tile).len()
    }

    #[inline(always)]
    pub fn packet(&self, id: PacketId) -> &Packet {
        &self.items[id.item].surface.packets[id.packet]
    }

    /// What can be drawn of the triangles of a packet that are not `whole`, given its corners in view space.
    #[inline(always)]
    pub fn pieces<S: Simd>(&self, id: PacketId, [a, b, c]: [Vectors<S>; 3], whole: Mask<S>) -> Arc<[Pieces]> {
        let (corners, lanes) = ([a.store(), b.store(), c.store()], each_lane(!whole));
        let cut = || clip::clip_packet(&self.pass.view, &corners, lanes).into();
        locked(&self.clipped).entry(id).or_insert_with(cut).clone()
    }

    /// Takes a visitor through the packets that may show in a tile, roughly near to far.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, tile: &Tile, visitor: &mut impl Visitor<S>) {
        for &cluster in self.bins.of(tile) {
            let cluster = &self.clusters[cluster as usize];
            if visitor.hides(&cluster.footprint) {
                continue;
            }
            let (item, index) = (cluster.item as usize, cluster.index as usize);
            let Some(bundle) = self.items[item].surface.clusters.get(index) else {
                visitor.visit(PacketId { item, packet: 0 });
                continue;
            };
            let footprints = Footprints::of_bundle(simd, bundle, &self.placed[item], &self.pass.view, self.pass.reach);
            // A large mesh is not in the cache, so all the packets are sent for before the first is read.
            let mut wanted = 0;
            for lane in each_lane(footprints.touching(&tile.rect())) {
                if !visitor.hides(&footprints.get(lane)) {
                    prefetch(simd, &self.packet(PacketId { item, packet: index * LANES + lane }).corners);
                    wanted |= 1 << lane;
                }
            }
            for lane in each_lane(Mask::from_bitmask(simd, wanted)) {
                visitor.visit(PacketId { item, packet: index * LANES + lane });
            }
        }
    }
}

/// Something that draws the packets of a tile.
pub trait Visitor<S: Simd> {
    /// Whether whatever lies within a footprint can be passed over.
    fn hides(&mut self, footprint: &Footprint) -> bool;

    fn visit(&mut self, id: PacketId);
}
