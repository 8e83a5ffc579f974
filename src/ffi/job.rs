use std::ffi::c_char;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::clip::VatkitClip;
use super::enums::{Crossing, VatkitMode};
use super::error::{Failure, VatkitError, VatkitStatus};
use super::guard;
use super::guard::{Out, Outcome, given, guard, optional_text, sized_output, struct_size};
use super::handle::VatkitBake;
use crate::animation::Scene;
use crate::asset::Mode;
use crate::bake::Earlier;
use crate::base::error::{Error, Result};
use crate::base::progress::{Progress, catching_panics, lock, no_thread, thread};
use crate::engine::Site;
use crate::engine::unity::Index;
use crate::io::paths;
use crate::project::publishing::Host;
use crate::project::watch::Inputs;
use crate::project::{BakedRecipe, Fingerprint, publishing};
use crate::recipe::{Recipe, Settings};

/// For VatkitRequest.accepts: the bake may have several layers, which vatkit_bake_layer gives.
pub const VATKIT_ACCEPTS_LAYERS: u32 = 1;

/// What to bake. Set exactly one of `path` and `clip`.
#[repr(C)]
pub struct VatkitRequest {
    pub struct_size: u32,
    /// The VatkitMode that the user's shaders play, which automatic mode keeps while it meets the tolerance. With 0,
    /// the mode of a bake in `out_dir` is kept as the command line keeps it. A mode of VAT 3.0 also keeps the bake in one layer.
    pub previous_mode: u32,
    /// A cache, or a recipe (NAME.vatkit).
    pub path: *const c_char,
    pub clip: *const VatkitClip,
    /// Optional: a JSON object with the keys of a recipe, less "source". It overrides the recipe, as flags do.
    pub settings_json: *const c_char,
    /// Optional: a folder to publish the bake in, as the command line does.
    pub out_dir: *const c_char,
    /// A sum of the VATKIT_ACCEPTS constants: what the caller can take beyond one VAT 3.0 layer.
    pub accepts: u32,
}

/// A bake that runs in the background.
pub struct VatkitJob {
    shared: Arc<Shared>,
    thread: Mutex<Option<JoinHandle<Result<VatkitBake>>>>,
}

#[derive(Default)]
struct Shared {
    progress: Progress,
    finished: AtomicBool,
}

#[repr(C)]
pub struct VatkitProgress {
    pub struct_size: u32,
    /// Whether vatkit_job_wait would return at once.
    pub finished: u32,
    /// How much of the current stage is done, from 0 to 1. The number of stages is not known in advance.
    pub fraction: f32,
    /// The stage, for people to read, such as "encoding".
    pub stage: [c_char; 64],
}

/// A request that no longer depends on the caller's memory.
struct Work {
    path: Option<PathBuf>,
    scene: Option<Scene>,
    settings: Settings,
    previous_mode: Option<Mode>,
    takes_layers: bool,
    out_dir: Option<PathBuf>,
}

impl Work {
    unsafe fn new(request: *const VatkitRequest) -> Outcome<Self> {
        let request = unsafe { guard::grown_input(request, std::mem::offset_of!(VatkitRequest, accepts), "request") }?;
        let path_of =
            |text, name| unsafe { optional_text(text, name) }?.map(|text| guard::path(text, name)).transpose();
        let (path, clip) = (path_of(request.path, "path")?, unsafe { request.clip.as_ref() });
        if path.is_some() == clip.is_some() {
            return Err(Failure::argument("exactly one of path and clip must be set"));
        }
        let settings = unsafe { optional_text(request.settings_json, "settings_json") }?.map(Settings::from_json);
        let (settings, is_mode) = (
            settings.transpose()?.unwrap_or_default(),
            ![0, VatkitMode::Mixed as u32].contains(&request.previous_mode),
        );
        Ok(Self {
            path,
            scene: clip.map(|clip| clip.0.scene()).transpose()?,
            takes_layers: request.accepts & VATKIT_ACCEPTS_LAYERS != 0 || settings.layers.is_some(),
            settings,
            previous_mode: is_mode.then(|| Mode::from_c(request.previous_mode, "previous_mode")).transpose()?,
            out_dir: path_of(request.out_dir, "out_dir")?,
        })
    }

    fn run(self, progress: &Progress) -> Result<VatkitBake> {
        catching_panics(|| {
            // The only way for a C test to see a panic stopped; release builds do not have it.
            debug_assert!(self.settings.name.as_deref() != Some("vatkit:panic"), "a test asked for this panic");
            let as_tracked = self.path.as_ref().map(|path| Recipe::load(&paths::absolute(path), &Settings::default()));
            let recipe = match &self.path {
                Some(path) => publishing::load_recipe(path, &self.settings)?,
                None => Recipe::in_memory(self.settings)?,
            };
            let recipe = self.out_dir.iter().fold(recipe, |recipe, dir| publishing::aimed_at(recipe, dir));
            let mut earlier = self.previous_mode.map(Earlier::needing);
            if let Some(dir) = &self.out_dir {
                let index = Index::around_bake(dir);
                let site = publishing::recovered(Site::new(dir, recipe.asset_name(), &index, progress), &recipe)?;
                earlier = earlier.or(Host::after(&recipe, &site)?.earlier);
            }
            let finished = BakedRecipe::bake(
                recipe,
                self.scene,
                &Host { earlier, takes_layers: self.takes_layers, wants_files: self.out_dir.is_some() },
                progress,
            )?;
            // The bake has just shown that its sources are as it read them.
            let linked = finished.fingerprint.as_ref().map(Fingerprint::linked).unwrap_or_default();
            let fingerprint = as_tracked.map(|recipe| Inputs::of(&recipe, linked).fingerprint());
            let published = self.out_dir.map(|dir| finished.publish_in(&dir, progress)).transpose()?;
            Ok(VatkitBake::baked(finished, published, &fingerprint.unwrap_or_default()))
        })
    }
}

/// Bakes on all cores, and returns when it is done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_new(
    request: *const VatkitRequest,
    bake: *mut *mut VatkitBake,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let (out, work) = (Out::cleared(bake, "bake")?, Work::new(request)?);
            out.give(guard::on_own_thread(|| work.run(&Progress::default()))?)
        })
    }
}

/// Starts the same work as vatkit_bake_new, and returns at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_job_new(
    request: *const VatkitRequest,
    job: *mut *mut VatkitJob,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let (out, work, shared) = (Out::cleared(job, "job")?, Work::new(request)?, Arc::new(Shared::default()));
            crate::base::memory::check_thread()?;
            let own = shared.clone();
            let thread = thread().spawn(move || {
                let result = work.run(&own.progress);
                own.finished.store(true, Ordering::Release);
                result
            });
            out.give(VatkitJob { shared, thread: Mutex::new(Some(thread.map_err(no_thread)?)) })
        })
    }
}

/// Never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_job_poll(
    job: Option<&VatkitJob>,
    progress: *mut VatkitProgress,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let (shared, out) = (&given(job, "job")?.shared, sized_output(progress, "progress")?);
            let (finished, status) = (shared.finished.load(Ordering::Acquire), shared.progress.status());
            let mut stage = [0; 64];
            stage[..63].iter_mut().zip(status.stage.bytes()).for_each(|(letter, byte)| *letter = byte as c_char);
            let fraction = if finished { 1.0 } else { status.done as f32 / status.total.max(1) as f32 };
            out.put(VatkitProgress {
                struct_size: struct_size::<VatkitProgress>(),
                finished: finished.into(),
                fraction,
                stage,
            })
        })
    }
}

/// Asks the job to stop, and returns at once. Unless it had finished already, vatkit_job_wait then gives
/// VATKIT_STATUS_CANCELLED, and the last good bake in `out_dir` is untouched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_job_cancel(job: Option<&VatkitJob>, error: *mut *mut VatkitError) -> VatkitStatus {
    unsafe { guard(error, || given(job, "job").map(|job| job.shared.progress.cancel())) }
}

/// Waits for the job, and gives its bake or its failure. The result can be taken once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_job_wait(
    job: Option<&VatkitJob>,
    bake: *mut *mut VatkitBake,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let out = Out::cleared(bake, "bake")?;
            let thread = lock(&given(job, "job")?.thread).take();
            let thread = thread.ok_or_else(|| Failure::argument("the job's result was taken already"))?;
            out.give(thread.join().map_err(|_| Error::internal("a job's thread ended early"))??)
        })
    }
}

/// Cancels the job if it is running, and waits until its threads have ended.
#[unsafe(no_mangle)]
pub extern "C" fn vatkit_job_free(job: Option<Box<VatkitJob>>) {
    if let Some(job) = job {
        job.shared.progress.cancel();
        drop(lock(&job.thread).take().map(JoinHandle::join));
    }
}
