//! Who is let in, and what is served.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;

use crate::rig::*;

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n";

fn open() -> (Game, SocketAddr) {
    let mut game = Game::new(PROJECT, Settings::default());
    let address = game.address();
    (game, address)
}

fn send(address: SocketAddr, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

/// `head` is all but the blank line.
fn status(address: SocketAddr, head: &str) -> u16 {
    let mut line = [0; 12];
    send(address, &format!("{head}\r\n"))
        .read_exact(&mut line)
        .unwrap();
    String::from_utf8_lossy(&line[9..]).parse().unwrap()
}

fn get(address: SocketAddr, path: &str, headers: &str) -> u16 {
    status(
        address,
        &format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n{headers}"),
    )
}

fn fetch(address: SocketAddr, path: &str) -> String {
    let mut answer = String::new();
    let request = format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n");
    send(address, &request).read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn it_listens_on_loopback_and_opens_only_once() {
    let (mut game, address) = open();
    assert_eq!(address.ip(), Ipv4Addr::LOCALHOST);
    assert_eq!(game.address(), address);
}

#[test]
fn a_port_that_is_taken_gives_way_to_another() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    let mut game = Game::new(PROJECT, Settings::default());
    let address = game.audio.open_studio(port).unwrap();
    assert_ne!(address.port(), port);
    assert_eq!(get(address, "/", ""), 200);
}

#[test]
fn only_its_own_host_names_are_answered() {
    let (_game, address) = open();
    let port = address.port();
    let as_host = |host: &str| status(address, &format!("GET / HTTP/1.1\r\nHost: {host}\r\n"));
    assert_eq!(as_host(&format!("LocalHost:{port}")), 200);
    for host in [
        format!("site.example:{port}"),
        format!("localhost.site.example:{port}"),
        format!("127.0.0.1:{}", port - 1),
        "127.0.0.1".to_owned(),
        format!("{address}\r\nHost: site.example"),
    ] {
        assert_eq!(as_host(&host), 403, "{host}");
    }
    assert_eq!(status(address, "GET / HTTP/1.0\r\n"), 403);
    let rebound = format!("Host: site.example:{port}\r\nOrigin: http://site.example:{port}\r\n");
    assert_eq!(
        status(
            address,
            &format!("GET /session HTTP/1.1\r\n{rebound}{UPGRADE}")
        ),
        403
    );
}

#[test]
fn only_its_own_origin_is_answered() {
    let (_game, address) = open();
    let others = [
        "http://site.example".to_owned(),
        "null".to_owned(),
        format!("https://{address}"),
        format!("http://127.0.0.1:{}", address.port() - 1),
        format!("http://{address}.site.example"),
    ];
    for (path, headers, welcome) in [
        ("/", "", 200),
        ("/session", UPGRADE, 101),
        ("/mix", UPGRADE, 101),
    ] {
        let from = |origin: &str| get(address, path, &format!("Origin: {origin}\r\n{headers}"));
        assert_eq!(from(&format!("http://{address}")), welcome);
        others
            .iter()
            .for_each(|it| assert_eq!(from(it), 403, "{path} from {it}"));
    }
    assert_eq!(get(address, "/session", UPGRADE), 403);
}

#[test]
fn another_site_may_link_to_it_but_load_nothing_from_it() {
    let (_game, address) = open();
    let wanted_as = |kind| format!("Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: {kind}\r\n");
    assert_eq!(get(address, "/", &wanted_as("document")), 200);
    assert_eq!(get(address, "/", &wanted_as("iframe")), 403);
    assert_eq!(get(address, "/main.js", &wanted_as("script")), 403);
}

#[test]
fn it_serves_every_file_of_the_page_under_a_strict_policy() {
    let (_game, address) = open();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/studio/page");
    for file in folder.read_dir().unwrap().map(|it| it.unwrap().path()) {
        let name = file.file_name().unwrap().to_str().unwrap();
        if !name.ends_with(".d.ts") {
            let answer = fetch(address, &format!("/{name}"));
            let (head, body) = answer.split_once("\r\n\r\n").unwrap();
            assert_eq!(body, std::fs::read_to_string(&file).unwrap(), "{name}");
            assert!(
                head.contains("Content-Security-Policy: default-src 'none'; script-src 'self';")
            );
        }
    }
}

#[test]
fn it_serves_no_other_file() {
    let (_game, address) = open();
    let folder = tempfile::tempdir().unwrap();
    let outside = folder.path().join("outside.js");
    std::fs::write(&outside, "secret").unwrap();
    let outside = outside.to_str().unwrap();
    for path in [
        outside,
        &format!("/{outside}"),
        &format!("{}{outside}", "/..".repeat(12)),
        &format!("{}{outside}", "/%2e%2e".repeat(12)),
        "/../page/main.js",
        "/Cargo.toml",
        "/test.snd",
    ] {
        assert_eq!(get(address, path, ""), 404, "{path}");
    }
}

#[test]
fn bad_requests_are_refused_and_the_next_is_served() {
    let (_game, address) = open();
    let _silent = send(address, "GET / HT");
    assert_eq!(status(address, "\0\x01 nonsense\r\n"), 400);
    assert_eq!(
        status(address, &format!("POST / HTTP/1.1\r\nHost: {address}\r\n")),
        405
    );
    assert_eq!(get(address, "/?any=query", ""), 200);
}

#[test]
fn a_message_that_is_too_long_ends_its_connection() {
    let (_game, mut page) = Game::with_page(PROJECT, Settings::default());
    _ = page.socket.send("x".repeat(65 << 10).into());
    page.await_closing();
}

#[test]
fn dropping_the_engine_closes_its_pages() {
    let (mut game, mut page) = Game::with_page(PROJECT, Settings::default());
    let mut hearer = Page::open(game.address(), "/mix");
    page.look_until(&mut game, |_| true);
    drop(game);
    page.await_closing();
    hearer.await_closing();
}

#[test]
fn a_studio_is_told_from_another_program() {
    let (_game, address) = open();
    assert_eq!(
        clangor::tools::studio::find(address.port()).unwrap(),
        address
    );

    let other = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = other.local_addr().unwrap().port();
    let answering = std::thread::spawn(move || {
        let (mut stream, _) = other.accept().unwrap();
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        stream
    });
    let error = clangor::tools::studio::find(port).unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("the program on port {port} is not a studio")
    );
    answering.join().unwrap();
}
