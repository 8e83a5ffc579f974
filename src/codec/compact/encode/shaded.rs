//! The vertices of a soft mesh on a batch of frames, in target axes and units.

use glam::Vec3;

use crate::analyse::movement::SoftMovement;
use crate::analyse::movement::soft::{Batch, Vertex};
use crate::animation::names;
use crate::asset::texture::RUN;
use crate::base::error::Result;
use crate::base::progress::batches;
use crate::codec::job::Job;

/// What a batch must have been read with.
pub const ATTRIBUTES: [&str; 2] = [names::NORMAL, names::KEPT_TANGENT];

#[derive(Clone, Copy, Default)]
pub struct Shaded {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
}

/// Calls `visit` with each vertex's number among `vertices`, each lane of the batch in turn, and what the source has there.
#[inline]
pub fn each(
    job: &Job,
    movement: &SoftMovement,
    vertices: &[Vertex],
    batch: &mut Batch,
    mut visit: impl FnMut(usize, usize, Shaded),
) -> Result<()> {
    let Batch { frames, posed, .. } = batch;
    let (axes, keeps_tangents) = (job.target.axes.matrix(), job.animation.has(names::KEPT_TANGENT));
    for run in batches(vertices.len(), RUN) {
        job.progress.check()?;
        movement.shade(&vertices[run.clone()], frames, posed);
        posed.generate_tangents(&movement.shading);
        for (lane, frame) in frames.iter().enumerate().filter(|_| keeps_tangents) {
            posed.take_source_tangents(lane, frame, &movement.shading);
        }
        let (points, normals, tangents) = (&**posed.points, &*posed.normals, &*posed.tangents);
        for number in run {
            let Vertex { point, tangent, .. } = vertices[number];
            let group = tangent as usize - posed.groups.start;
            for lane in 0..frames.len() {
                let position = axes * points[point as usize].lane(lane) * job.target.units_per_metre;
                visit(
                    number,
                    lane,
                    Shaded {
                        position,
                        normal: axes * normals[group].lane(lane),
                        tangent: axes * tangents[group].lane(lane),
                    },
                );
            }
        }
    }
    Ok(())
}
