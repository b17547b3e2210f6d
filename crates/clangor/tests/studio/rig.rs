//! An offline game with its studio open, and a stand-in for the page.

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpStream};

pub use clangor::{Bank, Engine, Renderer, Settings};
use clangor_testkit::float_wav;
pub use clangor_testkit::{Signal, assert_near, wait_for, wait_until};
pub use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, Message, WebSocket};

pub const RATE: u32 = 48_000;
/// The level of each sample.
pub const LEVEL: f64 = 0.25;
const FRAMES_PER_UPDATE: usize = 512;

pub const PROJECT: &str = r#"
Bus() { Name("world"); }
Bus() { Name("voice"); AttenuateBus("world"); Attenuation(0.75); AttenuationLeadIn(0); }
ParameterGraph() { Name("revs"); ControlPoint(0, 1); ControlPoint(10, 2); }
Sound()
{
    Name("motor"); Bus("world"); Looping(1); MinDistance(2); MaxDistance(42); RollOff(0); ModeDoppler(0);
    ParameterGraph("speed", "revs", "Pitch");
    SampleList() { Sample("low"); }
}
Sound() { Name("speech"); Bus("voice"); Looping(1); SampleList() { Sample("high"); } }
Switch() { Name("either"); Value("who"); Case("person", "speech"); Default("motor"); }
Profile() { Name("narrow"); Inherit("modern"); Voices(1); }
"#;

/// Its samples `low` and `high` are a second of 400 and of 1,300 Hz.
pub fn bank(text: &str) -> Bank {
    let tone = |hertz| float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 1.0)]);
    let loader = Bank::loader().file("test.snd", text);
    let loader = loader.file("low.wav", tone(400.0));
    loader.file("high.wav", tone(1300.0)).load().unwrap()
}

pub struct Game {
    pub audio: Engine,
    renderer: Renderer,
    pub output: Vec<f32>,
}

impl Game {
    pub fn new(text: &str, settings: Settings) -> Self {
        let (audio, renderer) = Engine::offline(bank(text), settings).unwrap();
        Self {
            audio,
            renderer,
            output: Vec::new(),
        }
    }

    pub fn with_page(text: &str, settings: Settings) -> (Self, Page) {
        let mut game = Self::new(text, settings);
        let page = Page::open(game.address(), "/session");
        (game, page)
    }

    /// Opens the studio, if it is not open.
    pub fn address(&mut self) -> SocketAddr {
        self.audio.open_studio(0).unwrap()
    }

    /// One frame of the game. The renderer may not allocate or free.
    pub fn step(&mut self) {
        self.audio.update();
        let first = self.output.len();
        (self.output).resize(first + FRAMES_PER_UPDATE * self.renderer.channels(), 0.0);
        assert_no_alloc::assert_no_alloc(|| self.renderer.render(&mut self.output[first..]));
    }

    /// The left and the right of half a second, once any change has settled.
    pub fn listen(&mut self) -> [Signal; 2] {
        (0..16).for_each(|_| self.step());
        self.output.clear();
        (0..48).for_each(|_| self.step());
        let sides = Signal::split(RATE, 2, &self.output).into_iter();
        let sides: Vec<_> = sides.map(|side| side.during(0.0..0.5)).collect();
        sides.try_into().unwrap()
    }
}

pub struct Page {
    pub socket: WebSocket<TcpStream>,
    /// What it has been told so far.
    pub project: Value,
    pub log: Vec<Value>,
    pub missed: u64,
    pub binary: Vec<u8>,
    pub view: Value,
}

impl Page {
    pub fn open(address: SocketAddr, path: &str) -> Self {
        let mut request = format!("ws://{address}{path}")
            .into_client_request()
            .unwrap();
        let origin = format!("http://{address}").parse().unwrap();
        request.headers_mut().insert("Origin", origin);
        let (socket, _) =
            tungstenite::client(request, TcpStream::connect(address).unwrap()).unwrap();
        socket.get_ref().set_nonblocking(true).unwrap();
        socket.get_ref().set_nodelay(true).unwrap();
        Self {
            socket,
            project: Value::Null,
            log: Vec::new(),
            missed: 0,
            binary: Vec::new(),
            view: json!({ "first": 0, "count": 100, "filter": "", "subject": null }),
        }
    }

    pub fn send(&mut self, request: &Value) {
        let mut result = self.socket.send(Message::text(request.to_string()));
        while would_block(&result) {
            result = self.socket.flush();
        }
        result.unwrap();
    }

    /// The next text that has come. Binary messages before it are added to `binary`.
    pub fn receive(&mut self) -> Option<Value> {
        loop {
            let result = self.socket.read();
            if would_block(&result) {
                return None;
            }
            match result.unwrap() {
                Message::Text(text) => return Some(serde_json::from_str(&text).unwrap()),
                other => self.binary.extend(other.into_data()),
            }
        }
    }

    /// Runs the game until a message of this kind comes.
    pub fn expect(&mut self, game: &mut Game, kind: &str) -> Value {
        wait_for(kind, || {
            game.step();
            while let Some(mut message) = self.receive() {
                if let Some(found) = message.get_mut(kind) {
                    return Some(found.take());
                }
                let project = message.get_mut("project").map(Value::take);
                self.project = project.unwrap_or_else(|| panic!("{message} is not `{kind}`"));
            }
            None
        })
    }

    /// Asks for pictures until one passes a test.
    pub fn look_until(&mut self, game: &mut Game, test: impl Fn(&Value) -> bool) -> Value {
        wait_for("a picture that passes the test", || {
            self.binary.clear();
            self.send(&json!({ "next": self.view }));
            let mut frame = self.expect(game, "frame");
            self.log.extend_from_slice(frame["log"].as_array().unwrap());
            self.missed += frame["missed"].as_u64().unwrap();
            Some(frame["picture"].take()).filter(|it| !it.is_null() && test(it))
        })
    }

    /// Returns once the game has done it.
    pub fn act(&mut self, game: &mut Game, action: Value) {
        self.send(&json!({ "act": action }));
        // Actions are done in order, and one that fails has an answer.
        self.send(&json!({ "act": { "profile": "no such profile" } }));
        let answer = self.expect(game, "failed");
        assert!(
            answer.as_str().unwrap().contains("no such profile"),
            "{answer}"
        );
    }

    /// Plays a sound or places an emitter, and returns that as a subject.
    pub fn make(&mut self, game: &mut Game, action: Value) -> Value {
        self.send(&json!({ "act": action }));
        self.expect(game, "made")
    }

    /// Returns once the studio has closed this connection.
    pub fn await_closing(&mut self) {
        wait_until("the connection to close", || {
            let mut result = self.socket.read();
            while result.is_ok() {
                result = self.socket.read();
            }
            !would_block(&result)
        });
    }

    /// The position and the state of each dot in the last picture.
    pub fn dots(&self) -> Vec<([f32; 3], u32)> {
        let dots = self.binary.as_chunks::<4>().0.as_chunks().0.iter();
        dots.map(|&[x, y, z, _, _, _, state]| {
            ([x, y, z].map(f32::from_le_bytes), u32::from_le_bytes(state))
        })
        .collect()
    }
}

fn would_block<T>(result: &Result<T, Error>) -> bool {
    matches!(result, Err(Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock)
}

/// The action that plays a sound: at the listener, if `emitter` is null.
pub fn play(sound: &str, emitter: &Value, values: Value) -> Value {
    json!({ "play": { "sound": sound, "emitter": emitter, "values": values } })
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is not a number"))
}

/// One field of each element of an array.
pub fn column(rows: &Value, field: &str) -> Value {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[field].clone()).collect()
}
