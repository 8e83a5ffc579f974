//! FBX and its caches.
