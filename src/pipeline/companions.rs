//! The files beside the cache that shape a bake: the user's own LODs, cards, garments and props.

use std::path::Path;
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
use crate::progress::{Progress, Warning, Warnings};
use crate::recipe::Settings;
use crate::source;
use crate::vat3::Mode;

#[derive(Default)]
pub struct Companions {
    lods: Vec<Take>,
    card: Option<Box<Take>>,
    pub garments: Vec<Take>,
    pub simulation: Option<Box<Take>>,
    pub colliders: Vec<Take>,
    pub rest: Option<Box<Take>>,
}

impl Companions {
    pub fn open(settings: &Settings, progress: &Progress) -> Result<Self> {
        let open = |file: &String| {
            let own =
                Settings { source_scale: settings.source_scale, source_up: settings.source_up, ..Settings::default() };
            Ok(Take::plain(String::new(), file.into(), Arc::new(source::open(Path::new(file), progress)?), own))
        };
        let all = |files: &Option<Vec<String>>| files.iter().flatten().map(open).collect::<Result<_>>();
        let one = |file: &Option<String>| file.as_ref().map(|file| open(file).map(Box::new)).transpose();
        Ok(Self {
            lods: all(&settings.geometry.lod_mesh)?,
            card: one(&settings.sprite.card_file)?,
            garments: all(&settings.transfer.garment)?,
            simulation: one(&settings.transfer.simulation_mesh)?,
            colliders: all(&settings.repair.collider)?,
            rest: one(&settings.repair.rest_mesh)?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Take> {
        let single = [&self.card, &self.simulation, &self.rest].into_iter().filter_map(Option::as_deref);
        [&self.lods, &self.garments, &self.colliders].into_iter().flatten().chain(single)
    }

    /// What reading them had to say, which their own clips would take with them.
    pub fn pass_on_warnings(&self, warnings: &Warnings) {
        for take in self.all() {
            let name = take.file.file_name().unwrap_or_default().to_string_lossy();
            for Warning { text, object } in &take.scene.facts.warnings {
                warnings.about(&format!("{name}{object}"), text);
            }
            open::doubts(take).into_iter().for_each(|text| warnings.about(&name, text));
        }
    }

    pub fn has_garments(&self) -> bool {
        !self.garments.is_empty() || self.simulation.is_some()
    }
}

/// Only those of its aliases that concern the mesh.
fn dress(clip: &mut Clip, settings: &Settings) {
    let attributes = &settings.attributes;
    let colors = [(names::VERTEX_COLOR, &attributes.vertex_color), (names::VERTEX_ALPHA, &attributes.vertex_alpha)];
    clip.set_aliases(
        colors.into_iter().map(|(name, source)| (name, source.clone())).chain(shading_aliases(settings)).collect(),
    );
}

pub fn lods(companions: &Companions, job: &Job, mode: Mode) -> Result<Vec<Given>> {
    let takes = if matches!(mode, Mode::Soft | Mode::Rigid) { &companions.lods[..] } else { &[] };
    if takes.len() >= limits::LODS {
        return Err(Error::limit(format!("a mesh has {} LODs at most", limits::LODS), "give --lod-mesh fewer files"));
    }
    let read = |take: &Take| {
        let mut clip = open::alone(take, Some(mode))?;
        dress(&mut clip, job.settings);
        clip.shift(job.clip.offset());
        let survey = Survey::new(&clip, false, false, job.progress)?;
        Given::read(take.file.clone(), &Job { clip: &clip, survey: &survey, ..*job })
    };
    takes.iter().map(|take| read(take).map_err(|error| error.in_file(&take.file))).collect()
}

pub fn deck(companions: &Companions, settings: &Settings, progress: &Progress) -> Result<Deck> {
    let (sprite, attributes) = (&settings.sprite, &settings.attributes);
    let colors = [(&attributes.vertex_color, "--vertex-color"), (&attributes.vertex_alpha, "--vertex-alpha")];
    let Some(take) = &companions.card else {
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
        Deck::custom(&frame, sprite, progress)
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
