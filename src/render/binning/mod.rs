//! Binning: lists, for each tile, the meshlets that may show in it, near to far.
//!
//! Triangles are not binned or stored. Each tile projects the packets that it needs, after skipping those hidden by
//! what it has already drawn.

mod clip;
mod instance;
mod screen_bounds;
mod view_space;

pub use clip::{Pieces, clip_line};
pub use instance::{Backs, Instance};
pub use screen_bounds::{ScreenBounds, WideScreenBounds};
pub use view_space::{GUARD_BAND, Projected, ViewSpace, normal};

use super::Item;
use super::lanes::*;
use super::prepared_mesh::{BvhNode, Packet};
use super::tiles::{Bins, PixelBox, Slab, Tile, Tiling};
use super::worker_pool::{WorkerPool, locked};
use fearless_simd::{Level, dispatch};
use foldhash::HashMap;
use rayon::prelude::*;
use std::sync::{Arc, Mutex};

const ITEMS_A_JOB: usize = 128;
/// Fewer than this are sorted before other threads would wake.
const MESHLETS_TO_SHARE: usize = 8192;
const PREFETCHED: usize = 2;

/// The view, tiling and culling rules of one pass over the items.
#[derive(Clone, Copy)]
pub struct Pass {
    pub view: ViewSpace,
    pub tiling: Tiling,
    pub selection: ItemSelection,
    /// What becomes of the backs of one-sided items.
    pub backs: Backs,
    /// Whether to keep packets that face away.
    pub keeps_backs: bool,
    /// How many pixels a triangle's drawn edges may extend beyond it.
    pub reach: f32,
    /// Whether spheres are drawn just inside the facets of a cylinder of the same radius. Where the two touch, their
    /// facets would otherwise cross in a ragged seam.
    pub inset_spheres: bool,
}

/// Which items a pass draws.
#[derive(Clone, Copy, PartialEq)]
pub enum ItemSelection {
    All,
    Opaque,
    Translucent,
    ShadowCasters,
}

impl ItemSelection {
    pub fn holds(self, item: &Item) -> bool {
        match self {
            Self::All => true,
            Self::Opaque => !item.is_translucent(),
            Self::Translucent => item.is_translucent() && item.alpha() > 0,
            Self::ShadowCasters => item.opacity > 0.5,
        }
    }
}

/// A meshlet that may show.
#[derive(Clone, Copy)]
pub struct Meshlet {
    item: u32,
    index: u32,
    pub screen_bounds: ScreenBounds,
    slab: Slab,
}

/// Identifies a packet of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PacketId {
    pub item: usize,
    pub packet: usize,
}

/// Bins items. It owns the buffers of a [`Binned`], so that the next frame can reuse them.
#[derive(Default)]
pub struct Binner {
    workers: WorkerPool<Vec<Meshlet>>,
    instances: Vec<Instance>,
    meshlets: Vec<Meshlet>,
    bins: Bins,
}

/// The items of one pass, binned into tiles.
pub struct Binned<'a> {
    pub pass: Pass,
    pub items: &'a [Item],
    pub instances: &'a [Instance],
    /// Each item's packets and meshlets. Reaching them through the item would miss the cache twice more.
    sources: Vec<(&'a [Packet], &'a [BvhNode])>,
    meshlets: &'a [Meshlet],
    bins: &'a Bins,
    /// A triangle that needs clipping tends to span many tiles, so its pieces are cached.
    clipped: Mutex<HashMap<PacketId, Arc<[Pieces]>>>,
}

impl Binner {
    pub fn bin<'a>(&'a mut self, level: Level, items: &'a [Item], pass: Pass) -> Binned<'a> {
        self.instances.resize(items.len(), Instance::default());
        let mut sources = vec![Default::default(); items.len()];
        let outputs = self.instances.chunks_mut(ITEMS_A_JOB).zip(sources.chunks_mut(ITEMS_A_JOB));
        let jobs = items.chunks(ITEMS_A_JOB).zip(outputs).enumerate();
        self.workers.run(jobs.len(), jobs, |found, (job, (items, (instances, sources)))| {
            // In a loop of their own, these cache misses overlap.
            for (item, source) in items.iter().zip(&mut *sources) {
                *source = (&item.prepared.packets[..], &item.prepared.meshlets[..]);
            }
            for (index, (item, instance)) in items.iter().zip(instances).enumerate() {
                if let Some((next, ([packet], _))) = items.get(index + PREFETCHED).zip(sources.get(index + PREFETCHED))
                {
                    dispatch!(level, simd => {
                        prefetch(simd, &*next.prepared);
                        prefetch(simd, &packet.corners);
                    });
                }
                if !pass.selection.holds(item) {
                    continue;
                }
                *instance = Instance::new(item, &pass);
                let index = (job * ITEMS_A_JOB + index) as u32;
                dispatch!(level, simd => find_meshlets(simd, index, item, instance, &pass, found));
            }
        });

        self.meshlets.clear();
        self.workers.scratch_memory().iter_mut().for_each(|found| self.meshlets.append(found));
        // Ties are broken so that the order does not depend on which thread found what.
        let nearer = |a: &Meshlet, b: &Meshlet| {
            let by_name = || (a.item, a.index).cmp(&(b.item, b.index));
            b.screen_bounds.inverse_depth.total_cmp(&a.screen_bounds.inverse_depth).then_with(by_name)
        };
        if self.meshlets.len() < MESHLETS_TO_SHARE {
            self.meshlets.sort_unstable_by(nearer);
        } else {
            self.meshlets.par_sort_unstable_by(nearer);
        }

        self.bins.fill(&pass.tiling, self.meshlets.iter().map(|meshlet| (meshlet.screen_bounds.rect, meshlet.slab)));
        Binned {
            pass,
            items,
            instances: &self.instances,
            sources,
            meshlets: &self.meshlets,
            bins: &self.bins,
            clipped: Mutex::default(),
        }
    }
}

#[inline(always)]
fn find_meshlets<S: Simd>(
    simd: S,
    index: u32,
    item: &Item,
    instance: &Instance,
    pass: &Pass,
    found: &mut Vec<Meshlet>,
) {
    if let [packet] = &item.prepared.packets[..] {
        let bounds = screen_bounds::of_packet(simd, packet, instance, &pass.view, pass.reach);
        found.extend(bounds.map(|(screen_bounds, slab)| Meshlet { item: index, index: 0, screen_bounds, slab }));
    }
    for (group, node) in item.prepared.groups.iter().enumerate() {
        let screen_bounds = WideScreenBounds::of_node(simd, node, instance, &pass.view, pass.reach);
        for lane in each_lane(screen_bounds.seen) {
            found.push(Meshlet {
                item: index,
                index: (group * LANES + lane) as u32,
                screen_bounds: screen_bounds.get(lane),
                slab: Slab::default(),
            });
        }
    }
}

impl Binned<'_> {
    pub fn meshlets_in(&self, tile: &Tile) -> usize {
        self.bins.of(tile).len()
    }

    #[inline(always)]
    pub fn packet(&self, id: PacketId) -> &Packet {
        &self.sources[id.item].0[id.packet]
    }

    /// The item of each meshlet whose bounds hold a pixel, near to far.
    pub fn items_at(&self, pixel: [usize; 2]) -> impl Iterator<Item = usize> {
        let listed = self.bins.of(&self.pass.tiling.tile_at(pixel)).iter().map(|&at| &self.meshlets[at as usize]);
        let holds = move |meshlet: &&Meshlet| {
            let (PixelBox { low, high }, Slab { normal, middle, half }) = (meshlet.screen_bounds.rect, meshlet.slab);
            let along = (pixel[0] as f32 + 0.5) * normal[0] + (pixel[1] as f32 + 0.5) * normal[1];
            (along - middle).abs() <= half
                && (0..2).all(|axis| (low[axis]..=high[axis]).contains(&(pixel[axis] as i32)))
        };
        listed.filter(holds).map(|meshlet| meshlet.item as usize)
    }

    /// How many packets an item has.
    #[inline(always)]
    pub fn packet_count(&self, item: usize) -> usize {
        self.sources[item].0.len()
    }

    /// The clipped pieces of a packet's triangles that are not `whole`, given its corners in view space.
    #[inline(always)]
    pub fn pieces<S: Simd>(&self, id: PacketId, [a, b, c]: [Vectors<S>; 3], whole: Mask<S>) -> Arc<[Pieces]> {
        let (corners, lanes) = ([a.store(), b.store(), c.store()], each_lane(!whole));
        let cut = || clip::clip_packet(&self.pass.view, &corners, lanes).into();
        locked(&self.clipped).entry(id).or_insert_with(cut).clone()
    }

    /// Takes a visitor through the packets that may show in a tile, roughly near to far.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, tile: &Tile, visitor: &mut impl Visitor<S>) {
        // A large model is not in the cache, so each packet is prefetched a few turns before it is visited.
        let (mut waiting, mut turn) = ([None; PREFETCHED], 0);
        let listed = self.bins.of(tile);
        for (place, &meshlet) in listed.iter().enumerate() {
            if let Some(next) = listed.get(place + 2).map(|&next| &self.meshlets[next as usize]) {
                let (packets, nodes) = self.sources[next.item as usize];
                prefetch(simd, &self.instances[next.item as usize]);
                match nodes.get(next.index as usize) {
                    Some(node) => prefetch(simd, node),
                    None => prefetch(simd, &packets[0].corners),
                }
            }
            let meshlet = &self.meshlets[meshlet as usize];
            if visitor.hides(&meshlet.screen_bounds) {
                continue;
            }
            let (item, index) = (meshlet.item as usize, meshlet.index as usize);
            let Some(node) = self.sources[item].1.get(index) else {
                visitor.visit(PacketId { item, packet: 0 });
                continue;
            };
            let screen_bounds =
                WideScreenBounds::of_node(simd, node, &self.instances[item], &self.pass.view, self.pass.reach);
            let mut wanted = 0;
            for lane in each_lane(screen_bounds.touching(&tile.rect())) {
                if !visitor.hides(&screen_bounds.get(lane)) {
                    prefetch(simd, &self.packet(PacketId { item, packet: index * LANES + lane }).corners);
                    wanted |= 1 << lane;
                }
            }
            for lane in each_lane(Mask::from_bitmask(simd, wanted)) {
                turn = (turn + 1) % PREFETCHED;
                if let Some(id) = waiting[turn].replace(PacketId { item, packet: index * LANES + lane }) {
                    visitor.visit(id);
                }
            }
        }
        for id in waiting.into_iter().flatten() {
            visitor.visit(id);
        }
    }
}

/// Something that draws the packets of a tile.
pub trait Visitor<S: Simd> {
    /// Whether everything within these screen bounds is occluded, and can be skipped.
    fn hides(&mut self, screen_bounds: &ScreenBounds) -> bool;

    fn visit(&mut self, id: PacketId);
}
