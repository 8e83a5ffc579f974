//! The commands and their flags. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::folders;
use crate::commands::stored::Hints;
use crate::project::watch::worker;
use crate::recipe::{Settings, groups};
use crate::source::usd;

/// Bakes geometry caches into vertex animation textures (VAT 3.0), and measures the result.
#[derive(Parser)]
#[command(name = "vatkit", version, max_term_width = 120)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// Print only JSON on standard output, for a failure too
    #[arg(long, global = true, help_heading = "Options")]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Asset(AssetCommand),
    /// Bake what is stale below a folder
    Build {
        #[command(flatten)]
        folders: folders::Folders,
        /// Write nothing, and exit with 1 if anything is stale
        #[arg(long)]
        check: bool,
        /// Remove the orphans that are still as vatkit wrote them; with --check, exit with 1 if there are any
        #[arg(long)]
        prune: bool,
        /// Take only this cache or recipe, named from FOLDER. Many such builds may run at once
        #[arg(long, value_name = "ASSET", conflicts_with = "prune")]
        only: Option<PathBuf>,
    },
    /// Print an Open Job Description template that builds each stale asset in a task of its own
    Farm {
        #[command(flatten)]
        folders: folders::Folders,
    },
    /// Build, then keep the output current as caches and recipes change
    Watch {
        #[command(flatten)]
        folders: folders::Folders,
        /// Scan at intervals instead of relying on file events, as a network share needs
        #[arg(long)]
        poll: bool,
    },
    #[command(name = usd::COMMAND, hide = true)]
    RecordUsd(ParentVersion),
    #[command(name = worker::COMMAND, hide = true)]
    BakeJob(ParentVersion),
}

/// What a parent and its child say to each other may change with any version.
#[derive(clap::Args)]
pub struct ParentVersion {
    #[arg(long, value_parser = [env!("CARGO_PKG_VERSION")])]
    parent_version: String,
}

#[derive(Subcommand)]
pub enum AssetCommand {
    /// Bake a cache into a mesh, textures, materials and import settings
    Bake {
        /// A cache (Alembic, FBX, glTF, USD, PC2, MDD, Maya), a sequence (flag_####.obj, or its folder), or a recipe (NAME.vatkit)
        source: PathBuf,
        /// The folder to write to [default: ./NAME_vat]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Give the textures' sizes, their memory and the error, and write nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        settings: Box<Settings>,
    },
    /// Give garments a body's skin weights, and write them with the skeleton as glTF
    TransferWeights {
        /// A skinned FBX, glTF or USD file, or a recipe
        body: PathBuf,
        /// The .glb or .gltf file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Replace a file that vatkit did not write
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        transfer: Box<groups::Transfer>,
    },
    /// Describe a cache, a bake or a Houdini export
    Inspect {
        /// A cache, a recipe, or the folder or any file of a bake or an export
        path: PathBuf,
        #[command(flatten)]
        hints: Hints,
    },
    /// Write one pose of a bake or a Houdini export as an OBJ file, in source space
    Decode {
        /// A bake's folder, or any of its files
        bake: PathBuf,
        #[command(flatten)]
        wanted: crate::commands::decode::Wanted,
        /// The file to write
        #[arg(long, value_name = "FILE.obj")]
        out: PathBuf,
        /// Replace a file that vatkit did not write
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        hints: Hints,
    },
    /// Check a bake's files, its import settings, and its error against the source; or name a Houdini export's flaws
    Verify {
        /// A bake's folder, or any of its files
        bake: PathBuf,
        #[command(flatten)]
        hints: Hints,
    },
    /// Write a web page that plays a bake or a Houdini export, and shows a bake's error
    Preview {
        /// A bake's folder, or any of its files
        bake: PathBuf,
        /// The file to write [default: ./NAME_preview.html]
        #[arg(long, value_name = "FILE.html")]
        out: Option<PathBuf>,
        /// Replace a file that vatkit did not write
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        hints: Hints,
    },
    /// Install or upgrade the Unity package or the Unreal plugin in a project, with the native library and this program
    Setup {
        /// The project's folder, or its .uproject file
        project: PathBuf,
        /// The shared library to install [default: the one beside this program]
        #[arg(long, value_name = "FILE")]
        library: Option<PathBuf>,
        /// Replace a newer version of the package
        #[arg(long)]
        force: bool,
    },
    /// Give a Houdini export for Unity or Unreal its import settings and a complete material
    Adopt {
        /// An export's folder, or any of its files
        export: PathBuf,
        /// Replace a material or .meta file that cannot be read
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        hints: Hints,
    },
}
