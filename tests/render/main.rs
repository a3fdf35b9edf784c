//! The renderer, from draw lists to pixels. Expected values come from arithmetic, or from a plain rasteriser.

mod faces;
mod lines;
mod materials;
mod properties;
mod reference;
mod shadows;
mod studio;

use armini::geometry::{Bounds, Mesh, Point, Transform, Vector, shapes};
use armini::render::{Camera, DrawList, Image, Item, PreparedMesh, RenderSettings, Renderer, Stage, depth_biases};
use armini::{Background, Color, Projection, Style};
use fearless_simd::Level;
use std::sync::Arc;

const WHITE: Color = Color::hex(0xffffff);
const RED: Color = Color::hex(0xff0000);
const BLUE: Color = Color::hex(0x0000ff);
const GREY: Color = Color::hex(0xa0a0a0);
const BLACK: Color = Color::hex(0x000000);

/// Faces at half their colour on black, with one sample a pixel.
const PLAIN: RenderSettings = RenderSettings {
    style: Style::Flat,
    background: Background::Solid(BLACK),
    shading: 0.0,
    antialias: false,
    back_faces: false,
    ground: true,
    hidden_lines: false,
};

fn studio(background: Background) -> RenderSettings {
    RenderSettings { background, ..RenderSettings::default() }
}

/// A camera that looks at the origin with a field of 90°, so that Zs is half the picture's height.
fn camera(eye: [f64; 3]) -> Camera {
    let (target, up) = (Point::origin(), Vector::y());
    Camera { eye: eye.into(), target, up, fov: 90.0, projection: Projection::Perspective, shift: Default::default() }
}

/// One face, with its corners counter-clockwise.
fn face(corners: &[[f64; 3]]) -> Mesh {
    let mut mesh = Mesh { positions: corners.iter().map(|&corner| corner.into()).collect(), ..Mesh::default() };
    mesh.add_face(&(0..corners.len() as u32).collect::<Vec<_>>()).expect("the outline does not cross itself");
    mesh
}

/// A square that faces +Z.
fn square(half: f64, z: f64) -> Mesh {
    face(&[[-half, -half, z], [half, -half, z], [half, half, z], [-half, half, z]])
}

fn item(mesh: impl Into<Arc<Mesh>>, color: Color) -> Item {
    let prepared = Arc::new(PreparedMesh::new(mesh.into()));
    Item {
        prepared,
        transform: Transform::identity(),
        color,
        opacity: 1.0,
        texture: None,
        two_sided: false,
        creases_only: false,
        highlight: 0.0,
        depth_bias: 0,
    }
}

/// A shape stretched to fill the box between two corners.
fn filling(shape: &Arc<Mesh>, low: [f64; 3], high: [f64; 3], color: Color) -> Item {
    let (own, wanted) = (shape.bounds(&Transform::identity()), Bounds { low: low.into(), high: high.into() });
    let scale = Transform::new_nonuniform_scaling(&wanted.extent().component_div(&own.extent()));
    let transform = scale.prepend_translation(&-own.centre().coords).append_translation(&wanted.centre().coords);
    Item { transform, ..item(shape.clone(), color) }
}

fn block(low: [f64; 3], high: [f64; 3], color: Color) -> Item {
    filling(&shapes::CUBE, low, high, color)
}

fn list(items: impl IntoIterator<Item = Item>) -> DrawList {
    let mut items: Vec<Item> = items.into_iter().collect();
    depth_biases(&items).into_iter().zip(&mut items).for_each(|(bias, item)| item.depth_bias = bias);
    let bounds =
        items.iter().map(|item| item.prepared.mesh().bounds(&item.transform)).fold(Bounds::EMPTY, Bounds::union);
    DrawList { items, lines: Vec::new(), stage: Stage { bounds, up: Vector::y() } }
}

/// The best instruction set, then the others that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend([best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten());
    levels
}

fn draw(list: &DrawList, camera: &Camera, settings: &RenderSettings, size: [usize; 2]) -> Image {
    let mut image = Image::new(size);
    Renderer::default().draw(list, camera, settings, &mut image);
    image
}

/// Alpha, red, green and blue.
fn at(image: &Image, [x, y]: [usize; 2]) -> [u8; 4] {
    image.pixels()[y * image.width + x].to_be_bytes()
}

/// The pixel that shows a point.
fn showing(image: &Image, camera: &Camera, point: [f64; 3]) -> [u8; 4] {
    let pixel = camera.lens(image.size()).project(&point.into()).expect("the point is in front of the eye");
    at(image, [pixel.x as usize, pixel.y as usize])
}

/// How many pixels are not black.
fn lit(image: &Image) -> usize {
    image.pixels().iter().filter(|&&pixel| pixel != BLACK.pixel()).count()
}
