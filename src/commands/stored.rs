//! A bake or a Houdini export on disk.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::description::{BakeInfo, Description, ExportInfo};
use crate::asset::axes::Axes;
use crate::asset::manifest::Manifest;
use crate::asset::{Bake, Embedded, Mode};
use crate::bake::analysis::Analysis;
use crate::bake::layering::Layered;
use crate::bake::order::{Limits, Order};
use crate::bake::takes;
use crate::base::error::{Error, IoContext, Result};
use crate::base::progress::Progress;
use crate::base::text;
use crate::codec::measure::{self, Measure};
use crate::codec::vertices;
use crate::engine::unity::{self, Index};
use crate::engine::{self, Site, Values};
use crate::houdini::{Export, Folder, Given};
use crate::io::manifest;
use crate::project::Fingerprint;
use crate::recipe::Recipe;
use crate::source;

/// What the files may leave open.
#[derive(Clone, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
pub struct Hints {
    /// The asset to take from a folder that holds several
    #[arg(long)]
    pub name: Option<String>,
    /// A Houdini export's mode: soft, rigid, fluid or sprite [default: from its files]
    #[arg(long, value_parser = by_name::<Mode>)]
    pub mode: Option<Mode>,
    /// A Houdini export's axes: right-y, right-z, left-y (Unity) or left-z (Unreal) [default: from its files]
    #[arg(long, value_parser = by_name::<Axes>)]
    pub axes: Option<Axes>,
    /// Whether a host of the C API can take a bake of several layers.
    #[arg(skip)]
    pub layers: bool,
}

impl Hints {
    pub(super) fn given(&self, skip_damaged_material: bool) -> Given {
        Given { mode: self.mode, axes: self.axes, skip_damaged_material }
    }
}

fn by_name<T: DeserializeOwned>(name: &str) -> std::result::Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
}

pub struct Loaded {
    pub bake: Bake,
    pub description: Description,
}

/// `path` is the folder of a bake or a Houdini export, or any of its files.
pub fn load(path: &Path, hints: &Hints, values: Values, progress: &Progress) -> Result<Loaded> {
    Asset::open(path, hints, progress)?.load(hints, values, progress)
}

pub enum Asset {
    Bake(Box<StoredBake>),
    Export(Folder),
}

impl Asset {
    pub fn find(path: &Path, hints: &Hints, progress: &Progress) -> Result<Option<Self>> {
        match StoredBake::find(path, hints.name.as_deref(), progress)? {
            Some(stored) => stored.check_hints(hints).map(|()| Some(Self::Bake(Box::new(stored)))),
            None if hints.mode.is_some_and(|mode| !Mode::MOVING.contains(&mode)) => {
                Err(Error::settings("a VAT 3.0 export has no such mode", "give --mode soft, rigid, fluid or sprite")
                    .in_file(path))
            }
            None => Ok(Folder::find(path, hints.name.as_deref())?.map(Self::Export)),
        }
    }

    pub fn open(path: &Path, hints: &Hints, progress: &Progress) -> Result<Self> {
        let remedy = "name the folder that holds NAME.bake.json or the exported mesh and textures, or a file in it; a cache must be baked first";
        let missing = || Error::input("there is no bake or Houdini export here", remedy).in_file(path);
        Self::find(path, hints, progress)?.ok_or_else(missing)
    }

    pub fn load(&self, hints: &Hints, values: Values, progress: &Progress) -> Result<Loaded> {
        Ok(match self {
            Self::Bake(stored) => {
                let bake = stored.load(values, progress)?;
                let embedded = (stored.manifest.format_version() == 1)
                    .then(|| Embedded::as_shaders_read(bake.layers[0].playback().bounds, bake.target));
                Loaded {
                    bake,
                    description: Description::Bake(BakeInfo { manifest: Box::new(stored.manifest.clone()), embedded }),
                }
            }
            Self::Export(folder) => {
                let export = Export::read(folder.clone(), hints.given(false), progress)?;
                Loaded {
                    description: Description::Export(Box::new(ExportInfo::of(&export))),
                    bake: export.contents.into_bake(),
                }
            }
        })
    }
}

pub struct StoredBake {
    pub dir: PathBuf,
    pub manifest_path: PathBuf,
    /// With its files where they are now.
    pub manifest: Manifest,
    /// The folder from which the manifest reaches its sources.
    base: PathBuf,
    index: Index,
}

impl StoredBake {
    /// `path` is the bake's folder, or any of its files. Either may have been moved within a Unity project.
    fn find(path: &Path, name: Option<&str>, progress: &Progress) -> Result<Option<Self>> {
        let found = match name.filter(|_| path.is_dir()) {
            Some(name) => Some(manifest::path(path, name)).filter(|manifest| manifest.is_file()),
            None if path.exists() => manifest::find(path)?,
            None => None,
        };
        let index = Index::around_bake(found.as_deref().and_then(Path::parent).unwrap_or(path));
        let site = Site::new(path, "", &index, progress);
        let Some(manifest_path) =
            found.map_or_else(|| unity::manifest_of_moved(&site, path), |found| Ok(Some(found)))?
        else {
            return path.metadata().or_cannot("open it", path).map(|_| None);
        };
        let manifest = Manifest::read(&manifest_path)?;
        let mut site = site.at(&manifest_path, &manifest.report.name);
        site.asked.clone_from(&site.dir);
        let (base, manifest) = (site.base_of(&manifest, &site.dir), unity::follow(&site, manifest)?);
        Ok(Some(Self { dir: site.dir, manifest_path, manifest, base, index }))
    }

    /// Whatever would make it play wrongly.
    pub fn problems(&self, progress: &Progress) -> Result<Vec<Error>> {
        let name = &self.manifest.report.name;
        engine::check(&Site::new(&self.dir, name, &self.index, progress).at(&self.manifest_path, name), &self.manifest)
    }

    fn check_hints(&self, hints: &Hints) -> Result<()> {
        let (mode, axes) = (self.manifest.modes(), self.manifest.report.target.axes);
        if hints.mode.is_none_or(|given| Some(given) == mode.0) && hints.axes.is_none_or(|given| given == axes) {
            return Ok(());
        }
        let message = format!("the manifest says that this is a {mode} bake in {axes} axes");
        Err(Error::settings(message, "leave out --mode and --axes").in_file(&self.manifest_path))
    }

    pub fn load(&self, values: Values, progress: &Progress) -> Result<Bake> {
        engine::load(&self.dir, &self.manifest, values, progress)
    }

    /// The error of a bake that does not match its unchanged source, if another version's reading may be the cause.
    pub fn read_otherwise(&self, mismatch: &str) -> Option<Error> {
        let version = &self.manifest.origin.vatkit_version;
        let message = format!("vatkit {version} baked it, and this version reads the source differently: {mismatch}");
        let remedy = "bake it again; the changelog says what changes";
        (version != env!("CARGO_PKG_VERSION")).then(|| Error::input(message, remedy))
    }

    /// How a layer's measured error exceeds the manifest's, if it does.
    pub fn excess(&self, layer: usize, measured: f32, frame: usize) -> Option<String> {
        let layers = &self.manifest.layers;
        let claimed = layers[layer].report.error.max_position;
        let files = if layers.len() > 1 {
            format!("the files of the layer {}", layers[layer].name)
        } else {
            "the files".to_owned()
        };
        let [found, said] = [measured, claimed].map(text::length);
        (measured > claimed * 1.01 + 1e-6)
            .then(|| format!("{files} play {found} off on frame {frame}, where the manifest says {said}"))
    }

    /// The recipe of this bake, if its source has not changed since.
    pub fn current_recipe(&self, progress: &Progress) -> Result<Recipe> {
        if self.manifest.origin.recipe.get("source").is_none() {
            return Err(
                Error::input("the bake was made from memory", "bake it from a file").in_file(&self.manifest_path)
            );
        }
        let recipe = Recipe::recorded(&self.manifest.origin, &self.base)?;
        if !source::files(&recipe.source).is_ok_and(|files| files.iter().any(|file| file.is_file())) {
            let remedy = "restore it, or bake from its new place";
            return Err(Error::input("the source is missing", remedy).in_file(&recipe.source));
        }
        let fingerprint = Fingerprint::take(&recipe, progress)?;
        if let Some(file) = fingerprint.first_change(&self.manifest.origin.sources, &self.base, progress)? {
            return Err(
                Error::input("the bake is stale: this source has changed since", "bake it again").in_file(&file)
            );
        }
        Ok(recipe)
    }

    /// Analyses the source as it was for this bake, gives the loaded `bake` the sources of its vertices, and calls `work` with each layer's number.
    pub fn with_source<T>(
        &self,
        recipe: &Recipe,
        bake: &mut Bake,
        progress: &Progress,
        mut work: impl FnMut(usize, &Bake, &Analysis, &dyn Measure) -> Result<T>,
    ) -> Result<Vec<T>> {
        let takes = &takes::open(recipe, None, progress)?;
        let mut limits = Limits::recorded(&Vec::from_iter(self.manifest.layers.iter().map(|layer| &layer.report)));
        // A budget changes the tolerance only after the pieces have been found.
        limits.tolerance = limits.tolerance.filter(|_| recipe.settings.size.budget.is_none());
        let layered = Layered::new(Order { takes, recipe, must_fit: false, is_for_files: false, progress }, limits)?;
        let (baked, found) = (self.manifest.report.frame_count, layered.animation().frame_count());
        if baked != found {
            return Err(Error::input(
                format!("the bake has {baked} frames, and the source gives {found}"),
                "bake it again",
            ));
        }
        let (count, mut numbers) = (bake.layers.len(), 0..bake.layers.len());
        let other_layers = || {
            Error::input(
                format!("the bake has {}, and the source gives others", text::count(count, "layer")),
                "bake it again",
            )
        };
        let results = layered.each(true, |analysis, plan, _| {
            let (number, movement) = (numbers.next().ok_or_else(other_layers)?, plan.movement()?);
            bake.layers[number].sources = vertices::sources(&movement, &analysis.card_shapes)?;
            work(number, bake, analysis, &*measure::of(&movement, bake, &bake.layers[number])?)
        })?;
        if results.len() == count { Ok(results) } else { Err(other_layers()) }
    }
}
