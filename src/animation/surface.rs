//! A frame's triangles, and the UVs, normals and tangents that its source gives them.

use glam::{Vec2, Vec3};

use super::{Frame, Placed, names};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::geometry::Topology;
use crate::geometry::shading::Shading;
use crate::geometry::tangent_frames::TangentFrames;
use crate::geometry::triangulate::{area_vector, triangulate};
use crate::geometry::{Site, Triangles};

/// How an object takes part in a mesh.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Absent,
    Plain,
    /// Under a mirror, so its winding is reversed to keep its faces outward.
    Mirrored,
}

impl Presence {
    pub fn of(object: &Placed, present: bool) -> Self {
        match (present, object.is_mirrored()) {
            (false, _) => Self::Absent,
            (true, false) => Self::Plain,
            (true, true) => Self::Mirrored,
        }
    }
}

/// The object whose faces are being added.
struct Owner<'a> {
    object: usize,
    /// Its first index among the frame's world points.
    start: usize,
    topology: &'a Topology,
    reversed: bool,
    may_open: bool,
}

impl Triangles {
    /// Triangulates the frame's faces as they lie in `points`. Triangles that repeat a point are left out, and so
    /// are those without area unless `may_open` says that other frames could give them some.
    pub fn new(
        frame: &Frame,
        points: &[Vec3],
        parts: &[Presence],
        may_open: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let present = frame.objects.iter().zip(parts).filter(|(_, part)| **part != Presence::Absent);
        let most: usize = present.map(|(object, _)| object.shape.topology.triangle_count()).sum();
        let mut mesh = Self {
            points: Vec::with_capacity(3 * most),
            corners: Vec::with_capacity(3 * most),
            faces: Vec::with_capacity(most),
            point_starts: frame.point_starts(),
            unmerged: Vec::new(),
            materials: Vec::with_capacity(most),
            polygon_normals: Vec::with_capacity(most),
        };
        let (mut outline, mut cut) = (Vec::new(), Vec::new());
        for (object, (placed, start)) in frame.objects.iter().zip(frame.point_starts()).enumerate() {
            let topology = &placed.shape.topology;
            let reversed = topology.clockwise != (parts[object] == Presence::Mirrored);
            if parts[object] == Presence::Absent {
                continue;
            }
            let owner = Owner { object, start, topology, reversed, may_open };
            let point = |point: u32| points[start + point as usize];
            if topology.common_face_size() == Some(3) {
                for (face, &[a, b, c]) in topology.corners.as_chunks().0.iter().enumerate() {
                    progress.check()?;
                    let area = (point(b) - point(a)).cross(point(c) - point(a)) + 0.0;
                    mesh.add(&owner, face, [0, 1, 2].map(|corner| 3 * face + corner), area.normalize_or_zero(), || {
                        area
                    });
                }
                continue;
            }
            for (face, range) in topology.faces().enumerate().filter(|(_, range)| range.len() >= 3) {
                progress.check()?;
                outline.clear();
                outline.extend(topology.corners[range.clone()].iter().copied().map(point));
                let normal = area_vector(&outline).normalize_or_zero();
                cut.clear();
                triangulate(&outline, normal, &mut cut, progress)?;
                for &[a, b, c] in &cut {
                    let area = || (outline[b] - outline[a]).cross(outline[c] - outline[a]);
                    mesh.add(&owner, face, [a, b, c].map(|corner| range.start + corner), normal, area);
                }
            }
        }
        Ok(mesh)
    }

    /// `normal` is that of the whole face.
    #[inline(always)]
    fn add(&mut self, owner: &Owner, face: usize, [a, b, c]: [usize; 3], normal: Vec3, area: impl Fn() -> Vec3) {
        let corners = if owner.reversed { [c, b, a] } else { [a, b, c] };
        let [p, q, r] = corners.map(|corner| owner.topology.corners[corner]);
        if p == q || q == r || r == p || (!owner.may_open && area() == Vec3::ZERO) {
            return;
        }
        for (corner, point) in corners.into_iter().zip([p, q, r]) {
            self.points.push(owner.start as u32 + point);
            self.corners.push(corner as u32);
        }
        self.faces.push([owner.object as u32, face as u32]);
        self.materials.push(owner.topology.material(face));
        self.polygon_normals.push(if owner.reversed { -normal } else { normal });
    }
}

/// Each corner's UV, or `None` where its object has none.
pub fn source_uvs(frame: &Frame, triangles: &Triangles) -> Vec<Option<Vec2>> {
    let attributes: Vec<_> = frame.objects.iter().map(|object| object.shape.attribute(names::UV)).collect();
    triangles.sites().map(|site| attributes[site.object as usize].map(|uv| uv.vector(site).truncate())).collect()
}

impl<const N: usize> TangentFrames<N> {
    /// Replaces a lane's normals by the frame's own, where it has usable ones and `applies`.
    pub fn take_source_normals(
        &mut self,
        lane: usize,
        frame: &Frame,
        shading: &Shading,
        applies: impl Fn(Site) -> bool,
    ) {
        let mut known = None;
        for (normal, group) in self.normals.iter_mut().zip(self.groups.clone()) {
            let site = shading.triangles.site(shading.smooth.members(shading.smooth_group(group))[0] as usize);
            let (_, source) = known.take_if(|(object, _)| *object == site.object).unwrap_or_else(|| {
                let object = &frame.objects[site.object as usize];
                (site.object, object.shape.attribute(names::NORMAL).map(|values| (values, object.normal_matrix())))
            });
            known = Some((site.object, source));
            let own = source
                .filter(|_| applies(site))
                .and_then(|(values, turn)| (turn * values.vector(site)).try_normalize());
            own.into_iter().for_each(|own| normal.set_lane(lane, own));
        }
    }

    /// Replaces a lane's tangents by the frame's own, if the settings keep those.
    pub fn take_source_tangents(&mut self, lane: usize, frame: &Frame, shading: &Shading) {
        for ((tangent, normal), group) in self.tangents.iter_mut().zip(&*self.normals).zip(self.groups.clone()) {
            let site = shading.triangles.site(shading.tangents.members(group)[0] as usize);
            let object = &frame.objects[site.object as usize];
            let Some(values) = object.shape.attribute(names::KEPT_TANGENT) else { continue };
            let direction = object.transform.transform_vector3(values.vector(site).into());
            let direction = direction.normalize_or_zero().as_vec3().reject_from_normalized(normal.lane(lane));
            if direction.length_squared() > 1e-6 {
                tangent.set_lane(lane, direction.normalize());
            }
        }
    }
}
