//! Measures a played asset against the truth, whatever the order of its vertices.

use glam::Vec3;

use super::{Asset, Scene, Triangle, Value};

pub fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    points.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), &p| (low.min(p), high.max(p)))
}

pub fn diagonal(points: &[Vec3]) -> f32 {
    let (low, high) = bounds(points);
    low.distance(high)
}

pub fn degrees(a: Vec3, b: Vec3) -> f32 {
    assert!(a.length() > 0.0 && b.length() > 0.0, "{a} or {b} is no direction");
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

#[track_caller]
pub fn vector(json: &Value) -> Vec3 {
    [0, 1, 2].map(|i| json[i].as_f64().unwrap_or_else(|| panic!("{json} is no vector")) as f32).into()
}

/// The farthest that a point of either set is from the other set.
pub fn distance(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert!(a.iter().chain(b).all(|point| point.is_finite()), "a position is not finite");
    let one_way = |from: &[Vec3], to: &[Vec3]| {
        let tree = rstar::RTree::bulk_load(to.iter().map(Vec3::to_array).collect());
        let gap = |point: &Vec3| tree.nearest_neighbor(&point.to_array()).map(|&near| point.distance(near.into()));
        from.iter().map(|point| gap(point).unwrap_or(f32::INFINITY)).fold(0.0, f32::max)
    };
    one_way(a, b).max(one_way(b, a))
}

pub fn surface_area(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|triangle| triangle.area().length()).sum()
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32, limit: f32) {
    assert!((found - wanted).abs() <= limit, "{found} is not within {limit} of {wanted}");
}

pub fn positions(triangles: &[Triangle]) -> Vec<Vec3> {
    triangles.iter().flat_map(|triangle| triangle.corners).map(|corner| corner.position).collect()
}

/// To 2 mm, as boxes are written down.
#[track_caller]
pub fn assert_spans(points: &[Vec3], low: [f32; 3], high: [f32; 3]) {
    let (from, to) = bounds(points);
    let fits = from.abs_diff_eq(low.into(), 2e-3) && to.abs_diff_eq(high.into(), 2e-3);
    assert!(fits, "the box is {from} to {to}, not {low:?} to {high:?}");
}

impl Asset {
    #[track_caller]
    pub fn assert_shows(&self, frame: f32, truth: &[Vec3], limit: f32) {
        let error = distance(&self.points(frame), truth);
        assert!(error <= limit, "{} frame {frame} is {error} m off, over {limit} m", self.mode);
    }

    /// Every frame is within `limit` metres of the scene, and within the error that the manifest claims.
    #[track_caller]
    pub fn assert_plays_within(&self, scene: &Scene, limit: f32) {
        assert_eq!(self.manifest["frame_count"], scene.frames);
        for frame in (0..scene.frames).map(|frame| frame as f32) {
            let truth = scene.points(frame);
            // The truth is float32 too, and takes another route through the arithmetic.
            let rounding = 4.0 * f32::EPSILON * truth.iter().map(|point| point.length()).fold(1.0, f32::max);
            self.assert_shows(frame, &truth, limit.min(self.claim("/error/max_position")) + rounding);
        }
    }

    /// The same, at the default tolerance.
    #[track_caller]
    pub fn assert_plays(&self, scene: &Scene) {
        let frames = if matches!(self.mode, "soft" | "rigid") { 1 } else { scene.frames };
        let points: Vec<Vec3> = (0..frames).flat_map(|frame| scene.points(frame as f32)).collect();
        self.assert_plays_within(scene, 0.001 * diagonal(&points));
    }

    /// Checks three moments inside each step.
    #[track_caller]
    pub fn assert_plays_between_frames(&self, scene: &Scene, limit: f32) {
        for frame in (0..scene.frames - 1).flat_map(|frame| [0.2, 0.5, 0.85].map(|part| frame as f32 + part)) {
            self.assert_shows(frame, &scene.points(frame), limit);
        }
    }
}
