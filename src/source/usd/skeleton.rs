//! UsdSkel: a mesh's blend shapes and its skin.

use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use openusd::usd::Prim;

use super::prims::Transform;
use super::values::{Attr, Data, OrDamaged, Times, fixed, inherited_target, lineage, targets};
use crate::clip::{Facts, Shape, Skin};
use crate::error::{Error, Result};

pub struct Rig {
    animation: Option<Animation>,
    /// Each with its place in the animation's weights.
    blend_shapes: Vec<(usize, BlendShape)>,
    skinning: Option<Skinning>,
}

struct Animation {
    joints: Rc<Data>,
    translations: Attr,
    rotations: Attr,
    scales: Attr,
    weights: Attr,
}

struct BlendShape {
    /// Empty if it moves all points.
    points: Vec<u32>,
    /// By rising weight: the in-betweens, nothing at 0, and the shape itself at 1.
    keys: Vec<(f64, Rc<Data>)>,
}

struct Skinning {
    skin: Arc<Skin>,
    joints: Vec<Joint>,
    geometry_bind: DAffine3,
    /// To the world, for the skeleton and for the mesh.
    chains: [Vec<Transform>; 2],
}

struct Joint {
    parent: Option<usize>,
    /// Its place in the animation.
    animated: Option<usize>,
    rest: DAffine3,
    inverse_bind: DAffine3,
}

impl Rig {
    pub fn new(mesh: &Prim, times: &Times, facts: &mut Facts) -> Result<Option<Self>> {
        let Some(skeleton) = inherited_target(mesh, "skel:skeleton")? else { return Ok(None) };
        let source = inherited_target(&skeleton, "skel:animationSource")?;
        let animation = source.as_ref().map(|prim| {
            let attribute = |name| Attr::new(prim, name, times);
            Ok::<_, Error>(Animation {
                joints: fixed(prim, "joints")?,
                translations: attribute("translations")?,
                rotations: attribute("rotations")?,
                scales: attribute("scales")?,
                weights: attribute("blendShapeWeights")?,
            })
        });
        let animation = animation.transpose()?;
        let weighted = source.map(|prim| fixed(&prim, "blendShapes")).transpose()?.unwrap_or_default();
        let mut blend_shapes = Vec::new();
        for (name, target) in
            fixed(mesh, "skel:blendShapes")?.words.iter().zip(targets(mesh, "skel:blendShapeTargets")?)
        {
            if let Some(place) = weighted.words.iter().position(|own| own == name) {
                blend_shapes.push((place, BlendShape::new(&target, times)?));
            }
        }
        if fixed(mesh, "primvars:skel:skinningMethod")?.word() == "dualQuaternion" {
            facts.warn(format!(
                "{}: its dual-quaternion skin is blended linearly; export the deformed points",
                mesh.path().as_str()
            ));
        }
        let skinning = Skinning::new(mesh, &skeleton, animation.as_ref(), times)?;
        Ok(Some(Self { animation, blend_shapes, skinning }))
    }

    pub fn has_blend_shapes(&self) -> bool {
        !self.blend_shapes.is_empty()
    }

    pub fn skin(&self) -> Option<Arc<Skin>> {
        self.skinning.as_ref().map(|skinning| skinning.skin.clone())
    }

    /// The posed shape, and a transform from its space to the mesh's.
    pub fn pose(&self, mut shape: Shape, time: f64) -> Result<(Arc<Shape>, DAffine3)> {
        let weights =
            self.animation.as_ref().map(|animation| animation.weights.at(time)).transpose()?.unwrap_or_default();
        for (place, blend_shape) in &self.blend_shapes {
            blend_shape.apply(weights.numbers.get(*place).copied().unwrap_or(0.0), &mut shape)?;
        }
        let Some(Skinning { skin, joints, geometry_bind, chains }) = &self.skinning else {
            return Ok((Arc::new(shape), DAffine3::IDENTITY));
        };
        if skin.influences.len() != shape.points.len() {
            return Err(Error::damaged("its joint weights do not fit its points"));
        }
        let keys = self
            .animation
            .as_ref()
            .map(|own| Ok::<_, Error>([own.scales.at(time)?, own.rotations.at(time)?, own.translations.at(time)?]));
        let [scales, rotations, translations] = keys.transpose()?.unwrap_or_default();
        let mut posed: Vec<DAffine3> = Vec::new();
        for joint in joints {
            let keyed = joint.animated.and_then(|place| {
                let scale = scales.vectors().get(place).copied().unwrap_or(DVec3::ONE);
                Some(DAffine3::from_scale_rotation_translation(
                    scale,
                    rotations.rotation(place)?,
                    *translations.vectors().get(place)?,
                ))
            });
            posed.push(joint.parent.map_or(DAffine3::IDENTITY, |parent| posed[parent]) * keyed.unwrap_or(joint.rest));
        }
        let matrices =
            Vec::from_iter(posed.iter().zip(joints).map(|(posed, joint)| *posed * joint.inverse_bind * *geometry_bind));
        let placed =
            shape.skinned(*geometry_bind, true, |point| skin.matrix(point, &matrices).unwrap_or(*geometry_bind));
        let to_own = placed.transform.inverse();
        let placed =
            placed.with_joints(to_own, posed.iter().zip(joints).map(|(posed, joint)| *posed * joint.inverse_bind));
        // A skinned mesh follows its skeleton, not its own transform.
        let [skeleton, mesh] = chains
            .each_ref()
            .map(|chain| chain.iter().try_fold(DAffine3::IDENTITY, |above, own| own.below(above, time)));
        Ok((placed.shape, mesh?.inverse() * skeleton? * placed.transform))
    }
}

impl BlendShape {
    fn new(prim: &Prim, times: &Times) -> Result<Self> {
        let mut keys = vec![(0.0, Rc::default()), (1.0, fixed(prim, "offsets")?)];
        for name in prim.property_names().or_damaged()? {
            if name.as_str().starts_with("inbetweens:") && !name.as_str().ends_with(":normalOffsets") {
                let offsets = Attr::new(prim, name.as_str(), times)?;
                keys.extend(
                    offsets
                        .metadata("weight")?
                        .numbers
                        .first()
                        .map(|&weight| offsets.at(0.0).map(|own| (weight, own)))
                        .transpose()?,
                );
            }
        }
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        keys.dedup_by_key(|key| key.0);
        Ok(Self { points: fixed(prim, "pointIndices")?.indices(), keys })
    }

    fn apply(&self, weight: f64, shape: &mut Shape) -> Result<()> {
        let after = self.keys.partition_point(|key| key.0 < weight).clamp(1, self.keys.len() - 1);
        let (low, high) = (&self.keys[after - 1], &self.keys[after]);
        let share = (weight - low.0) / (high.0 - low.0);
        for (offsets, share) in [(&low.1, 1.0 - share), (&high.1, share)] {
            for (index, offset) in offsets.vectors().iter().enumerate() {
                let point = if self.points.is_empty() {
                    Some(index)
                } else {
                    self.points.get(index).map(|&point| point as usize)
                };
                let point = point.and_then(|point| shape.points.get_mut(point));
                *point.ok_or_else(|| Error::damaged("a blend shape does not fit its points"))? +=
                    (*offset * share).as_vec3();
            }
        }
        Ok(())
    }
}

impl Skinning {
    fn new(mesh: &Prim, skeleton: &Prim, animation: Option<&Animation>, times: &Times) -> Result<Option<Self>> {
        // Any of these may be given once for a whole group.
        let inherited = |name: &str| {
            let mut attributes =
                lineage(mesh).map(|prim| Attr::new(&prim, name, times).and_then(|own| Ok((own.at(0.0)?, own))));
            attributes
                .find(|found| {
                    found.as_ref().map_or(true, |(data, _)| !data.numbers.is_empty() || !data.words.is_empty())
                })
                .transpose()
        };
        let (Some((indices, layout)), Some((weights, _))) =
            (inherited("primvars:skel:jointIndices")?, inherited("primvars:skel:jointWeights")?)
        else {
            return Ok(None);
        };
        let names = fixed(skeleton, "joints")?.words.clone();
        let (binds, rests) = (fixed(skeleton, "bindTransforms")?, fixed(skeleton, "restTransforms")?);
        let mut joints = Vec::new();
        for (number, name) in names.iter().enumerate() {
            let is_above = |other: &String| name.strip_prefix(&**other).is_some_and(|rest| rest.starts_with('/'));
            let parent = (0..number).filter(|&other| is_above(&names[other])).max_by_key(|&other| names[other].len());
            let bind = binds
                .matrix(number)
                .ok_or_else(|| Error::damaged(format!("the joint {name} has no bind transform")))?;
            let rest = rests
                .matrix(number)
                .unwrap_or_else(|| parent.and_then(|parent| binds.matrix(parent)).unwrap_or_default().inverse() * bind);
            let animated = animation.and_then(|animation| animation.joints.words.iter().position(|own| own == name));
            joints.push(Joint { parent, animated, rest, inverse_bind: bind.inverse() });
        }

        let order = inherited("skel:joints")?
            .map(|(own, _)| Vec::from_iter(own.words.iter().map(|own| names.iter().position(|name| name == own))));
        let number = |index: u32| {
            order
                .as_ref()
                .map_or(Some(index as usize), |order| *order.get(index as usize)?)
                .map_or(u32::MAX, |own| own as u32)
        };
        let pairs = Vec::from_iter(
            indices.indices().into_iter().map(number).zip(weights.numbers.iter().map(|&weight| weight as f32)),
        );
        let per_point = layout.metadata("elementSize")?.numbers.first().map_or(1, |&size| size as usize).max(1);
        let geometry_bind =
            inherited("primvars:skel:geomBindTransform")?.and_then(|(own, _)| own.matrix(0)).unwrap_or_default();
        let listed = names.iter().zip(&joints).map(|(path, joint)| crate::clip::Joint {
            name: path.rsplit('/').next().unwrap_or_default().to_owned(),
            parent: joint.parent,
            bind: joint.inverse_bind.inverse(),
        });
        let mut skin = Skin::new(listed.collect(), fixed(mesh, "points")?.vectors().iter().copied(), geometry_bind);
        let points = skin.bind_points.len();
        let repeats = if pairs.len() == per_point { points } else { 1 };
        if !pairs.repeat(repeats).chunks(per_point).all(|own| skin.push(own.iter().copied())) {
            return Err(Error::damaged("it is bound to a joint that its skeleton lacks"));
        }
        let chains = [Transform::chain(skeleton, times)?, Transform::chain(mesh, times)?];
        Ok(Some(Self { skin: Arc::new(skin), joints, geometry_bind, chains }))
    }
}
