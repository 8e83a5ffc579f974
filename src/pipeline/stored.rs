//! A bake on disk.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::bake::Bake;
use crate::decode::{Player, View};
use crate::engine::unity;
use crate::error::{Error, IoContext, Result};
use crate::files::manifest::{self, Manifest};
use crate::texture::Role;

pub struct Stored {
    pub dir: PathBuf,
    pub manifest_path: PathBuf,
    pub manifest: Manifest,
}

impl Stored {
    /// `path` is the bake's folder, or any of its files.
    pub fn find(path: &Path) -> Result<Option<Self>> {
        path.metadata().or_cannot("open it", path)?;
        let Some(manifest_path) = manifest::find(path)? else { return Ok(None) };
        let dir = manifest_path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(Some(Self { dir, manifest: Manifest::read(&manifest_path)?, manifest_path }))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let missing =
            || Error::input("there is no bake here", "name the folder that holds NAME.bake.json, or a file in it");
        Self::find(path)?.ok_or_else(|| missing().in_file(path))
    }

    pub fn load(&self) -> Result<Bake> {
        unity::import(&self.dir, &self.manifest)
    }
}

/// Frames count from 0, and the last blends into the first.
pub fn check_frame(bake: &Bake, frame: f64) -> Result<()> {
    match (0.0..bake.frame_count() as f64).contains(&frame) {
        true => Ok(()),
        false => Err(Error::input(
            format!("there is no frame {frame}"),
            format!("frames count from 0 to {}", bake.frame_count().max(1) - 1),
        )),
    }
}

/// What shows on one frame, in source space.
pub struct Obj {
    pub text: String,
    pub vertex_count: usize,
    pub triangle_count: usize,
}

pub fn pose_as_obj(bake: &Bake, frame: f64) -> Result<Obj> {
    check_frame(bake, frame)?;
    let player = Player::new(bake)?;
    let pose = player.at(frame).source_pose(View::front(bake.target.axes));
    let mut numbers = vec![0; pose.positions.len()];
    player
        .mesh
        .triangles()
        .filter(|&triangle| pose.shows(triangle))
        .flatten()
        .for_each(|vertex| numbers[vertex as usize] = 1);

    let mut obj = Obj { text: String::new(), vertex_count: 0, triangle_count: 0 };
    let mut line = |text: std::fmt::Arguments| _ = writeln!(obj.text, "{text}");
    for (vertex, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number > 0) {
        obj.vertex_count += 1;
        *number = obj.vertex_count;
        let (p, n, uv, c) =
            (pose.positions[vertex] + 0.0, pose.normals[vertex] + 0.0, pose.uvs[vertex], pose.colors[vertex]);
        match bake.texture(Role::Col) {
            Some(_) => line(format_args!("v {} {} {} {} {} {}", p.x, p.y, p.z, c.x, c.y, c.z)),
            None => line(format_args!("v {} {} {}", p.x, p.y, p.z)),
        }
        line(format_args!("vt {} {}\nvn {} {} {}", uv.x, uv.y, n.x, n.y, n.z));
    }
    for submesh in &player.mesh.submeshes {
        let slot = bake.material_slots.get(submesh.slot).map_or("default", String::as_str);
        line(format_args!(
            "usemtl {}",
            slot.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "\\#".contains(letter), "_")
        ));
        for &triangle in submesh.triangles.iter().filter(|&&triangle| pose.shows(triangle)) {
            let [a, b, c] = triangle.map(|vertex| numbers[vertex as usize]);
            let (a, c) = if bake.target.axes.handedness() < 0.0 { (c, a) } else { (a, c) };
            line(format_args!("f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}"));
            obj.triangle_count += 1;
        }
    }
    Ok(obj)
}
