//! Weights for the vertices that have no match: the smoothest that meet the others'.

use std::collections::BTreeSet;

use glam::Vec3;

use super::sparse::{Factors, Row};
use super::{Influences, add};
use crate::clip::Aabb;
use crate::clip::welded::Welded;
use crate::error::Result;
use crate::progress::{Progress, batches};
use crate::recipe::groups::Transfer;

/// The energy's two terms scale differently with the unit, so every mesh is solved at this diagonal.
const SOLVED_SIZE: f64 = 100.0;
/// Smaller results are left out, or every vertex would list every joint.
const NEGLIGIBLE: f64 = 1e-7;

/// The cotangent Laplacian's rows, and each vertex's area.
fn laplacian(mesh: &Welded, places: &[Vec3]) -> (Vec<Row>, Vec<f64>) {
    let scale = SOLVED_SIZE / f64::from(Aabb::of(places.iter().copied()).diagonal());
    let sides = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| places[vertex as usize].as_dvec3() * scale);
        [b.distance(c), c.distance(a), a.distance(b)]
    };
    // Lengthening every edge alike gives slivers an area, and keeps neighbours' common edge the same.
    let slack = mesh
        .triangles
        .iter()
        .map(sides)
        .map(|[a, b, c]| a + b + c - 2.0 * a.max(b).max(c))
        .fold(f64::INFINITY, f64::min);
    let padding = (1e-5 * f64::from(mesh.mean_edge(places)) * scale - slack).max(0.0);
    let (mut rows, mut areas) = (vec![Row::new(); places.len()], vec![0.0; places.len()]);
    for triangle in &mesh.triangles {
        let sides = sides(triangle).map(|side| side + padding);
        let half = sides.iter().sum::<f64>() / 2.0;
        let area = (half * sides.iter().map(|side| half - side).product::<f64>()).sqrt();
        for [tip, a, b] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            let weight = (sides[a].powi(2) + sides[b].powi(2) - sides[tip].powi(2)) / (8.0 * area);
            for (from, to) in [(a, b), (b, a)].map(|(from, to)| (triangle[from] as usize, triangle[to] as usize)) {
                rows[from].extend([(from, weight), (to, -weight)]);
            }
            areas[triangle[tip] as usize] += area / 3.0;
        }
    }
    (rows.into_iter().map(summed).collect(), areas)
}

fn summed(mut row: Row) -> Row {
    row.sort_by_key(|&(column, _)| column);
    row.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|entry| entry.1).sum())).collect()
}

/// Minimises the trace of WᵀQW over the `unknown` rows of W, where Q = L + L M⁻¹ L.
pub fn solve(
    mesh: &Welded,
    places: &[Vec3],
    unknown: &[usize],
    weights: &mut [Influences],
    progress: &Progress,
) -> Result<()> {
    if unknown.is_empty() {
        return Ok(());
    }
    let (rows, areas) = laplacian(mesh, places);
    let mut number = vec![None; places.len()];
    unknown.iter().enumerate().for_each(|(index, &vertex)| number[vertex] = Some(index));
    let (mut inner, mut outer) = (Vec::new(), Vec::new());
    for &vertex in unknown {
        progress.check()?;
        let (rows, areas) = (&rows, &areas);
        let twice = rows[vertex]
            .iter()
            .flat_map(|&(via, first)| rows[via].iter().map(move |&(to, second)| (to, first * second / areas[via])));
        let row = summed(rows[vertex].iter().copied().chain(twice).collect());
        inner.push(row.iter().filter_map(|&(to, value)| Some((number[to]?, value))).collect());
        outer.push(Row::from_iter(row.into_iter().filter(|&(to, _)| number[to].is_none())));
    }
    progress.begin("factorising", 1);
    let factors = Factors::new(&inner, progress)?;
    let joints = BTreeSet::from_iter(
        outer.iter().flatten().flat_map(|&(known, _)| weights[known].iter().map(|&(joint, _)| joint)),
    );
    let columns = progress.map("inpainting", joints.iter(), |&joint| {
        let weight =
            |known: usize| weights[known].iter().find(|(own, _)| *own == joint).map_or(0.0, |own| f64::from(own.1));
        let sums = Vec::from_iter(
            outer.iter().map(|row| -row.iter().map(|&(known, value)| value * weight(known)).sum::<f64>()),
        );
        let solved = factors.solve(&sums).into_iter().zip(unknown).filter(|(weight, _)| weight.abs() > NEGLIGIBLE);
        Ok(Vec::from_iter(solved.map(|(weight, &vertex)| (vertex, weight as f32))))
    })?;
    unknown.iter().for_each(|&vertex| weights[vertex].clear());
    for (joint, column) in joints.into_iter().zip(columns) {
        column.into_iter().for_each(|(vertex, weight)| weights[vertex].push((joint, weight)));
    }
    Ok(())
}

pub fn smooth(
    mesh: &Welded,
    places: &[Vec3],
    unknown: &[usize],
    radius: Option<f32>,
    weights: &mut [Influences],
    settings: &Transfer,
    progress: &Progress,
) -> Result<()> {
    let mut band = unknown.to_vec();
    if settings.smooth_matched == Some(true) {
        let mut origin = vec![None; places.len()];
        unknown.iter().for_each(|&vertex| origin[vertex] = Some(places[vertex]));
        let mut done = 0;
        while let Some(&vertex) = band.get(done) {
            for next in mesh.around(vertex).iter().map(|&next| next as usize) {
                let is_near = |origin: &Vec3| radius.is_none_or(|radius| origin.distance(places[next]) <= radius);
                if origin[next].is_none() && origin[vertex].as_ref().is_some_and(is_near) {
                    origin[next] = origin[vertex];
                    band.push(next);
                }
            }
            done += 1;
        }
    }
    let strength = settings.smoothing_strength.map_or(0.1, |strength| strength.0 as f32);
    for _ in 0..settings.smoothing_passes.unwrap_or(10) {
        let blend = |&vertex: &usize| {
            let (mut sum, around) = (Influences::new(), mesh.around(vertex));
            add(&mut sum, &weights[vertex], 1.0 - strength);
            around.iter().for_each(|&next| add(&mut sum, &weights[next as usize], strength / around.len() as f32));
            sum
        };
        let runs = progress.map("smoothing weights", batches(band.len(), super::BATCH), |run| {
            Ok(Vec::from_iter(band[run].iter().map(blend)))
        })?;
        band.iter().zip(runs.into_iter().flatten()).for_each(|(&vertex, blended)| weights[vertex] = blended);
    }
    Ok(())
}
