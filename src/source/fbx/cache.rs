//! The geometry cache of an FBX mesh.

use std::path::{Path, PathBuf};

use glam::Vec3;

use crate::clip::Facts;
use crate::error::{Error, Result};
use crate::source::point_cache::{self, Channel};
use crate::source::{beside, missing_link};
use crate::text;

pub struct Cache {
    channel: Channel,
    /// The ticks of its clock in a second.
    clock: f64,
}

impl Cache {
    /// A mesh may have further deformers for its normals, whose channels are not among those of positions.
    pub fn of(mesh: &ufbx::Mesh, fbx: &Path, facts: &mut Facts) -> Result<Option<Self>> {
        let (mut named, mut others) = (None, Vec::new());
        for deformer in mesh.cache_deformers.iter() {
            let Some(file) = &deformer.file else { continue };
            let path = locate(file, fbx)?;
            let mut channels = point_cache::channels(&path, facts)?;
            facts.link(path);
            if let Some(index) = channels.iter().position(|channel| *channel.name == *deformer.channel) {
                named = Some(channels.swap_remove(index));
                break;
            }
            if others.is_empty() {
                others = channels;
            }
        }
        if named.is_none() && others.len() > 1 {
            let names = text::some_of(others.iter().map(|channel| &channel.name));
            let message = format!("its cache has the channels {names}, and the file asks for none of them");
            return Err(Error::input(message, "export the file and its cache together"));
        }
        // PC2 names no channel, and Marvelous Designer names its only one after a pattern piece.
        let Some(channel) = named.or(others.pop()) else { return Ok(None) };
        let clock = if channel.sampling.in_seconds { 1.0 } else { facts.stated_fps.unwrap_or(1.0) };
        Ok(Some(Self { channel, clock }))
    }

    /// In seconds.
    pub fn span(&self) -> (f64, f64) {
        (self.channel.sampling.time(0) / self.clock, self.channel.sampling.end() / self.clock)
    }

    pub fn at(&self, seconds: f64) -> Result<Vec<Vec3>> {
        self.channel.at(seconds * self.clock)
    }
}

fn locate(file: &ufbx::CacheFile, fbx: &Path) -> Result<PathBuf> {
    let relative = beside(fbx, &file.relative_filename);
    let moved = fbx.with_file_name(relative.file_name().unwrap_or_default());
    let places = [relative.clone(), PathBuf::from(&*file.absolute_filename), moved];
    places.into_iter().find(|path| path.is_file()).ok_or_else(|| missing_link(&relative, fbx))
}
