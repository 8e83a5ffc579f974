//! The files beside the cache that shape a bake: the user's own LODs and cards.

use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::takes::Take;
use super::{attributes::shading_aliases, open};
use crate::clip::{Clip, Frame, Placed, Shape, Topology, names};
use crate::encode::Job;
use crate::encode::lods::Given;
use crate::error::{Error, Result};
use crate::limits;
use crate::prepare::cards::Deck;
use crate::prepare::survey::Survey;
use crate::recipe::Settings;
use crate::vat3::Mode;

/// Only those of its aliases that concern the mesh.
fn dress(clip: &mut Clip, settings: &Settings) {
    let attributes = &settings.attributes;
    let colors = [(names::VERTEX_COLOR, &attributes.vertex_color), (names::VERTEX_ALPHA, &attributes.vertex_alpha)];
    clip.set_aliases(
        colors.into_iter().map(|(name, source)| (name, source.clone())).chain(shading_aliases(settings)).collect(),
    );
}

/// `companions` begin with the LODs.
pub fn lods(companions: &[Take], job: &Job, mode: Mode) -> Result<Vec<Given>> {
    let files = job.settings.geometry.lod_mesh.as_deref().filter(|_| matches!(mode, Mode::Soft | Mode::Rigid));
    let takes = &companions[..files.map_or(0, <[_]>::len)];
    if takes.len() >= limits::LODS {
        return Err(Error::limit(format!("a mesh has {} LODs at most", limits::LODS), "give --lod-mesh fewer files"));
    }
    let read = |take: &Take| {
        let mut clip = open::joined(std::slice::from_ref(take), Some(mode))?;
        dress(&mut clip, job.settings);
        clip.shift(job.clip.offset());
        let survey = Survey::new(&clip, false, false, job.progress)?;
        Given::read(take.file.clone(), &Job { clip: &clip, survey: &survey, ..*job })
    };
    takes.iter().map(|take| read(take).map_err(|error| error.in_file(&take.file))).collect()
}

/// `companions` end with the card's file, if there is one.
pub fn deck(companions: &[Take], settings: &Settings) -> Result<Deck> {
    let (sprite, attributes) = (&settings.sprite, &settings.attributes);
    let colors = [(&attributes.vertex_color, "--vertex-color"), (&attributes.vertex_alpha, "--vertex-alpha")];
    let Some(take) = companions.last().filter(|_| sprite.card_file.is_some()) else {
        return Ok(Deck::preset(sprite.card));
    };
    let read = || {
        let mut clip = open::clip_of(take, (0..take.scene.objects.len()).collect())?;
        for (attribute, flag) in
            colors.into_iter().chain([(&sprite.card_id, "--card-id"), (&sprite.card_weight, "--card-weight")])
        {
            attribute.iter().try_for_each(|attribute| clip.require(attribute, flag))?;
        }
        dress(&mut clip, settings);
        let mut frame = clip.frame(
            0,
            &[&Deck::attributes(sprite)[..], &[names::UV, names::VERTEX_COLOR, names::VERTEX_ALPHA]].concat(),
        )?;
        fill_outlines(&mut frame, &take.scene.facts.lines)?;
        Deck::custom(&frame, sprite)
    };
    read().map_err(|error| error.in_file(&take.file))
}

/// Adds a face for each chain of lines. Blender writes an outline edge by edge, and in any order.
fn fill_outlines(frame: &mut Frame, lines: &[Vec<Vec3>]) -> Result<()> {
    let mut lines = Vec::from_iter(lines.iter().filter(|line| line.len() > 1).cloned());
    while let Some(mut points) = lines.pop() {
        let touches = |line: &Vec<Vec3>, end: Option<&Vec3>| line.first() == end || line.last() == end;
        for _ in 0..2 {
            while let Some(next) =
                lines.iter().position(|line| points.first() != points.last() && touches(line, points.last()))
            {
                let mut line = lines.swap_remove(next);
                if line.first() != points.last() {
                    line.reverse();
                }
                points.extend(&line[1..]);
            }
            points.reverse();
        }
        points.truncate(points.len().saturating_sub(usize::from(points.first() == points.last())));
        let topology = Arc::new(Topology::new(&[points.len() as u32], (0..points.len() as u32).collect(), false)?);
        let shape = Arc::new(Shape { points, topology, ..Shape::default() });
        frame.objects.push(Placed { transform: DAffine3::IDENTITY, visible: true, shape });
    }
    Ok(())
}
