//! Reads each image file once, however many meshes name it, so that it is decoded once too.

use crate::import::files::Files;
use crate::import::world::Stamp;
use crate::texture::TextureImage;
use foldhash::HashMap;
use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, Weak},
};

/// By each file's identity, and whether its alpha counts. An image is kept only while something uses it.
#[derive(Clone, Default)]
pub struct ImageCache(Arc<Mutex<HashMap<(PathBuf, bool), CachedImage>>>);

type CachedImage = (Option<Stamp>, Weak<TextureImage>);

impl ImageCache {
    /// The image, or a warning that says why there is none.
    pub fn get(&self, files: &mut Files, path: &Path, uses_alpha: bool) -> Result<Arc<TextureImage>, String> {
        let (key, stamp) = ((files.world.identity(path), uses_alpha), files.note(path));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = known.get(&key).filter(|old| old.0 == stamp).and_then(|old| old.1.upgrade()) {
            return Ok(image);
        }
        let bytes = files.bytes(path).map_err(|error| error.to_string());
        let image = bytes.and_then(|bytes| TextureImage::encoded(bytes, Some(path.into()), uses_alpha));
        let image = Arc::new(image.map_err(|cause| format!("cannot read the texture {}: {cause}", path.display()))?);
        known.insert(key, (stamp, Arc::downgrade(&image)));
        Ok(image)
    }
}
