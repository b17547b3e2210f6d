//! Loads a bank from an asset source that is not a folder on disk.
//!
//! The library asks for files and waits for them, whereas a source answers later, and in a browser nothing may wait. So
//! a load runs on what has been fetched so far, notes what it lacked, and runs again when that has come. The early runs
//! have no audio to decode, and only the files that the bank asks for are read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_asset::io::ErasedAssetReader;
use bevy_asset::{AssetPath, LoadContext};
use bevy_tasks::futures_lite::StreamExt;
use clangor::{Bank, Error, FileSystem, Loader};

type Listing = Vec<(OsString, bool)>;

/// With a `context`, Bevy learns of each file that is read, and loads the bank again when one changes.
pub(crate) async fn load(
    loader: Loader,
    source: &dyn ErasedAssetReader,
    path: &AssetPath<'static>,
    mut context: Option<&mut LoadContext<'_>>,
) -> Result<Bank, Error> {
    let fetched = Fetched::default();
    // A source's root has the empty path, which a loader refuses.
    let start = Some(path.path()).filter(|path| !path.as_os_str().is_empty());
    let loader = (loader.file_system(fetched.clone())).path(start.unwrap_or(Path::new(".")));
    loop {
        let bank = loader.clone().load();
        let (files, folders) = (fetched.files.lacking(), fetched.folders.lacking());
        if files.is_empty() && folders.is_empty() {
            return bank;
        }
        drop(bank);
        for folder in folders {
            let listing = list(source, &folder).await;
            fetched.folders.answer(folder, listing);
        }
        for file in files {
            let asset = AssetPath::from(file.clone()).with_source(path.source().clone_owned());
            // An asset that depended on itself would send Bevy's watcher round in circles.
            let is_dependency = file != fetched.canonical(path.path());
            let context = context.as_deref_mut().filter(|_| is_dependency);
            let bytes = read(source, asset, context).await;
            fetched.files.answer(file, bytes.map(Arc::from));
        }
    }
}

async fn read(
    source: &dyn ErasedAssetReader,
    asset: AssetPath<'static>,
    context: Option<&mut LoadContext<'_>>,
) -> io::Result<Vec<u8>> {
    if asset.is_unapproved() {
        return Err(io::Error::other("it is outside its asset source"));
    }
    if let Some(context) = context {
        return (context.read_asset_bytes(asset).await).map_err(io::Error::other);
    }
    let mut bytes = Vec::new();
    let mut reader = source.read(asset.path()).await.map_err(io::Error::other)?;
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

async fn list(source: &dyn ErasedAssetReader, folder: &Path) -> io::Result<Listing> {
    let mut entries = (source.read_directory(folder).await).map_err(io::Error::other)?;
    let mut listing = Vec::new();
    while let Some(entry) = entries.next().await {
        let is_folder = source.is_directory(&entry).await.unwrap_or(false);
        listing.extend(entry.file_name().map(|name| (name.to_owned(), is_folder)));
    }
    Ok(listing)
}

#[derive(Clone, Default)]
struct Fetched {
    files: Answers<Arc<[u8]>>,
    folders: Answers<Listing>,
}

impl FileSystem for Fetched {
    type File = Cursor<Arc<[u8]>>;

    fn open(&self, path: &Path) -> io::Result<Self::File> {
        self.files.ask(path).map(Cursor::new)
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        self.folders.ask(folder)
    }
}

/// Every path that has been asked about, with its answer if that has come.
type Asked<T> = BTreeMap<PathBuf, Option<io::Result<T>>>;

#[derive(Clone, Default)]
struct Answers<T>(Arc<Mutex<Asked<T>>>);

impl<T: Clone> Answers<T> {
    fn ask(&self, path: &Path) -> io::Result<T> {
        match self.lock().entry(path.to_owned()).or_default() {
            Some(Ok(answer)) => Ok(answer.clone()),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            None => Err(ErrorKind::NotFound.into()),
        }
    }

    fn lacking(&self) -> Vec<PathBuf> {
        let asked = self.lock();
        let lacking = asked.iter().filter(|(_, answer)| answer.is_none());
        lacking.map(|(path, _)| path.clone()).collect()
    }

    fn answer(&self, path: PathBuf, answer: io::Result<T>) {
        self.lock().insert(path, Some(answer));
    }

    fn lock(&self) -> MutexGuard<'_, Asked<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
