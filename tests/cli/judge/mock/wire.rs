//! Just enough of HTTP, since a library's server cannot be made to drop a connection.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

pub struct Incoming {
    pub method: String,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

pub struct Outgoing {
    pub status: u16,
    pub header: Option<(&'static str, String)>,
    pub body: String,
}

impl Outgoing {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, header: None, body: body.to_string() }
    }
}

/// Serves on loopback for as long as the tests run, and gives the address. Where `handle` gives
/// nothing, the connection is dropped.
pub fn serve(handle: impl Fn(Incoming) -> Option<Outgoing> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let handle = Arc::new(handle);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (handle, mut stream) = (handle.clone(), BufReader::new(stream));
            thread::spawn(move || {
                while let Some(Outgoing { status, header, body }) =
                    read(&mut stream).and_then(&*handle)
                {
                    let header = header.map(|(name, value)| format!("{name}: {value}\r\n"));
                    let (header, length) = (header.unwrap_or_default(), body.len());
                    let whole = format!(
                        "HTTP/1.1 {status} -\r\n{header}content-length: {length}\r\n\r\n{body}"
                    );
                    let _ = stream.get_mut().write_all(whole.as_bytes());
                }
            });
        }
    });
    url
}

fn read(stream: &mut BufReader<TcpStream>) -> Option<Incoming> {
    let mut lines = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next()?;
    let mut words = first.split(' ').map(str::to_owned);
    let header = |line: String| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()))
    };
    let headers: HashMap<String, String> = lines.filter_map(header).collect();
    let mut body =
        vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).ok()?;
    Some(Incoming {
        method: words.next()?,
        path: words.next()?,
        headers,
        body: String::from_utf8(body).unwrap(),
    })
}
