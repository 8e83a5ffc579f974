//! Which materials can be seen from behind, because their surface has a border.

use crate::animation::{Animation, Presence};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::geometry::Triangles;
use crate::geometry::welded::{Joined, open_edges, parts};

/// For each of the clip's material slots, whether it is on a connected part that is open on one of these frames.
/// The search ends once all the `wanted` slots are.
pub fn open_slots(animation: &Animation, frames: &[usize], wanted: &[usize], progress: &Progress) -> Result<Vec<bool>> {
    let mut is_open = vec![false; animation.material_slots().len()];
    for &index in frames {
        if wanted.iter().all(|&slot| is_open[slot]) {
            break;
        }
        let frame = animation.frame(index, &[])?;
        let points = frame.world_points();
        let present = Vec::from_iter(frame.objects.iter().map(|object| Presence::of(object, object.visible)));
        let triangles = Triangles::new(&frame, &points, &present, true, progress)?;
        let mesh = Joined::new(triangles.triples(), &[&points], progress)?;
        let (count, mut has_border) = (mesh.point_of.len(), vec![false; mesh.point_of.len()]);
        let (open, part_of) =
            progress.join(|| open_edges(&mesh.triangles, count, progress), || Ok(parts(&mesh.triangles, count)))?;
        for (start, _) in open {
            has_border[part_of[start as usize] as usize] = true;
        }
        for (corners, &slot) in triangles.triples().iter().zip(&triangles.materials) {
            let vertex = mesh.vertex_of[corners[0] as usize];
            is_open[slot as usize] |= has_border[part_of[vertex as usize] as usize];
        }
    }
    Ok(is_open)
}
