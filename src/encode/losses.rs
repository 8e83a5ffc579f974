//! Tells of what the settings asked for and the finished bake does not hold.

use super::Job;
use super::storage::range_of;
use crate::bake::Bake;
use crate::clip::names;
use crate::clip::paint::Span;
use crate::recipe::choices::SurfaceUvs;
use crate::text::significant;
use crate::texture::Role;
use crate::vat3::Mode;
use crate::vat3::bounds::Embedded;

pub fn warn_of_losses(job: &Job, bake: &Bake) {
    let (warnings, [color, spare, scalar]) = (&job.clip.warnings, job.survey.paint);
    let idle = job.settings.idle_in(bake.mode);
    if !idle.is_empty() {
        warnings.add(format!("a {} bake has no use for {}", bake.mode, idle.join(", ")));
    }
    let held = |role: Role| bake.texture(role).map(|texture| range_of(texture.precision()));
    let check = |what: &str, values: Option<Span>, held: Option<Span>| {
        let Some((values, held)) = values.zip(held).filter(|(values, held)| !values.is_within(*held)) else { return };
        let [a, b, c, d] = [values.0, values.1, held.0, held.1].map(|number| significant(number.into(), 5));
        warnings.add(format!(
            "the values of {what} run from {a} to {b}, and are clamped to {c} to {d}; bring them into that range"
        ));
    };
    let uvs = job.settings.fluid.surface_uvs.filter(|_| bake.mode == Mode::Fluid);
    let is_taken = bake.playback.smooth_trajectories || uvs == Some(SurfaceUvs::RedGreen);
    check("the colour", color.filter(|_| !is_taken), held(Role::Col));
    check("the spare colour", spare, held(Role::Col2));
    check(
        "--surface-uvs",
        job.survey.uvs.filter(|_| uvs.is_some()),
        held(if uvs == Some(SurfaceUvs::Alphas) { Role::Pos } else { Role::Col }),
    );
    let largest = Embedded::as_shaders_read(bake.playback.bounds, bake.target).max_scale;
    let shares = held(Role::Pos).map(|own| if bake.mode == Mode::Rigid { Span(0.0, 1.0) } else { own });
    check("--position-alpha", scalar, shares.map(|Span(low, high)| Span(low, high * largest * 1.001)));

    let has = |name: &str| job.clip.has(name);
    if is_taken && has(names::COLOR) && spare.is_none() {
        warnings.add("the colour texture holds other data, so the colours are left out; --spare-color Cd keeps them");
    }
    if uvs == Some(SurfaceUvs::Alphas) && has(names::ALPHA) && spare.is_none() {
        warnings.add("the colour's alpha holds V, so the source's is left out; --spare-alpha Alpha keeps it");
    }
    for object in job.clip.objects().filter(|object| bake.mode == Mode::Fluid && uvs.is_none() && object.has(names::UV))
    {
        warnings.add(format!("{}: fluid mode stores no surface UVs unless --surface-uvs asks for them", object.path));
    }
}
