//! USD's attributes as plain numbers.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use openusd::sdf::Value;
use openusd::usd::{AttributeQuery, Prim, TimeCode};

use crate::error::{Error, Result};

/// Sample times are kept as this many steps to a time code.
pub const TICKS: f64 = 5040.0;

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
    /// The times of all samples that matter.
    pub ticks: RefCell<BTreeSet<i64>>,
    pub needs_sub_frames: Cell<bool>,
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
    fn of(value: Value) -> Self {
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
                    Value::Token(word) => Self { words: vec![word.as_str().to_owned()], ..Self::default() },
                    Value::String(word) => Self { words: vec![word], ..Self::default() },
                    Value::TokenVec(words) => Self { words: words.iter().map(|word| word.as_str().to_owned()).collect(), ..Self::default() },
                    Value::StringVec(words) => Self { words, ..Self::default() },
                    _ => Self::default(),
                }
            };
        }
        convert! {
            Int IntVec i32, 1; Uint UintVec u32, 1;
            Half HalfVec half::f16, 1; Vec2h Vec2hVec half::f16, 2; Vec3h Vec3hVec half::f16, 3; Vec4h Vec4hVec half::f16, 4;
            Float FloatVec f32, 1; Vec2f Vec2fVec f32, 2; Vec3f Vec3fVec f32, 3; Vec4f Vec4fVec f32, 4;
            Double DoubleVec f64, 1; Vec2d Vec2dVec f64, 2; Vec3d Vec3dVec f64, 3; Vec4d Vec4dVec f64, 4;
            Quath QuathVec half::f16, 4; Quatf QuatfVec f32, 4; Quatd QuatdVec f64, 4;
            Matrix4d Matrix4dVec f64, 16;
        }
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

pub struct Attr {
    query: AttributeQuery,
    pub varies: bool,
    samples: Vec<f64>,
    constant: OnceCell<Rc<Data>>,
}

impl Attr {
    pub fn new(prim: &Prim, name: &str, times: &Times) -> Result<Self> {
        let query = prim.attribute(name).query();
        let samples = query.time_sample_times().or_damaged()?;
        let varies = samples.len() > 1;
        times.ticks.borrow_mut().extend(samples.iter().filter(|_| varies).map(|time| (time * TICKS).round() as i64));
        Ok(Self { query, varies, samples, constant: OnceCell::new() })
    }

    /// In the stage's time codes, rising.
    pub fn sample_times(&self) -> &[f64] {
        &self.samples
    }

    /// The time codes at which a spline steps to another value.
    pub fn jumps(&self) -> &[f64] {
        &[]
    }

    pub fn at(&self, time: f64) -> Result<Rc<Data>> {
        if let Some(known) = self.constant.get() {
            return Ok(known.clone());
        }
        let data =
            Rc::new(self.query.get_at::<Value>(TimeCode::new(time)).or_damaged()?.map(Data::of).unwrap_or_default());
        Ok(if self.varies { data } else { self.constant.get_or_init(|| data).clone() })
    }

    pub fn metadata(&self, key: &str) -> Result<Data> {
        Ok(self.query.attribute().get_metadata::<Value>(key).or_damaged()?.map(Data::of).unwrap_or_default())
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

/// The first target of the nearest prim that has this relationship.
pub fn inherited_target(prim: &Prim, relationship: &str) -> Result<Option<Prim>> {
    lineage(prim)
        .find_map(|prim| targets(&prim, relationship).map(|all| all.into_iter().next()).transpose())
        .transpose()
}

/// The instances that a point instancer has switched off for good.
pub fn inactive_ids(prim: &Prim) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for (layer, path) in prim.prim_stack().or_damaged()?.iter().rev() {
        let Some(layer) = prim.stage().layer(layer) else { continue };
        match layer.data().try_field(path, "inactiveIds").or_damaged()?.as_deref() {
            Some(Value::Int64ListOp(edits)) => ids = edits.compose_over(&ids),
            Some(Value::Int64Vec(all)) => ids.clone_from(all),
            _ => {}
        }
    }
    Ok(ids)
}
