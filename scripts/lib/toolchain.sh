# shellcheck shell=bash
# Finds a Rust toolchain that can build for another target. To be sourced, from the repository's root.

# need PROGRAM PACKAGE... fails unless the program is there, and names the Debian packages that bring it.
need() {
    command -v "$1" >/dev/null && return
    echo "This needs $1. On Debian: apt-get install ${*:2}" >&2
    return 1
}

has_library_for() { compgen -G "$(rustc --print target-libdir --target "$1")/libstd-*" >/dev/null; }

# use_target TARGET sets the environment up for it, so call it in a subshell.
#
# Where rustup cannot supply the target, conda-forge's Rust is installed under target/, and builds the standard library
# from its source if need be.
use_target() {
    case $1 in
    x86_64-pc-windows-gnu) need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32 ;;
    aarch64-unknown-linux-gnu)
        need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
        ;;
    esac
    has_library_for "$1" && return
    if ! command -v micromamba >/dev/null; then
        rustup target add "$1"
        return
    fi

    local version=1.96 prefix=$PWD/target/cross-toolchain
    if [[ ! -x $prefix/bin/cargo ]]; then
        micromamba create --yes --quiet --no-deps --prefix "$prefix" --override-channels --channel conda-forge \
            {rust,rust-src,rust-std-x86_64-unknown-linux-gnu,rust-std-wasm32-unknown-unknown}"=$version"
    fi
    export PATH=$prefix/bin:$PATH
    has_library_for "$1" && return

    export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
    # MinGW links two small objects that come with a prebuilt library, and that Cargo does not make.
    local folder object
    folder=$(rustc --print target-libdir --target "$1")
    if [[ $1 == *-windows-gnu && ! -e $folder/rsend.o ]]; then
        mkdir -p "$folder"
        for object in rsbegin rsend; do
            rustc --target "$1" --emit obj -o "$folder/$object.o" "$prefix/lib/rustlib/src/rust/library/rtstartup/$object.rs"
        done
    fi
}
