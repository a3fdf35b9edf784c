//! The JSON and the binary chunk of a GLB file, as they are filled.

use crate::geometry::Frame;
use foldhash::HashMap;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Image, Index, Material, Mesh, Node, Root};
use std::io::{self, Write};

pub const VERTICES: Option<Target> = Some(Target::ArrayBuffer);
pub const INDICES: Option<Target> = Some(Target::ElementArrayBuffer);

#[derive(Default)]
pub struct Container {
    pub root: Root,
    /// Each node's frame in its parent.
    frames: Vec<Frame>,
    binary: Vec<u8>,
    pub materials: HashMap<MaterialKey, Index<Material>>,
    /// By each image's address.
    pub images: HashMap<usize, Index<Image>>,
    pub rope_meshes: HashMap<MaterialKey, Index<Mesh>>,
}

/// A material's colour, whether it has two sides, the bits of its opacity, and what tells its texture from others.
pub type MaterialKey = ([u8; 3], bool, u32, Option<(usize, [u32; 4])>);

/// A number that an accessor can hold.
pub trait Component: Copy + Into<f64> {
    const TYPE: ComponentType;
    fn append_to(self, bytes: &mut Vec<u8>);
}

macro_rules! components {
    ($($number:ty = $name:ident),*) => {$(
        impl Component for $number {
            const TYPE: ComponentType = ComponentType::$name;
            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
        }
    )*};
}

components!(u16 = U16, u32 = U32, f32 = F32);

impl Container {
    /// Adds a node, and returns its index.
    pub fn node(&mut self, name: String, frame: Frame) -> usize {
        self.frames.push(frame);
        self.root.push(Node { name: Some(name), ..Node::default() }).value()
    }

    pub fn attach(&mut self, child: usize, parent: usize) {
        self.root.nodes[parent].children.get_or_insert_default().push(Index::new(child as u32));
    }

    /// Stores the bytes that `append` adds.
    pub fn view(&mut self, target: Option<Target>, append: impl FnOnce(&mut Vec<u8>)) -> Index<View> {
        let start = self.binary.len();
        append(&mut self.binary);
        let byte_length = (self.binary.len() - start).into();
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length,
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    /// Stores elements of one type.
    pub fn accessor<C: Component>(&mut self, numbers: &[C], kind: Type, target: Option<Target>) -> Index<Accessor> {
        let (view, width) =
            (self.view(target, |bytes| numbers.iter().for_each(|own| own.append_to(bytes))), kind.multiplicity());
        // Positions and times must have these.
        let extreme = |pick: fn(f64, f64) -> f64| {
            let of_column = |column| numbers[column..].iter().step_by(width).map(|&number| number.into()).reduce(pick);
            (C::TYPE == f32::TYPE && width <= 3).then(|| (0..width).map(of_column).collect())
        };
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: (numbers.len() / width).into(),
            component_type: Valid(GenericComponentType(C::TYPE)),
            type_: Valid(kind),
            min: extreme(f64::min),
            max: extreme(f64::max),
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.binary.is_empty() {
            let byte_length = self.binary.len().into();
            self.root.push(Buffer { byte_length, uri: None, name: None, extensions: None, extras: Default::default() });
        }
        self.root.asset.generator = Some("armini".into());
        let mut document = self.root.to_value()?;
        // The crate's nodes hold 32-bit numbers, which would misplace whatever is far from the origin.
        for (index, Frame { translation, rotation }) in self.frames.iter().enumerate() {
            document["nodes"][index]["translation"] = translation.vector.as_slice().into();
            document["nodes"][index]["rotation"] = rotation.coords.as_slice().into();
        }
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", text), (b"BIN\0", self.binary)];
        let chunks = chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
        let length = u32::try_from(length).map_err(|_| io::Error::other("a GLB file cannot pass 4 GiB"))?;
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, bytes) in chunks {
            out.write_all([(bytes.len() as u32).to_le_bytes(), **kind].as_flattened())?;
            out.write_all(bytes)?;
        }
        Ok(())
    }
}
