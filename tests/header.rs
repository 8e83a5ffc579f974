//! The header and the C# bindings are what the source generates, and keep everything that was released.

use std::fs;
use std::path::Path;

const UPDATE: &str = "VATKIT_UPDATE_HEADER";

/// One line for each promise that a header makes: a prototype, an enum value, or a struct field and its place.
fn promises(header: &str) -> Vec<String> {
    let (mut found, mut block, mut place, mut prototype) = (Vec::new(), None, 0, String::new());
    for line in header.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        if let Some(name) = line.strip_prefix("typedef struct ").and_then(|rest| rest.strip_suffix(" {")) {
            (block, place) = (Some(name), 0);
        } else if let Some(name) = block {
            if !line.starts_with('}') {
                found.push(format!("{name} field {place}: {line}"));
                place += 1;
                continue;
            }
            // Only a struct that states its size can grow.
            if !found.contains(&format!("{name} field 0: uint32_t struct_size;")) {
                found.push(format!("{name} has {place} fields"));
            }
            block = None;
        } else if line.starts_with("VATKIT_")
            || line.starts_with("#define VATKIT_ABI")
            || line.starts_with("typedef uint")
        {
            found.push(line.to_owned());
        } else if line.contains("vatkit_") || !prototype.is_empty() {
            prototype = format!("{prototype} {line}");
            if line.ends_with(';') {
                found.push(std::mem::take(&mut prototype).trim().to_owned());
            }
        }
    }
    found
}

#[test]
fn the_header_matches_the_source_and_keeps_every_released_promise() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(root.join("src/ffi/mod.rs")).generate().unwrap();
    let mut generated = Vec::new();
    bindings.write(&mut generated);
    let generated = String::from_utf8(generated).unwrap();

    let (header, ledger) = (root.join("include/vatkit.h"), root.join("tests/data/released-abi.txt"));
    let (current, mut released) = (promises(&generated), fs::read_to_string(&ledger).unwrap());
    let broken: Vec<&str> = released.lines().filter(|line| !current.iter().any(|kept| kept == line)).collect();
    assert_eq!(broken, [""; 0], "programs depend on these; add new functions and fields instead");

    let added: Vec<String> =
        current.into_iter().filter(|promise| !released.lines().any(|line| line == promise)).collect();
    if std::env::var_os(UPDATE).is_some() {
        released.extend(added.iter().map(|promise| format!("{promise}\n")));
        fs::write(ledger, released).and_then(|()| fs::write(header, generated)).unwrap();
    } else {
        assert!(
            added.is_empty() && fs::read_to_string(header).unwrap() == generated,
            "run: {UPDATE}=1 cargo test --test header"
        );
    }
}

#[test]
fn the_csharp_bindings_match_the_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut sources: Vec<_> = fs::read_dir(root.join("src/ffi")).unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.sort();
    let scratch = tempfile::NamedTempFile::new().unwrap();
    let builder =
        sources.iter().fold(csbindgen::Builder::default(), |builder, source| builder.input_extern_file(source));
    builder
        .csharp_dll_name("vatkit")
        .csharp_namespace("Vatkit.Editor.Native")
        .csharp_use_function_pointer(false)
        .csharp_use_nint_types(false)
        .csharp_generate_const_filter(|name| name.starts_with("VATKIT_"))
        .always_included_types(["VatkitBoundsStyle", "VatkitRowOrder", "VatkitScope"])
        .generate_csharp_file(scratch.path())
        .unwrap();

    let (generated, path) =
        (fs::read_to_string(scratch).unwrap(), root.join("bindings/unity/Editor/Native/NativeMethods.g.cs"));
    if std::env::var_os(UPDATE).is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == generated, "run: {UPDATE}=1 cargo test --test header");
}
