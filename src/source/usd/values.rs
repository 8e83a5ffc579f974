//! USD's attributes as plain numbers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use openusd::sdf::Value;
use openusd::usd::Prim;

use super::layer::{ascii_name, real_name};
use super::opinions::{self, Source};
use super::spline::Side;
use crate::error::{Error, Result};
use crate::limits;

/// Sample times are kept as this many steps to a time code.
pub const TICKS: f64 = 5040.0;
/// A sample this share of a frame from a time is on it, as when times are seconds with few digits.
const SLACK: f64 = 1e-3;

pub trait OrDamaged<T> {
    fn or_damaged(self) -> Result<T>;
}

impl<T, E: std::fmt::Display> OrDamaged<T> for std::result::Result<T, E> {
    fn or_damaged(self) -> Result<T> {
        self.map_err(|cause| Error::cut_short(format!("{cause:#}")))
    }
}

pub type Times = Rc<Timeline>;

/// A stage's rates, and what its attributes need of the sampling.
#[derive(Default)]
pub struct Timeline {
    pub codes_per_second: f64,
    pub codes_per_frame: f64,
    /// The first and last time code, if they are known.
    pub range: Option<[f64; 2]>,
    /// The times of all samples that matter.
    pub ticks: RefCell<BTreeSet<i64>>,
    pub needs_sub_frames: Cell<bool>,
    /// Whether a spline loops, so that its knots cannot be listed without a range.
    pub needs_range: Cell<bool>,
}

impl Timeline {
    fn frames(&self) -> impl Iterator<Item = f64> {
        let [start, end] = self.range.unwrap_or([1.0, 0.0]);
        let times = (0..limits::FRAMES).map(move |frame| start + frame as f64 * self.codes_per_frame);
        times.take_while(move |&time| time <= end)
    }
}

/// For a spin that whole frames would show as a slower one.
pub fn ask_for_sub_frames(times: &Times) {
    times.needs_sub_frames.set(true);
}

/// Empty for an attribute without a value.
#[derive(Default)]
pub struct Data {
    pub arity: usize,
    pub numbers: Vec<f64>,
    pub words: Vec<String>,
}

impl Data {
    pub fn of(value: Value) -> Self {
        use bytemuck::cast_slice;
        fn numbers<T: Copy + Into<f64>>(arity: usize, lanes: &[T]) -> Data {
            Data { arity, numbers: lanes.iter().map(|&lane| lane.into()).collect(), words: Vec::new() }
        }
        macro_rules! convert {
            ($($one:ident $many:ident $lane:ty, $arity:literal;)*) => {
                match value {
                    $(Value::$one(one) => numbers::<$lane>($arity, cast_slice(&[one])),)*
                    $(Value::$many(many) => numbers::<$lane>($arity, cast_slice(&many)),)*
                    Value::Int64(number) => numbers(1, &[number as f64]),
                    Value::Int64Vec(ids) => numbers(1, &Vec::from_iter(ids.into_iter().map(|id| id as f64))),
                    Value::Uint64(number) => numbers(1, &[number as f64]),
                    Value::Uint64Vec(ids) => numbers(1, &Vec::from_iter(ids.into_iter().map(|id| id as f64))),
                    Value::Bool(truth) => numbers(1, &[truth]),
                    Value::BoolVec(truths) => numbers(1, &truths),
                    Value::TimeCode(code) => numbers(1, &[code.value()]),
                    Value::TimeCodeVec(codes) => numbers(1, &Vec::from_iter(codes.into_iter().map(|code| code.value()))),
                    Value::AssetPath(path) => Self { words: vec![path.as_str().to_owned()], ..Self::default() },
                    Value::AssetPathVec(paths) => Self { words: paths.iter().map(|path| path.as_str().to_owned()).collect(), ..Self::default() },
                    Value::Token(word) => Self { words: vec![word.as_str().to_owned()], ..Self::default() },
                    Value::String(word) | Value::PathExpression(word) => Self { words: vec![word], ..Self::default() },
                    Value::TokenVec(words) => Self { words: words.iter().map(|word| word.as_str().to_owned()).collect(), ..Self::default() },
                    Value::StringVec(words) => Self { words, ..Self::default() },
                    _ => Self::default(),
                }
            };
        }
        convert! {
            Uchar UcharVec u8, 1; Uint UintVec u32, 1;
            Int IntVec i32, 1; Vec2i Vec2iVec i32, 2; Vec3i Vec3iVec i32, 3; Vec4i Vec4iVec i32, 4;
            Half HalfVec half::f16, 1; Vec2h Vec2hVec half::f16, 2; Vec3h Vec3hVec half::f16, 3; Vec4h Vec4hVec half::f16, 4;
            Float FloatVec f32, 1; Vec2f Vec2fVec f32, 2; Vec3f Vec3fVec f32, 3; Vec4f Vec4fVec f32, 4;
            Double DoubleVec f64, 1; Vec2d Vec2dVec f64, 2; Vec3d Vec3dVec f64, 3; Vec4d Vec4dVec f64, 4;
            Quath QuathVec half::f16, 4; Quatf QuatfVec f32, 4; Quatd QuatdVec f64, 4;
            Matrix2d Matrix2dVec f64, 4; Matrix3d Matrix3dVec f64, 9; Matrix4d Matrix4dVec f64, 16;
        }
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        let mut pairs = self.numbers.iter().zip(&other.numbers);
        self.words != other.words || self.numbers.len() != other.numbers.len() || pairs.any(|(&a, &b)| differ(a, b))
    }

    pub fn word(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// A negative one becomes too large to be valid.
    pub fn indices(&self) -> Vec<u32> {
        self.numbers.iter().map(|&index| index as i64 as u32).collect()
    }

    pub fn vectors(&self) -> &[DVec3] {
        if self.arity == 3 { bytemuck::cast_slice(&self.numbers) } else { &[] }
    }

    pub fn rotation(&self, index: usize) -> Option<DQuat> {
        self.numbers.as_chunks().0.get(index).map(|&[w, x, y, z]| DQuat::from_xyzw(x, y, z, w).normalize())
    }

    pub fn matrix(&self, index: usize) -> Option<DAffine3> {
        self.numbers.as_chunks().0.get(index).map(|rows| DAffine3::from_mat4(DMat4::from_cols_array(rows)))
    }
}

/// By more than the rounding of a float.
pub fn differ(a: f64, b: f64) -> bool {
    (a - b).abs() > 1e-6 * a.abs().max(b.abs()).max(1.0)
}

pub struct Attr {
    prim: Prim,
    name: String,
    source: Source,
    pub varies: bool,
    samples: Vec<f64>,
    jumps: Vec<f64>,
    slack: f64,
}

impl Attr {
    pub fn new(prim: &Prim, name: &str, times: &Times) -> Result<Self> {
        let name = real_name(name);
        let source = opinions::resolve(prim, &name)?;
        let (samples, jumps, varies) = match &source {
            Source::Track(track) => {
                let (samples, jumps) = (track.times(), track.jumps()?);
                let varies = samples.len() > 1 || !jumps.is_empty();
                (samples, jumps, varies)
            }
            Source::Curve(curve) if curve.varies() => {
                times.needs_range.set(times.needs_range.get() || curve.loops());
                let mut samples = curve.knot_times(times.range);
                let jumps = samples.iter().copied().filter(|&time| curve.jumps_at(time)).collect();
                samples.extend(times.frames());
                samples.sort_by(f64::total_cmp);
                samples.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
                (samples, jumps, true)
            }
            Source::Curve(_) => Default::default(),
        };
        if varies {
            times.ticks.borrow_mut().extend(samples.iter().map(|time| (time * TICKS).round() as i64));
        }
        Ok(Self { prim: prim.clone(), name, source, varies, samples, jumps, slack: SLACK * times.codes_per_frame })
    }

    /// In the stage's time codes, rising. Those of a spline are its knots and the stage's frames.
    pub fn sample_times(&self) -> &[f64] {
        &self.samples
    }

    /// The time codes at which a spline, or the mapping of value clips, steps to another value.
    pub fn jumps(&self) -> &[f64] {
        &self.jumps
    }

    pub fn at(&self, time: f64) -> Result<Rc<Data>> {
        match &self.source {
            Source::Track(track) => track.at(time, self.slack)?.data(),
            Source::Curve(curve) => {
                let value = curve.at(time, Side::After);
                Ok(Rc::new(value.map(|value| Data::of(Value::Double(value))).unwrap_or_default()))
            }
        }
    }

    pub fn metadata(&self, key: &str) -> Result<Data> {
        for name in [&self.name, &*ascii_name(&self.name)] {
            if let Some(value) = self.prim.attribute(name).get_metadata::<Value>(key).or_damaged()? {
                return Ok(Data::of(value));
            }
        }
        Ok(Data::default())
    }
}

/// The value of an attribute that is not animated.
pub fn fixed(prim: &Prim, name: &str) -> Result<Rc<Data>> {
    Attr::new(prim, name, &Times::default())?.at(0.0)
}

pub fn metadata(stage: &openusd::usd::Stage, key: &str) -> Result<Data> {
    Ok(stage.stage_metadata(key).or_damaged()?.map(Data::of).unwrap_or_default())
}

/// The prim, and each above it.
pub fn lineage(prim: &Prim) -> impl Iterator<Item = Prim> {
    let above =
        |prim: &Prim| prim.path().parent().filter(|path| path.as_str() != "/").map(|path| prim.stage().prim(path));
    std::iter::successors(Some(prim.clone()), above)
}

pub fn targets(prim: &Prim, relationship: &str) -> Result<Vec<Prim>> {
    Ok(prim
        .relationship(relationship)
        .targets()
        .or_damaged()?
        .into_iter()
        .map(|path| prim.stage().prim(path))
        .collect())
}

/// The instances that a point instancer has switched off for good.
pub fn inactive_ids(prim: &Prim) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for site in opinions::of(prim)?.sites.iter().rev() {
        if let Some(edits) = site.layer.inactive_ids(site.path.as_str())? {
            ids = edits.compose_over(&ids);
        }
    }
    Ok(ids)
}
