//! Sees every file that a stage reads or misses, value clips included, which the stage itself does not report.

use std::cell::RefCell;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use openusd::ar::{self, Asset, DefaultResolver, ResolvedPath, Resolver};

use crate::source::Format;

#[derive(Clone, Default)]
pub struct Watchful {
    inner: Rc<DefaultResolver>,
    pub opened: Rc<RefCell<Vec<PathBuf>>>,
    pub missing: Rc<RefCell<Vec<PathBuf>>>,
}

/// For a layer inside a package, the package.
fn on_disk(path: &str) -> PathBuf {
    ar::split_package_relative_path_outer(path).map_or(path.into(), |(package, _)| package.into())
}

impl Resolver for Watchful {
    fn create_identifier(&self, asset_path: &str, anchor: Option<&ResolvedPath>) -> String {
        self.inner.create_identifier(asset_path, anchor)
    }

    fn resolve(&self, asset_path: &str) -> Option<ResolvedPath> {
        let resolved = self.inner.resolve(asset_path);
        if resolved.is_none() && Format::named(Path::new(asset_path)) == Some(Format::Usd) {
            self.missing.borrow_mut().push(asset_path.into());
        }
        resolved
    }

    fn resolve_for_new_asset(&self, _: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, path: &ResolvedPath) -> io::Result<Box<dyn Asset>> {
        self.opened.borrow_mut().push(on_disk(&path.to_string_lossy()));
        let bytes = self.inner.open_asset(path)?.read_all()?;
        let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding.decode(&bytes).0.into_owned());
        Ok(Box::new(Cursor::new(marked.map_or(bytes, String::into_bytes))))
    }
}
