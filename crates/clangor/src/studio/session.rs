//! Talks with one page. It is sent nothing until it has drawn what it had before, so a slow page only sees less.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::{Message, Result};

use super::http::{Socket, next_message};
use super::hub::{Hub, Outlet, Project, lock};
use super::reports::{self, Picture};
use super::request::{Action, Errand, Id, Reply, Request, View};

/// The least time between two pictures.
const FRAME: Duration = Duration::from_millis(30);
/// A page is sent the log without a picture if the renderer gives none in this time.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const REPLIES: usize = 2048;

struct Session<'a> {
    socket: &'a mut Socket,
    hub: &'a Hub,
    /// What the page was last sent.
    project: Option<Arc<Project>>,
    picture: u64,
    log_read: u64,
    /// What it wants next, if it is ready, and when the last was begun.
    view: Option<View>,
    began: Instant,
    is_waiting: bool,
    replies: (SyncSender<Reply>, Receiver<Reply>),
    life: Arc<()>,
}

/// Runs until the page goes or the studio closes.
pub(super) fn run(socket: &mut Socket, hub: &Hub) {
    let _visit = hub.visit();
    let picture = lock(&hub.camera).last_stale();
    let mut session = Session {
        socket,
        hub,
        project: None,
        picture,
        log_read: 0,
        view: None,
        began: Instant::now(),
        is_waiting: false,
        replies: mpsc::sync_channel(REPLIES),
        life: Arc::new(()),
    };
    // Each step waits a little for the page.
    while !hub.is_closed.load(Relaxed) {
        if session.step().is_err() {
            break;
        }
    }
}

impl Session<'_> {
    fn step(&mut self) -> Result<()> {
        if let Some(message) = next_message(self.socket)? {
            match serde_json::from_slice(&message.into_data()) {
                Ok(Request::Next(view)) => self.view = Some(view),
                Ok(Request::Sheet(sound)) => {
                    let sheet = (self.project.as_ref()).and_then(|it| reports::sheet(it, &sound));
                    self.send(&json!({ "sheet": { "key": sound, "sheet": sheet } }))?;
                }
                Ok(Request::Act(action)) => self.pass_on(action)?,
                Err(cause) => {
                    let why = format!("The studio did not understand a request: {cause}.");
                    self.send(&json!(Reply::Failed(why)))?;
                }
            }
        }
        while let Ok(reply) = self.replies.1.try_recv() {
            self.send(&json!(reply))?;
        }
        if self.view.is_some() && (self.is_waiting || self.began.elapsed() >= FRAME) {
            self.catch_up()?;
        }
        Ok(())
    }

    fn pass_on(&mut self, action: Action) -> Result<()> {
        let errand = Errand {
            action,
            replies: self.replies.0.clone(),
            page: Arc::downgrade(&self.life),
        };
        if let Err(TrySendError::Full(errand)) = self.hub.errands.try_send(errand) {
            let why = "The game is not calling `update`, so the studio cannot act.";
            self.send(&json!(errand.action.refusal(why)))?;
        }
        Ok(())
    }

    /// Sends the project if it has changed, and then a picture of it if there is one.
    fn catch_up(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_waiting, true) {
            self.began = Instant::now();
        }
        let Some(project) = self.hub.board().project.clone() else {
            return Ok(());
        };
        if !(self.project.as_ref()).is_some_and(|sent| Arc::ptr_eq(sent, &project)) {
            self.send(&json!({ "project": reports::overview(&project, self.hub.tap.rate) }))?;
            self.project = Some(project.clone());
        }
        let picture = lock(&self.hub.camera).picture_after(self.picture);
        self.picture = picture.as_ref().map_or(self.picture, |it| it.serial);
        let picture = picture.filter(|it| it.snapshot.is_of(&project.plan));
        if let Some(view) =
            (self.view).take_if(|_| picture.is_some() || self.began.elapsed() > LONGEST_WAIT)
        {
            self.is_waiting = false;
            self.send_frame(&project, picture.as_deref(), &view)?;
        }
        Ok(())
    }

    fn send_frame(
        &mut self,
        project: &Project,
        picture: Option<&Picture>,
        view: &View,
    ) -> Result<()> {
        let board = self.hub.board();
        let (events, missed) = board.log.since(&mut self.log_read);
        let placed: Vec<Id> = board.emitters.iter().map(|&it| it.into()).collect();
        let (outlet, underruns, meters_buses) =
            (board.outlet.clone(), board.underruns, board.meters_buses);
        drop(board);

        if let Some(picture) = picture {
            self.socket.write(Message::Binary(picture.dots.clone()))?;
        }
        let (outlet, device) = match outlet {
            Outlet::Device(name) => ("device", Some(name)),
            Outlet::Game => ("game", None),
            Outlet::Nowhere => ("nowhere", None),
        };
        self.send(&json!({ "frame": {
            "picture": picture.map(|it| it.report(&project.plan, view)),
            "log": reports::log_lines(&events),
            "missed": missed,
            "placed": placed,
            "outlet": outlet,
            "device": device,
            "underruns": underruns,
            "metersBuses": meters_buses,
        }}))
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        self.socket.send(Message::text(message.to_string()))
    }
}
