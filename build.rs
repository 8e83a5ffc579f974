//! Names the shared library, so that a program finds it by search path and not where it was linked.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The program carries these files inside itself.
    println!("cargo::rerun-if-changed=bindings/unity");
    println!("cargo::rerun-if-changed=bindings/unreal");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libvatkit.so"),
        Ok("macos") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libvatkit.dylib"),
        // Windows gives a program's main thread an eighth of the stack that our own threads have.
        Ok("windows") => {
            let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").as_deref() == Ok("msvc");
            println!("cargo::rustc-link-arg-bins={}8388608", if is_msvc { "/STACK:" } else { "-Wl,--stack," });
        }
        _ => {}
    }
}
