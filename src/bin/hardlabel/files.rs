//! Model files on disk.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use hardlabel::formats::{self, Format, FormatError, LoadError, Loaded, MAX_FILE_BYTES, NamedFile};
use hardlabel::{Data, Network};
use tempfile::NamedTempFile;

use crate::Result;
use hardlabel::{Message, say};

/// A model, and the paths of all files that it was read from.
pub fn read(path: &Path) -> Result<(Loaded, Vec<PathBuf>)> {
    let attempt = || -> Result<_> {
        let mut allowance = MAX_FILE_BYTES;
        let model = contents(path, &mut allowance)?;
        let (mut paths, mut data) = (vec![path.to_owned()], Vec::new());
        for name in formats::data_files(&model)? {
            // Left out, so that the reader says what is missing.
            let Some(found) = beside(path, &name)? else { break };
            data.push((name, contents(&found, &mut allowance)?));
            paths.push(found);
        }
        let name = path.to_string_lossy();
        let mut files = vec![NamedFile::new(&name, &model)];
        files.extend(data.iter().map(|(name, bytes)| NamedFile::new(name, bytes)));
        Ok((formats::load(&files)?, paths))
    };
    attempt().map_err(|error| cannot_read(path, &*error).into())
}

/// Rows of a victim's inputs, and sentences on how they were read.
pub fn read_data(path: &Path, inputs: usize) -> Result<(Data, Vec<Message>)> {
    let attempt = || -> Result<_> {
        let table = formats::read_rows(&contents(path, &mut { MAX_FILE_BYTES })?, inputs)?;
        Ok((Data::new(table.rows, table.names)?, table.notes))
    };
    attempt().map_err(|error| cannot_read(path, &*error).into())
}

pub fn cannot_read(path: &Path, cause: &dyn Display) -> Message {
    say!("command.cannot-read", path = path.display().to_string(), cause = cause.to_string())
}

fn cannot_write(path: &Path, cause: &dyn Display) -> Message {
    say!("command.cannot-write", path = path.display().to_string(), cause = cause.to_string())
}

fn contents(path: &Path, allowance: &mut u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > *allowance {
        return Err(FormatError::TooLarge.into());
    }
    // A pipe states no size, so the limit holds for the reading too.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(*allowance + 1).read_to_end(&mut bytes)?;
    *allowance = allowance.checked_sub(bytes.len() as u64).ok_or(FormatError::TooLarge)?;
    Ok(bytes)
}

/// The ordinary file that a model names, if there is one. No symbolic link may lead it elsewhere.
fn beside(model: &Path, name: &str) -> Result<Option<PathBuf>> {
    let folder = fs::canonicalize(std::path::absolute(model)?.with_file_name("."))?;
    match fs::canonicalize(folder.join(name)) {
        Ok(path) if !path.starts_with(&folder) => {
            Err(LoadError::OutsideFolder(format!("{name:?}")).into())
        }
        found => Ok(found.ok().filter(|path| path.is_file())),
    }
}

/// `-` stands for standard output.
pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A place where a network can be written.
pub struct ModelDestination {
    pub place: Destination,
    format: Format,
}

impl ModelDestination {
    pub fn check(path: &Path) -> Result<Self> {
        let place = Destination::check(path)?;
        let named = |error: FormatError| cannot_write(path, &error);
        let format = if is_stdout(path) { Ok(Format::Json) } else { Format::for_path(path) };
        Ok(Self { place, format: format.map_err(named)? })
    }

    pub fn write(&self, network: &Network) -> Result<()> {
        self.place.write(&formats::write(network, self.format))
    }
}

/// A place where a file can be written, known before the work that fills it.
pub struct Destination {
    /// With links followed, so that writing replaces the file and not a link to it.
    path: PathBuf,
}

impl Destination {
    /// Finds what would stop the writing, and leaves nothing behind.
    pub fn check(path: &Path) -> Result<Self> {
        if is_stdout(path) {
            return Ok(Self { path: path.into() });
        }
        let attempt = || -> Result<Self> {
            match fs::metadata(path) {
                Ok(found) if found.is_dir() => return Err(say!("command.is-folder").into()),
                Ok(found) if !found.is_file() => return Err(say!("command.is-special").into()),
                Ok(found) if found.permissions().readonly() => {
                    return Err(say!("command.is-read-only").into());
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error)?,
                _ => {}
            }
            if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
                return Err(say!("command.names-folder").into());
            }
            let path = resolved(path)?;
            let destination = Self { path };
            destination.draft()?;
            Ok(destination)
        };
        attempt().map_err(|error| cannot_write(path, &error).into())
    }

    /// Whether writing here would replace the file at `other`.
    pub fn is(&self, other: &Path) -> bool {
        resolved(other).is_ok_and(|other| other == self.path)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.fill(|writer| writer.write_all(bytes))
    }

    /// Lets `work` write beside the file and then renames, so that a failure leaves an existing
    /// file whole. A reader of standard output may leave early.
    pub fn fill(&self, work: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let attempt = || -> Result<()> {
            if is_stdout(&self.path) {
                let mut writer = BufWriter::new(io::stdout());
                return match work(&mut writer).and_then(|()| writer.flush()) {
                    Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
                    _ => Ok(()),
                };
            }
            let draft = self.draft()?;
            let mut writer = BufWriter::new(draft.as_file());
            work(&mut writer).and_then(|()| writer.flush())?;
            drop(writer);
            if let Ok(existing) = fs::metadata(&self.path) {
                draft.as_file().set_permissions(existing.permissions())?;
            }
            draft.persist(&self.path).map_err(|failure| failure.error)?;
            Ok(())
        };
        attempt().map_err(|error| cannot_write(&self.path, &error).into())
    }

    fn draft(&self) -> Result<NamedTempFile> {
        let folder = self.path.parent().filter(|folder| folder.is_dir());
        let folder = folder.ok_or(say!("command.no-folder"))?;
        // Opened by hand, to get a new file's usual permissions and not a temporary one's.
        let create = |path: &Path| File::create_new(path);
        Ok(tempfile::Builder::new().prefix(".hardlabel-").make_in(folder, create)?)
    }
}

/// One spelling for each file, whether or not it exists yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
    Ok(folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)))
}
