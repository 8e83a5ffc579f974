//! Normals and MikkTSpace tangents of a posed mesh, on `N` frames at once.

use glam::Vec3;
use multiversion::multiversion;

use super::lanes::{Lanes, TINY, Vectors};
use super::shading::{Shading, Weights};
use super::{Frame, Site, names};

/// Kept between calls, since mapping fresh memory would cost more than the arithmetic.
#[derive(Default)]
pub struct TangentFrames<const N: usize> {
    pub points: Vec<Vectors<N>>,
    /// Per group of [`Shading::smooth`].
    pub normals: Vec<Vectors<N>>,
    /// Per group of [`Shading::tangents`], at right angles to its normal.
    pub tangents: Vec<Vectors<N>>,
}

impl<const N: usize> TangentFrames<N> {
    /// Puts one pose in each lane. Spare lanes repeat the last pose.
    pub fn set_points(&mut self, poses: &[&[Vec3]]) {
        let poses: [&[Vec3]; N] = std::array::from_fn(|lane| poses[lane.min(poses.len() - 1)]);
        self.points.clear();
        self.points.extend((0..poses[0].len()).map(|point| {
            let mut lanes = Vectors::ZERO;
            poses.iter().enumerate().for_each(|(lane, pose)| lanes.set_lane(lane, pose[point]));
            lanes
        }));
    }

    /// Makes normals from the faces.
    pub fn generate_normals(&mut self, shading: &Shading) {
        self.normals.clear();
        self.normals.resize(shading.smooth.len(), Vectors::ZERO);
        sum_normals(shading, &self.points, &mut self.normals);
    }

    /// Replaces a lane's normals by the frame's own, where it has usable ones and `applies` to the group.
    pub fn take_source_normals(&mut self, lane: usize, frame: &Frame, sites: &[Site], applies: impl Fn(usize) -> bool) {
        let mut group = 0;
        for run in sites.chunk_by(|a, b| a.object == b.object) {
            let object = &frame.objects[run[0].object as usize];
            if let Some(normals) = object.shape.attribute(names::NORMAL) {
                let matrix = object.normal_matrix();
                for (group, &site) in (group..).zip(run).filter(|(group, _)| applies(*group)) {
                    if let Some(normal) = (matrix * normals.vector(site)).try_normalize() {
                        self.normals[group].set_lane(lane, normal);
                    }
                }
            }
            group += run.len();
        }
    }

    pub fn generate_tangents(&mut self, shading: &Shading) {
        self.tangents.clear();
        self.tangents.resize(shading.tangents.len(), Vectors::ZERO);
        sum_tangents(shading, &self.points, &self.normals, &mut self.tangents);
    }

    /// Replaces a lane's tangents by the frame's own, if the settings keep those.
    pub fn take_source_tangents(&mut self, lane: usize, frame: &Frame, shading: &Shading) {
        let given = Vec::from_iter(frame.objects.iter().map(|object| object.shape.attribute(names::KEPT_TANGENT)));
        let is_any = given.iter().any(Option::is_some);
        for (tangent, corner) in self.tangents.iter_mut().zip(shading.tangents.firsts()).take_while(|_| is_any) {
            let (site, normal) =
                (shading.triangles.sites[corner], self.normals[shading.smooth.of_item[corner] as usize].lane(lane));
            let Some(values) = given[site.object as usize] else { continue };
            let direction = frame.objects[site.object as usize].transform.transform_vector3(values.vector(site).into());
            let direction = direction.normalize_or_zero().as_vec3().reject_from_normalized(normal);
            if direction.length_squared() > 1e-6 {
                tangent.set_lane(lane, direction.normalize());
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn sum_normals<const N: usize>(shading: &Shading, points: &[Vectors<N>], normals: &mut [Vectors<N>]) {
    let groups = shading.smooth.of_item.as_chunks::<3>().0;
    for (&[a, b, c], groups) in shading.triangles.triples().iter().zip(groups) {
        let (a, b, c) = (points[a as usize], points[b as usize], points[c as usize]);
        if shading.weights == Weights::Area {
            groups.iter().for_each(|&group| normals[group as usize] += (b - a).cross(c - a));
            continue;
        }
        let (ab, bc, ac) = ((b - a).unit(), (c - b).unit(), (c - a).unit());
        // Rounding alone decides which way a sliver faces.
        let normal = ab.cross(ac).or(1e-9, Vectors::ZERO).unit();
        let (at_a, at_c) = (ab.dot(ac).acos(), ac.dot(bc).acos());
        normals[groups[0] as usize] += normal * at_a;
        normals[groups[1] as usize] += normal * (Lanes::splat(std::f32::consts::PI) - at_a - at_c);
        normals[groups[2] as usize] += normal * at_c;
    }
    for normal in normals {
        *normal = normal.or(TINY, Vectors::splat(Vec3::Y)).unit();
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn sum_tangents<const N: usize>(
    shading: &Shading,
    points: &[Vectors<N>],
    normals: &[Vectors<N>],
    tangents: &mut [Vectors<N>],
) {
    for (triangle, (&[a, b, c], u)) in shading.triangles.triples().iter().zip(&shading.u_directions).enumerate() {
        let (a, b, c) = (points[a as usize], points[b as usize], points[c as usize]);
        let along_u = (b - a) * Lanes::splat(u.x) + (c - a) * Lanes::splat(u.y);
        let mut add = |corner: usize, first: Vectors<N>, second: Vectors<N>| {
            let normal = normals[shading.smooth.of_item[corner] as usize];
            let (first, second) = (first.reject(normal), second.reject(normal));
            let angle = (first.dot(second) * (first.dot(first) * second.dot(second)).inverse_sqrt()).acos();
            let tangent = along_u.reject(normal);
            tangents[shading.tangents.of_item[corner] as usize] +=
                tangent * (angle * tangent.dot(tangent).inverse_sqrt());
        };
        for (corner, (first, second)) in [(b - a, c - a), (c - b, a - b), (a - c, b - c)].into_iter().enumerate() {
            add(3 * triangle + corner, first, second);
        }
    }
    for (tangent, corner) in tangents.iter_mut().zip(shading.tangents.firsts()) {
        let normal = normals[shading.smooth.of_item[corner] as usize];
        let any = Vectors::splat(Vec3::X).reject(normal).or(1e-2, Vectors::splat(Vec3::Z).reject(normal));
        *tangent = tangent.reject(normal).or(1e-8, any).unit();
    }
}
