//! A git repository's tags and objects. Only git's plumbing is run, which writes nothing and starts
//! none of the repository's hooks or filters.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use chrono::NaiveDate;

use super::text::MAX_FILE_BYTES;
use super::tree::{Item, Tree};

pub struct Repository {
    git_directory: PathBuf,
    /// `git cat-file --batch`, once an object has been asked for.
    reader: Option<BufReader<Pipe>>,
}

pub struct Tag {
    pub name: String,
    /// The object that it points to, which changes if the tag is moved.
    pub target: String,
    /// When it was made; for a lightweight tag, when its commit was.
    pub date: Option<NaiveDate>,
}

struct Pipe(Child);

pub fn is_bare(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

impl Repository {
    /// `None` unless the folder is a bare repository or the top of a checkout.
    pub fn at(folder: &Path) -> Option<Self> {
        let git_directory = if is_bare(folder) { folder.to_owned() } else { folder.join(".git") };
        git_directory.exists().then_some(Self { git_directory, reader: None })
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        // Inside a hook, these variables describe another repository.
        for variable in
            ["GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_INDEX_FILE"]
        {
            git.env_remove(variable);
        }
        // A partial clone would fetch what it lacks, through programs that its settings name.
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        git.env("GIT_DIR", &self.git_directory)
            .args(["-c", "core.fsmonitor=false"])
            .args(arguments);
        git
    }

    fn output(&self, arguments: &[&str]) -> Result<String> {
        let output = self.git(arguments).output().context("cannot run git")?;
        if !output.status.success() {
            bail!("git says: {}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.output(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }

    pub fn tags(&self) -> Result<Vec<Tag>> {
        let format = "--format=%(refname:strip=2) %(objectname) %(creatordate:short)";
        let tag = |line: &str| {
            let mut words = line.split(' ');
            let (name, target) = (words.next()?.to_owned(), words.next()?.to_owned());
            Some(Tag { name, target, date: words.next().and_then(|date| date.parse().ok()) })
        };
        Ok(self.output(&["for-each-ref", format, "refs/tags"])?.lines().filter_map(tag).collect())
    }

    /// The top folder of a commit or a tag.
    pub fn top(revision: &str) -> Item {
        Item { name: String::new(), id: format!("{revision}^{{tree}}").into(), is_folder: true }
    }

    /// An object's full id and its content. `None` if the repository lacks it.
    fn object(&mut self, item: &Item) -> Result<Option<(String, Vec<u8>)>> {
        let reader = match self.reader.take() {
            Some(reader) => reader,
            None => {
                let mut git = self.git(&["cat-file", "--batch"]);
                git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
                BufReader::with_capacity(1 << 16, Pipe(git.spawn().context("cannot run git")?))
            }
        };
        let reader = self.reader.insert(reader);
        let request = format!("{}\n", item.id.display());
        reader
            .get_mut()
            .0
            .stdin
            .as_mut()
            .context("git has no input")?
            .write_all(request.as_bytes())?;
        let mut header = String::new();
        reader.read_line(&mut header)?;
        let (id, size): (&str, u64) = match header.split_whitespace().collect::<Vec<_>>()[..] {
            [id, _kind, size] => (id, size.parse()?),
            [_, "missing"] => return Ok(None),
            _ => bail!("git cannot read {}; is this a partial or a damaged clone?", request.trim()),
        };
        if size > MAX_FILE_BYTES {
            bail!("{} is larger than the limit of {} MiB", item.name, MAX_FILE_BYTES >> 20);
        }
        let mut content = vec![0; size as usize + "\n".len()];
        reader.read_exact(&mut content)?;
        content.pop();
        Ok(Some((id.to_owned(), content)))
    }
}

impl Tree for Repository {
    /// A tree object is a run of `MODE NAME\0ID`, with the id in binary.
    fn list(&mut self, folder: &Item) -> Result<Vec<Item>> {
        let lacks = || format!("it lacks {}; is it a partial clone?", folder.id.display());
        let (own_id, content) = self.object(folder)?.with_context(lacks)?;
        let (mut items, mut rest) = (Vec::new(), &content[..]);
        while let Some(end) = memchr::memchr(0, rest) {
            let head = String::from_utf8_lossy(&rest[..end]);
            let (mode, name) = head.split_once(' ').context("a damaged tree")?;
            let id;
            (id, rest) =
                rest[end + 1..].split_at_checked(own_id.len() / 2).context("a damaged tree")?;
            // The other modes are links and submodules.
            let (is_folder, is_file) = (mode.ends_with("40000"), mode.starts_with("100"));
            if is_folder || is_file {
                let digits = id.iter().flat_map(|byte| [byte >> 4, byte & 15]);
                let id: String = digits.filter_map(|it| char::from_digit(it.into(), 16)).collect();
                items.push(Item { name: name.to_owned(), id: id.into(), is_folder });
            }
        }
        Ok(items)
    }

    fn read(&mut self, file: &Item) -> Result<Option<Vec<u8>>> {
        Ok(self.object(file)?.map(|(_, content)| content))
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.stdout.as_mut().map_or(Ok(0), |output| output.read(buffer))
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        // With both of its pipes closed, git ends.
        drop(self.0.stdout.take());
        let _ = self.0.wait();
    }
}
