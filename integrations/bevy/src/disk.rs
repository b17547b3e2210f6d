//! Finds where an asset lies on disk, so that the engine can stream from it and watch it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bevy_asset::io::{AssetReaderError, ErasedAssetReader};
use bevy_tasks::futures_lite::{AsyncReadExt, StreamExt};

/// The name of a file that no source has.
const ABSENT: &str = "clangor-absent-file";
/// How many bytes of a file are compared.
const HEAD: u64 = 4096;

/// The file or folder on disk that `source` serves as `path`, if it serves one as it is.
pub(crate) async fn find(source: &dyn ErasedAssetReader, path: &Path) -> Option<PathBuf> {
    if cfg!(target_family = "wasm") {
        return None;
    }
    let root = root(source).await?;
    // A source may wrap the file system, to decrypt its files or to lay others over them.
    let is_plain = match first_file(source, path).await {
        Some(file) => begins_alike(source, &file, &root.join(&file)).await?,
        None => true,
    };
    is_plain.then(|| root.join(path))
}

/// A source does not say what it is, but one that reads a folder gives the whole path of a file that it lacks.
async fn root(source: &dyn ErasedAssetReader) -> Option<PathBuf> {
    let Err(AssetReaderError::NotFound(whole)) = source.read(Path::new(ABSENT)).await else {
        return None;
    };
    let root = whole.parent().filter(|_| whole.ends_with(ABSENT))?;
    root.is_dir().then(|| root.to_owned())
}

async fn first_file(source: &dyn ErasedAssetReader, path: &Path) -> Option<PathBuf> {
    let mut paths = vec![path.to_owned()];
    while let Some(path) = paths.pop() {
        match source.is_directory(&path).await {
            Ok(false) => return Some(path),
            Ok(true) => {
                if let Ok(entries) = source.read_directory(&path).await {
                    paths.extend(entries.collect::<Vec<_>>().await);
                }
            }
            Err(_) => {}
        }
    }
    None
}

async fn begins_alike(source: &dyn ErasedAssetReader, path: &Path, place: &Path) -> Option<bool> {
    let (mut served, mut stored) = (Vec::new(), Vec::new());
    let reader = source.read(path).await.ok()?;
    reader.take(HEAD).read_to_end(&mut served).await.ok()?;
    let file = File::open(place).ok()?;
    file.take(HEAD).read_to_end(&mut stored).ok()?;
    Some(served == stored)
}
