//! File names with a frame number: `flag_####.abc`, `flag_%04d.abc` or `flag_$F4.abc`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::error::{Error, IoContext, Result};

pub struct Pattern<'a> {
    folder: &'a Path,
    before: &'a str,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    /// `None` for an ordinary name, and for a file that really has such a name.
    pub fn of(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let split = |(at, letter): (usize, char)| {
            let rest = &name[at + letter.len_utf8()..];
            let skip_digits = |text: &'a str| text.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let after = match letter {
                '#' => rest.trim_start_matches('#'),
                '%' => skip_digits(rest).strip_prefix('d')?,
                '$' => skip_digits(rest.strip_prefix('F')?),
                _ => return None,
            };
            Some((&name[..at], after))
        };
        let (before, after) = name.char_indices().find_map(split)?;
        (!path.exists()).then(|| Self { folder: path.parent().unwrap_or(Path::new("")), before, after })
    }

    /// The name without the number and what sets it off.
    pub fn stem(&self) -> &str {
        self.before.trim_end_matches(['_', '.', '-', ' '])
    }

    /// Those that exist, in the order of their numbers, padded or not.
    pub fn files(&self) -> Result<Vec<(i32, PathBuf)>> {
        let entries = self.folder.join(".").read_dir().or_cannot("list the folder", self.folder)?;
        let listed: FxHashSet<OsString> = entries.flatten().map(|entry| entry.file_name()).collect();
        let numbered = |name: &OsString| {
            let (before, text) = name.to_str()?.split_at_checked(self.before.len())?;
            // The file system decides whether case counts.
            let is_respelt = || {
                let typed = self.folder.join(format!("{}{text}", self.before));
                before.to_lowercase() == self.before.to_lowercase()
                    && typed.exists()
                    && !listed.contains(typed.file_name().unwrap_or_default())
            };
            (before == self.before || is_respelt()).then_some(())?;
            let (number, after) = text.split_at_checked(text.len().checked_sub(self.after.len())?)?;
            after.eq_ignore_ascii_case(self.after).then_some(())?;
            Some((number.parse().ok()?, self.folder.join(name)))
        };
        let mut files: Vec<_> = listed.iter().filter_map(numbered).collect();
        files.sort();
        Ok(files)
    }

    /// As [`Self::files`], if they make one unbroken sequence.
    pub fn frames(&self) -> Result<Vec<(i32, PathBuf)>> {
        let files = self.files()?;
        for pair in files.windows(2) {
            let ((before, first), (after, second)) = (&pair[0], &pair[1]);
            if before == after {
                let message = format!("{} and {} are both frame {after}", first.display(), second.display());
                return Err(Error::input(message, "remove the one from the older export"));
            }
            if before + 1 != *after {
                let message = format!("the sequence has a gap: frame {after} follows frame {before}");
                return Err(Error::unfinished(
                    message,
                    "export the missing frames, or remove those of an older export",
                ));
            }
        }
        match files.is_empty() {
            true => Err(Error::unfinished("no file matches this pattern", "check the path, or export the sequence")),
            false => Ok(files),
        }
    }
}
