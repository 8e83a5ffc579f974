//! glTF's keyed animations.

use glam::{DAffine3, DMat4, DQuat, DVec3, Mat4};
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Node, Root};

use super::document::Document;
use crate::clip::{Facts, Sampling};
use crate::error::{Error, Result};

/// glTF has no frame rate. These are tried, in order, on keys too sparse to show one.
const USUAL_RATES: [f64; 4] = [24.0, 30.0, 25.0, 60.0];

/// A node in its parent's space.
#[derive(Clone)]
pub struct Pose {
    translation: DVec3,
    rotation: DQuat,
    scale: DVec3,
    /// In place of the three above, for a node that is not animated.
    fixed: Option<DAffine3>,
    pub weights: Vec<f64>,
}

impl Pose {
    pub fn at_rest(root: &Root, node: &Node) -> Self {
        let weights = node.weights.as_ref().or_else(|| root.get(node.mesh?)?.weights.as_ref());
        Self {
            translation: node.translation.unwrap_or_default().map(f64::from).into(),
            rotation: node.rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation.0.map(f64::from))),
            scale: node.scale.unwrap_or([1.0; 3]).map(f64::from).into(),
            fixed: node.matrix.map(|matrix| DAffine3::from_mat4(Mat4::from_cols_array(&matrix).as_dmat4())),
            weights: weights.into_iter().flatten().map(|&weight| weight.into()).collect(),
        }
    }

    pub fn matrix(&self) -> DAffine3 {
        let parts = || DMat4::from_scale_rotation_translation(self.scale, self.rotation.normalize(), self.translation);
        self.fixed.unwrap_or_else(|| DAffine3::from_mat4(parts()))
    }
}

pub struct Animation {
    pub name: String,
    channels: Vec<Channel>,
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f64>,
    /// With cubic keys, each has its incoming tangent, its value and its outgoing tangent.
    values: Vec<f64>,
    arity: usize,
}

impl Animation {
    pub fn read(document: &Document, source: &json::Animation, number: usize, facts: &mut Facts) -> Result<Self> {
        let name = source.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("animation{number}"));
        let mut channels = Vec::new();
        for channel in &source.channels {
            let damaged =
                || Error::damaged(format!("a channel of the animation {name} does not fit its keys or its node"));
            let (node, sampler) =
                (channel.target.node.value(), source.samplers.get(channel.sampler.value()).ok_or_else(damaged)?);
            let (Valid(property), Valid(interpolation)) = (channel.target.path, sampler.interpolation) else {
                facts.warn(format!("the animation {name} has a channel of an unknown kind, which is ignored"));
                continue;
            };
            let times = document.numbers(sampler.input, &[1])?.values;
            let values = document.numbers(sampler.output, &[1, 3, 4])?.values;
            let count = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            let arity = match property {
                Property::Translation | Property::Scale => 3,
                Property::Rotation => 4,
                Property::MorphTargetWeights => values.len() / count.max(1),
            };
            let in_order = times.is_sorted() && times.iter().all(|time| time.is_finite());
            if count == 0 || values.len() != count * arity || !in_order || node >= document.root.nodes.len() {
                return Err(damaged());
            }
            channels.push(Channel { node, property, interpolation, times, values, arity });
        }
        Ok(Self { name, channels })
    }

    pub fn is_empty(&self) -> bool {
        self.channels.is_empty()
    }

    /// At the rate of the keys, if most are a frame apart, and else at the first usual rate that has them on frames.
    pub fn sampling(&self) -> Sampling {
        let times = || self.channels.iter().flat_map(|channel| &channel.times).copied();
        let (start, end) = (times().fold(f64::INFINITY, f64::min), times().fold(f64::NEG_INFINITY, f64::max));
        let mut gaps =
            Vec::from_iter(self.channels.iter().flat_map(|own| own.times.windows(2)).map(|pair| pair[1] - pair[0]));
        gaps.sort_by(f64::total_cmp);
        let typical = gaps.get(gaps.len() / 2).map(|gap| gap.recip()).filter(|fps| (9.9..1001.0).contains(fps));
        let whole = typical.map(f64::round);
        let broadcast = typical.map(|fps| (fps * 1.001).round() / 1.001);
        let fits = |fps: &f64| times().all(|time| (((time - start) * fps + 0.5).fract() - 0.5).abs() < 0.004);
        let fitting = whole.into_iter().chain(broadcast).chain(USUAL_RATES).find(fits);
        Sampling::covering(start, end, fitting.or(whole).unwrap_or(USUAL_RATES[0]).recip(), 1)
    }

    pub fn apply(&self, time: f64, poses: &mut [Pose]) {
        for channel in &self.channels {
            let (pose, value) = (&mut poses[channel.node], channel.at(time));
            match channel.property {
                Property::Translation => pose.translation = DVec3::from_slice(&value),
                Property::Rotation => pose.rotation = DQuat::from_slice(&value),
                Property::Scale => pose.scale = DVec3::from_slice(&value),
                Property::MorphTargetWeights => pose.weights = value,
            }
        }
    }
}

impl Channel {
    fn at(&self, time: f64) -> Vec<f64> {
        let is_cubic = self.interpolation == Interpolation::CubicSpline;
        let row = |index: usize| &self.values[index * self.arity..][..self.arity];
        let value = |key: usize| row(if is_cubic { 3 * key + 1 } else { key });
        // Times are floats, so a key that was meant for this frame may lie just after it.
        let slack = 2.0 * f64::from(f32::EPSILON) * time.abs() + 1e-6;
        let passed = self.times.partition_point(|&own| own <= time + slack);
        let key = passed.saturating_sub(1);
        if passed == 0
            || passed == self.times.len()
            || self.interpolation == Interpolation::Step
            || time < self.times[key] + slack
        {
            return value(key).to_vec();
        }
        let span = self.times[passed] - self.times[key];
        let (t, from, to) = ((time - self.times[key]) / span, value(key), value(passed));
        let lanes = 0..self.arity;
        if is_cubic {
            let (leaving, arriving, s) = (row(3 * key + 2), row(3 * passed), 1.0 - t);
            let lane = |i: usize| {
                s * s * ((1.0 + 2.0 * t) * from[i] + t * span * leaving[i])
                    + t * t * ((1.0 + 2.0 * s) * to[i] - s * span * arriving[i])
            };
            lanes.map(lane).collect()
        } else if self.property == Property::Rotation {
            DQuat::from_slice(from).normalize().slerp(DQuat::from_slice(to).normalize(), t).to_array().to_vec()
        } else {
            lanes.map(|i| from[i] + (to[i] - from[i]) * t).collect()
        }
    }
}
