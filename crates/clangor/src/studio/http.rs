//! The little HTTP that the page needs: one `GET` for each connection, answered with a file or a WebSocket.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::time::{Duration, Instant};

use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

/// The most bytes in a request's head. Other servers' cookies for `localhost` come here too.
const LONGEST_HEAD: usize = 64 << 10;
const LONGEST_MESSAGE: usize = 64 << 10;
/// How long a connection may take to send its request, or to make room for what is sent to it.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a WebSocket's thread waits for a message before it sees to other things.
const POLL: Duration = Duration::from_millis(5);

const SERVER: &str = "clangor-studio";
const SAFEGUARDS: &str = "\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\n\
    Cache-Control: no-store\r\n";

pub(super) type Socket = WebSocket<TcpStream>;

/// A request that may be answered.
pub(super) struct Request {
    pub path: String,
    /// Its `Sec-WebSocket-Key`, if it is the page's own request for a WebSocket.
    pub socket_key: Option<Vec<u8>>,
}

/// A status line, and the reason for it in words for a user.
pub(super) struct Refusal(pub &'static str, pub &'static str);

const MALFORMED: Refusal = Refusal("400 Bad Request", "This is not a request for the studio.");

/// Reads a request that has come to `port`, and checks that it is from the studio's own page or from its user.
pub(super) fn admit(stream: &mut TcpStream, port: u16) -> Result<Request, Refusal> {
    let head = read_head(stream).map_err(|_| MALFORMED)?;
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(&head).is_ok_and(|it| it.is_complete()) {
        return Err(MALFORMED);
    }
    let all = |name: &'static str| {
        let named = (request.headers.iter()).filter(move |it| it.name.eq_ignore_ascii_case(name));
        named.map(|it| String::from_utf8_lossy(it.value).to_ascii_lowercase())
    };

    // Any other name may be one that a web site has pointed at this machine.
    let hosts: Vec<_> = all("host").collect();
    let host = match &hosts[..] {
        [host] if is_own_host(host, port) => host,
        _ => {
            let why = "The studio answers only to 127.0.0.1 and localhost.";
            return Err(Refusal("403 Forbidden", why));
        }
    };
    let key = (request.headers.iter()).find(|it| it.name.eq_ignore_ascii_case("sec-websocket-key"));
    let is_from_elsewhere = all("origin").any(|origin| origin != format!("http://{host}"))
        || key.is_some() && all("origin").next().is_none()
        // A link may lead here, but another site may load nothing from here.
        || all("sec-fetch-site").any(|site| site != "same-origin" && site != "none")
            && !all("sec-fetch-dest").eq(["document"]);
    if is_from_elsewhere {
        let why = "The studio answers only its own page.";
        return Err(Refusal("403 Forbidden", why));
    }
    if request.method != Some("GET") {
        let why = "The studio takes only GET.";
        return Err(Refusal("405 Method Not Allowed\r\nAllow: GET", why));
    }
    let path = request.path.unwrap_or_default();
    Ok(Request {
        path: path.split_once('?').map_or(path, |it| it.0).to_owned(),
        socket_key: key.map(|key| key.value.to_owned()),
    })
}

fn is_own_host(host: &str, port: u16) -> bool {
    let (name, given) = host.split_once(':').unwrap_or((host, "80"));
    matches!(name, "127.0.0.1" | "localhost") && given == port.to_string()
}

/// Reads up to the blank line that ends a head.
fn read_head(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let (mut head, mut chunk, began) = (Vec::new(), [0; 4096], Instant::now());
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    while !head.windows(4).any(|end| end == b"\r\n\r\n") {
        let count = stream.read(&mut chunk)?;
        if count == 0 || head.len() > LONGEST_HEAD || began.elapsed() > PATIENCE {
            return Err(ErrorKind::InvalidData.into());
        }
        head.extend(&chunk[..count]);
    }
    Ok(head)
}

pub(super) fn answer(
    mut stream: TcpStream,
    status: &str,
    kind: &str,
    body: &str,
) -> io::Result<()> {
    let answer = format!(
        "HTTP/1.1 {status}\r\nServer: {SERVER}\r\nConnection: close\r\n{SAFEGUARDS}\
         Content-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(answer.as_bytes())?;
    stream.shutdown(Shutdown::Write)
}

pub(super) fn refuse(stream: TcpStream, Refusal(status, why): Refusal) -> io::Result<()> {
    answer(stream, status, "text/plain", &format!("{why}\n"))
}

pub(super) fn upgrade(mut stream: TcpStream, key: &[u8]) -> io::Result<Socket> {
    let answer = format!(
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        derive_accept_key(key)
    );
    stream.write_all(answer.as_bytes())?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(POLL))?;
    let limits = WebSocketConfig::default()
        .read_buffer_size(4096)
        .max_message_size(Some(LONGEST_MESSAGE))
        .max_frame_size(Some(LONGEST_MESSAGE));
    Ok(Socket::from_raw_socket(stream, Role::Server, Some(limits)))
}

/// Waits a few milliseconds for a message. An error means that the connection is over.
pub(super) fn next_message(socket: &mut Socket) -> tungstenite::Result<Option<Message>> {
    match socket.read() {
        // Browsers send no pings, and the answers would pile up for a client that reads nothing.
        Ok(Message::Close(_) | Message::Ping(_)) => Err(tungstenite::Error::ConnectionClosed),
        Err(tungstenite::Error::Io(cause))
            if matches!(
                cause.kind(),
                ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
            ) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// Whether what listens on a port of this machine is a studio. An error means that nothing does.
pub(crate) fn is_studio(port: u16) -> io::Result<bool> {
    let address = (Ipv4Addr::LOCALHOST, port).into();
    let mut stream = TcpStream::connect_timeout(&address, PATIENCE)?;
    let asked = stream.write_all(format!("GET / HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes());
    let head = asked.and_then(|()| read_head(&mut stream));
    let name = format!("\r\nServer: {SERVER}\r\n");
    Ok(head.is_ok_and(|head| String::from_utf8_lossy(&head).contains(&name)))
}
