//! Whether a source's own normals turn with its rigid pieces. A shading effect may move them while the points stay.

use glam::Vec3;

use super::pieces::Pieces;
use super::rest::Rest;
use crate::animation::{Animation, Frame, names};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::geometry::Site;

const SAMPLE_FRAMES: usize = 6;
/// About 2°, as a mean by area, since the normals of slivers are noise.
const MOST_CHORD: f64 = 0.035;

/// An object whose normals a rigid bake would get wrong.
pub fn stray_object(animation: &Animation, rest: &Rest, pieces: &Pieces, progress: &Progress) -> Result<Option<usize>> {
    if !animation.objects().any(|object| object.animates(names::NORMAL)) {
        return Ok(None);
    }
    let (reference, triangles) = (rest.frames[0], &rest.triangles);
    let first = animation.frame(reference, &[names::NORMAL])?;
    let frames = (0..animation.frame_count()).rev().step_by(animation.frame_count().div_ceil(SAMPLE_FRAMES));
    let strays = progress.map("comparing normals", frames, |index| {
        let frame = animation.frame(index, &[names::NORMAL])?;
        let (then, now) = (normals(&first), normals(&frame));
        let motions = [reference, index].map(|frame| pieces.all_on(frame));
        let mut sums = vec![(0.0, 0.0); frame.objects.len()];
        for (triangle, &piece) in pieces.of_triangle.iter().enumerate() {
            let site = triangles.site(3 * triangle + triangle % 3);
            let [from, to] = motions.each_ref().map(|motions| motions[piece as usize]);
            let (Some(then), Some(now)) = (then(site), now(site)) else { continue };
            if from.scale > 0.0 && to.scale > 0.0 {
                let [a, b, c] = [0, 1, 2].map(|corner| rest.points[triangles.points[3 * triangle + corner] as usize]);
                let area = f64::from((b - a).cross(c - a).length());
                let chord = (to.rotation * from.rotation.inverse() * then.as_dvec3()).distance(now.as_dvec3());
                let (weighted, total) = &mut sums[site.object as usize];
                (*weighted, *total) = (*weighted + chord * area, *total + area);
            }
        }
        Ok(sums.iter().position(|(weighted, total)| *weighted > MOST_CHORD * total))
    })?;
    Ok(strays.into_iter().flatten().next())
}

/// Reads unit normals in source space, where there are any.
pub(super) fn normals(frame: &Frame) -> impl Fn(Site) -> Option<Vec3> {
    let of = frame.objects.iter().map(|object| (object.shape.attribute(names::NORMAL), object.normal_matrix()));
    let objects = Vec::from_iter(of);
    move |site| {
        let (normals, matrix) = objects[site.object as usize];
        (matrix * normals?.vector(site)).try_normalize()
    }
}
