//! Clips that are marked as seamless cycles.

use crate::clip::{Clip, Frame};
use crate::error::Result;

/// Marks a clip of one part as a loop. A last frame that only repeats the first is dropped, or the cycle would pause on it.
pub fn close(clip: &mut Clip) -> Result<()> {
    clip.parts[0].timeline.loops = true;
    let count = clip.frame_count();
    if count < 2 {
        return Ok(());
    }
    let last = clip.frame(count - 1, &[])?;
    let [to_first, last_step] = [0, count - 2].map(|index| clip.frame(index, &[]).map(|frame| distance(&frame, &last)));
    // Against the step before it, so that slow motion is not mistaken for a repeat. Where that step changes the
    // topology, only rounding is allowed for.
    let allowed = last_step?.map_or(1e-6, |step| 0.1 * step);
    if to_first?.is_some_and(|distance| distance <= allowed) {
        clip.parts[0].timeline.frame_count -= 1;
    }
    Ok(())
}

/// The farthest that a point moves, if the two frames show the same meshes.
fn distance(a: &Frame, b: &Frame) -> Option<f32> {
    let alike =
        a.objects.iter().zip(&b.objects).all(|(a, b)| a.visible == b.visible && a.shape.same_topology(&b.shape));
    alike.then(|| a.world_points().iter().zip(b.world_points().iter()).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max))
}
