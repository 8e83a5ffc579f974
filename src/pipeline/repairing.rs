//! The repairs that the settings ask for, and the check that a bake keeps them.

use std::sync::Arc;

use glam::Vec3;

use super::companions::Companions;
use super::open;
use crate::bake::Bake;
use crate::clip::{Clip, Site};
use crate::decode::Player;
use crate::error::{Error, Result};
use crate::prepare::survey::Survey;
use crate::progress::Progress;
use crate::recipe::Settings;
use crate::repair::{Prop, Repair, repaired};
use crate::text;

fn rest_pose(clip: &Clip, companions: &Companions, settings: &Settings) -> Result<Vec<Vec3>> {
    let first = clip.frame(0, &[])?.world_points().into_owned();
    if let Some(take) = &companions.rest {
        let points = open::alone(take, None)?.frame(0, &[])?.world_points().into_owned();
        let message = format!("the rest pose has {} points, and the cache {}", points.len(), first.len());
        let fits = points.len() == first.len() && points.iter().all(|point| point.is_finite());
        return if fits {
            Ok(points)
        } else {
            Err(Error::input(message, "export the same mesh, with its points in the same order").in_file(&take.file))
        };
    }
    let Some(wanted) = settings.repair.rest_frame else { return Ok(first) };
    let timeline = &clip.parts[0].timeline;
    let Some(frame) =
        (0..timeline.frame_count).find(|&frame| timeline.source_number(frame as f64).round() == f64::from(wanted))
    else {
        let [first, last] = [0, timeline.frame_count - 1].map(|frame| timeline.source_number(frame as f64));
        return Err(Error::settings(
            format!("--rest-frame {wanted} is not baked"),
            format!("choose one from {first} to {last}, or give --rest-mesh"),
        ));
    };
    Ok(clip.frame(frame, &[])?.world_points().into_owned())
}

pub fn repair(
    clip: Clip,
    companions: &Companions,
    settings: &Settings,
    progress: &Progress,
) -> Result<(Clip, Option<Arc<Repair>>)> {
    if settings.repair.untangle != Some(true) && companions.colliders.is_empty() {
        return Ok((clip, None));
    }
    let survey = Survey::new(&clip, false, false, progress)?;
    if let Err(change) = &survey.tracks {
        return Err(Error::input(
            format!("--untangle and --collider need constant topology, but {change}"),
            "leave them out",
        ));
    }
    let is_repaired =
        |object: usize| survey.visible.iter().all(|frame| frame[object]) && !survey.turned_inside_out.contains(&object);
    let left_out = Vec::from_iter(
        clip.objects().enumerate().filter(|(number, _)| !is_repaired(*number)).map(|(_, object)| &object.path),
    );
    if !left_out.is_empty() {
        clip.warnings
            .add(format!("not repaired, because they are hidden or mirrored at times: {}", text::some_of(&left_out)));
    }
    if left_out.len() == clip.objects().len() {
        return Ok((clip, None));
    }
    super::footprint::reserve_repair(survey.counts, clip.frame_count(), progress)?;
    let rest = rest_pose(&clip, companions, settings)?;
    let prop = |take: &super::takes::Take| {
        Prop::new(open::alone(take, None)?, &rest, progress).map_err(|error| error.in_file(&take.file))
    };
    let props = companions.colliders.iter().map(prop).collect::<Result<_>>()?;
    let repair = Arc::new(Repair::new(&clip, &rest, is_repaired, props, &settings.repair, progress)?);
    let (before, after) = (&repair.summary.crossings_before, &repair.summary.crossings_after);
    if let Some(worst) = (0..after.len()).filter(|&frame| after[frame] > 0).max_by_key(|&frame| after[frame]) {
        let (before, after, frame) = (before[worst], after[worst], clip.frame_name(worst as f64));
        clip.warnings.add(format!("{after} of {before} crossings remain on frame {frame}; open cloth is not taken out of itself, and deep overlaps need a better pose"));
    }
    Ok((repaired(clip, repair.clone(), settings.repair.show_repairs == Some(true)), Some(repair)))
}

/// Whether a bake of the repaired clip has no more crossings than that. `sites` are those of its vertices.
pub fn keeps(repair: &Repair, clip: &Clip, bake: &Bake, sites: &[Site], progress: &Progress) -> Result<bool> {
    let player = Player::new(bake)?;
    let spoilt =
        progress.map("checking repairs", 0..if sites.is_empty() { 0 } else { clip.frame_count() }, |index| {
            let frame = clip.frame(index, &[])?;
            let (mut points, starts) = (frame.world_points().into_owned(), frame.point_starts());
            for (site, place) in sites.iter().zip(player.at(index as f64).places()) {
                if frame.objects[site.object as usize].visible {
                    points[starts[clip.original(site.object as usize)] + site.point as usize] =
                        bake.target.source_point(place);
                }
            }
            points.iter_mut().for_each(|point| *point += bake.offset);
            repair.is_spoilt(clip, index, &points, progress)
        })?;
    Ok(!spoilt.contains(&true))
}
