//! Sequences of files.
