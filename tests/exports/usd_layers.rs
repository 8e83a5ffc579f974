//! USD's layers, syntax and values.
