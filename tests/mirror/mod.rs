//! An HTTP server on 127.0.0.1 that is laid out like the upstream host. As an HTTP or SOCKS proxy
//! it serves its own files through the tunnel, and connects to nothing.

pub mod tls;
pub mod upstream;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use flate2::read::GzEncoder;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone)]
pub enum Fault {
    /// A status line with any headers, and no body.
    Status(&'static str),
    Redirect(String),
    /// Half of the body, in the mirror's framing.
    Cut,
    Body(&'static str),
    Silence,
    HangUp,
}

/// How the end of a body is marked.
#[derive(Clone, Copy, Default)]
pub enum Framing {
    #[default]
    Length,
    Chunks,
    Gzip,
    Unmarked,
}

#[derive(Default)]
struct Site {
    files: HashMap<String, Vec<u8>>,
    framing: Framing,
    /// How many more requests are answered before all get a 429.
    allowance: Option<usize>,
    /// The head of each request, in lower case.
    heads: Vec<String>,
    /// What the next requests for a path get instead of the file.
    faults: HashMap<String, Vec<Fault>>,
    /// The status and path of each answer.
    log: Vec<(u16, String)>,
}

pub struct Mirror {
    pub url: String,
    site: Arc<Mutex<Site>>,
}

impl Mirror {
    pub fn start() -> Self {
        Self::with_tls(None)
    }

    pub fn with_tls(tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let mirror = Self {
            url: format!("{scheme}://{}", listener.local_addr().unwrap()),
            site: Arc::default(),
        };
        let site = mirror.site.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (site, tls) = (site.clone(), tls.clone());
                std::thread::spawn(move || serve(stream, tls, &site));
            }
        });
        mirror
    }

    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        self.site.lock().unwrap().files.insert(format!("/{path}"), content.as_ref().to_vec());
    }

    pub fn frame(&self, framing: Framing) {
        self.site.lock().unwrap().framing = framing;
    }

    pub fn allow(&self, requests: Option<usize>) {
        self.site.lock().unwrap().allowance = requests;
    }

    /// Its address under another scheme, for a proxy variable.
    pub fn as_proxy(&self, scheme: &str) -> String {
        format!("{scheme}://{}", self.url.split_once("://").unwrap().1)
    }

    pub fn heads(&self) -> Vec<String> {
        self.site.lock().unwrap().heads.clone()
    }

    pub fn fail(&self, path: &str, fault: Fault, times: usize) {
        self.site.lock().unwrap().faults.insert(format!("/{path}"), vec![fault; times]);
    }

    /// The paths that got a status since the log was last cleared.
    pub fn answered(&self, status: u16) -> Vec<String> {
        self.site
            .lock()
            .unwrap()
            .log
            .iter()
            .filter(|(code, _)| *code == status)
            .map(|(_, path)| path[1..].to_owned())
            .collect()
    }

    pub fn clear_log(&self) {
        let mut site = self.site.lock().unwrap();
        site.log.clear();
        site.heads.clear();
    }
}

fn serve(
    mut stream: TcpStream,
    tls: Option<Arc<ServerConfig>>,
    site: &Mutex<Site>,
) -> io::Result<()> {
    let mut first = [0];
    stream.peek(&mut first)?;
    match first[0] {
        b'C' => {
            read_head(&mut stream, site);
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        }
        5 => greet_as_socks5(&mut stream)?,
        _ => {}
    }
    match tls {
        Some(tls) => {
            answer(&mut StreamOwned::new(ServerConnection::new(tls).unwrap(), stream), site)
        }
        None => answer(&mut stream, site),
    }
}

fn greet_as_socks5(stream: &mut TcpStream) -> io::Result<()> {
    let take = |stream: &mut TcpStream, count: usize| {
        let mut bytes = vec![0; count];
        stream.read_exact(&mut bytes).map(|()| bytes)
    };
    let methods = take(stream, 2)?[1];
    take(stream, methods.into())?;
    stream.write_all(&[5, 0])?;
    let address = if take(stream, 4)?[3] == 3 { take(stream, 1)?[0].into() } else { 4 };
    take(stream, address + 2)?;
    stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0])
}

fn read_head(stream: &mut impl Read, site: &Mutex<Site>) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    site.lock().unwrap().heads.push(head.to_lowercase());
    head
}

fn answer(stream: &mut (impl Read + Write), site: &Mutex<Site>) -> io::Result<()> {
    let head = read_head(stream, site);
    let Some(path) = head.split(' ').nth(1) else {
        return Ok(());
    };
    let mut site = site.lock().unwrap();
    let fault = match site.allowance {
        Some(0) => Some(Fault::Status("429 Slow down\r\nRetry-After: 3600")),
        _ => site.faults.get_mut(path).and_then(Vec::pop),
    };
    site.allowance = site.allowance.map(|left| left.saturating_sub(1));
    let file = site.files.get(path).cloned();
    let mut hasher = DefaultHasher::new();
    file.hash(&mut hasher);
    let etag = format!("\"{:x}\"", hasher.finish());
    let is_current = head.to_lowercase().contains(&format!("if-none-match: {etag}"));
    let (status, body) = match (&fault, file) {
        (Some(Fault::HangUp), _) => return Ok(()),
        (Some(Fault::Silence), _) => {
            drop(site);
            return stream.read(&mut [0]).map(drop);
        }
        (Some(Fault::Status(status)), _) => (status.to_string(), Vec::new()),
        (Some(Fault::Redirect(to)), _) => (format!("302 Found\r\nLocation: {to}"), Vec::new()),
        (Some(Fault::Body(body)), _) => ("200 OK".into(), body.as_bytes().to_vec()),
        (_, None) => ("404 Not Found".into(), Vec::new()),
        (None, Some(_)) if is_current => ("304 Not Modified".into(), Vec::new()),
        (_, Some(bytes)) => ("200 OK".into(), bytes),
    };
    site.log.push((status[..3].parse().unwrap(), path.to_owned()));
    let framing = if body.is_empty() { Framing::Length } else { site.framing };
    drop(site);
    let (header, body) = match framing {
        _ if status.contains("Content-Length") => (String::new(), body),
        Framing::Length => (format!("Content-Length: {}\r\n", body.len()), body),
        Framing::Chunks => (
            "Transfer-Encoding: chunked\r\n".into(),
            [format!("{:x}\r\n", body.len()).as_bytes(), &body, b"\r\n0\r\n\r\n"].concat(),
        ),
        Framing::Gzip => {
            let mut packed = Vec::new();
            GzEncoder::new(&body[..], flate2::Compression::fast()).read_to_end(&mut packed)?;
            ("Content-Encoding: gzip\r\n".into(), packed)
        }
        Framing::Unmarked => (String::new(), body),
    };
    let sent = if matches!(fault, Some(Fault::Cut)) { body.len() / 2 } else { body.len() };
    write!(stream, "HTTP/1.1 {status}\r\nETag: {etag}\r\n{header}Connection: close\r\n\r\n")?;
    stream.write_all(&body[..sent])?;
    stream.flush()
}
