//! Joins each [`Engine`] to a socket, a timer and the app, on the one thread that all clients share.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use smol::channel::{self, Receiver, Sender, WeakSender};
use smol::lock::Semaphore;
use smol::prelude::*;
use smol::{Task, Timer, future};

use crate::endpoint::Endpoint;
use crate::engine::{CallId, Engine, Now};
use crate::link::Link;
use crate::threads::CHAT;
use crate::transfer::MAX_RUNNING;
use crate::{Error, Response, Result, State};

/// A timer that would fire less than this too early is left alone, so that a busy client seldom sets it.
const TIMER_SLACK: Duration = Duration::from_secs(1);

/// Runs on the driver's thread, with no lock held, when there is something new to take.
pub(crate) type Listener = Arc<dyn Fn() + Send + Sync>;

/// What the app's threads and the driver share.
pub(crate) struct Shared {
    desk: Mutex<Desk>,
    /// It closes when the driver and the transfers have ended, each of which holds a sender.
    pub running: Receiver<()>,
    pub alive: WeakSender<()>,
    /// A transfer needs one to run.
    pub turns: Semaphore,
}

pub(crate) struct Desk {
    pub engine: Engine,
    /// Outcomes that nobody has taken yet.
    pub finished: BTreeMap<CallId, Result<Response>>,
    /// Who waits for a call. `None` says that its outcome is not wanted.
    pub callers: HashMap<CallId, Option<Waker>>,
    /// Dropping one stops it.
    pub transfers: HashMap<CallId, Task<()>>,
    /// The transfers' own requests, whose outcomes the app must not see.
    pub inquiries: HashMap<CallId, Sender<Result<Response>>>,
    /// Those who wait for whatever comes.
    pub watchers: Vec<Waker>,
    pub listener: Option<Listener>,
    pub has_news: bool,
    /// Taken when it is woken.
    driver: Option<Waker>,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change for the app, and has the driver act on it.
    pub fn update<T>(&self, change: impl FnOnce(&mut Desk) -> T) -> T {
        let mut desk = self.lock();
        let (result, wakers, driver) = (change(&mut desk), desk.settle(), desk.driver.take());
        drop(desk);
        wakers.into_iter().chain(driver).for_each(Waker::wake);
        result
    }
}

impl Desk {
    /// Outcomes that the app does not take must not pile up.
    pub fn ensure_room(&self) -> Result {
        let is_full = self.finished.len() * size_of::<Response>() >= self.engine.config.max_queued_bytes;
        if is_full { Err(Error::Busy) } else { Ok(()) }
    }

    /// Takes the engine's outcomes, and returns whom to wake once the lock is released.
    fn settle(&mut self) -> Vec<Waker> {
        let (mut wakers, mut has_news) = (Vec::new(), std::mem::take(&mut self.engine.output.has_new_event));
        for (call, outcome) in std::mem::take(&mut self.engine.output.outcomes) {
            if let Some(transfer) = self.inquiries.remove(&call) {
                let _ = transfer.try_send(outcome);
                continue;
            }
            self.transfers.remove(&call);
            match self.callers.remove(&call) {
                Some(None) => continue,
                caller => wakers.extend(caller.flatten()),
            }
            self.finished.insert(call, outcome);
            has_news = true;
        }
        if has_news {
            self.has_news = true;
            wakers.append(&mut self.watchers);
        }
        wakers
    }
}

/// The driver ends after the client is closed and its listener has heard of that.
pub(crate) fn start(endpoint: Endpoint, engine: Engine) -> io::Result<Arc<Shared>> {
    let (finished, callers, transfers, inquiries, watchers, listener, has_news, driver) = Default::default();
    let desk =
        Mutex::new(Desk { engine, finished, callers, transfers, inquiries, watchers, listener, has_news, driver });
    let (alive, running) = channel::bounded(1);
    let shared = Arc::new(Shared { desk, running, alive: alive.downgrade(), turns: Semaphore::new(MAX_RUNNING) });
    let (endpoint, timer) = (Arc::new(endpoint), Timer::never());
    let mut driver = Driver { shared: shared.clone(), endpoint, attempt: None, line: Line::Down, timer, alarm: None };
    CHAT.executor()?
        .spawn(async move { (future::poll_fn(|context| driver.poll(context)).await, drop(alive)) })
        .detach();
    Ok(shared)
}

struct Driver {
    shared: Arc<Shared>,
    endpoint: Arc<Endpoint>,
    /// The engine's number for `line`.
    attempt: Option<u64>,
    line: Line,
    timer: Timer,
    /// What `timer` is set to.
    alarm: Option<Instant>,
}

enum Line {
    Down,
    Opening(future::Boxed<io::Result<Link>>),
    Up(Link),
}

impl Driver {
    /// One read a turn, so that a busy connection cannot starve the others. It reads and writes without the lock.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let (wants_input, mut payloads) = (self.shared.lock().engine.wants_input(), Vec::new());
        let input = match &mut self.line {
            Line::Opening(opening) => opening.poll(context).map(|opened| {
                self.line = Line::Down;
                opened.map(|link| self.line = Line::Up(link)).map_err(|error| Error::Connect(error.into()))
            }),
            Line::Up(link) if wants_input => link.poll_receive(context, &mut payloads),
            _ => Poll::Pending,
        };
        let (mut desk, now, mut has_more) = (self.shared.lock(), Now::read(), input.is_ready());
        let engine = &mut desk.engine;
        if let (Poll::Ready(input), Some(attempt)) = (input, self.attempt) {
            engine.handle_input(now, attempt, &payloads, input);
        }
        engine.handle_timeout(now);
        if engine.attempt() != self.attempt {
            let (endpoint, limit) = (self.endpoint.clone(), engine.config.max_frame_bytes);
            (self.attempt, has_more) = (engine.attempt(), true);
            let open = |_| Line::Opening(async move { Link::open(&endpoint, limit).await }.boxed());
            self.line = self.attempt.map_or(Line::Down, open);
        }
        let mut is_backed_up = false;
        if let Line::Up(link) = &mut self.line {
            while let Some(payload) = link.has_room().then(|| engine.poll_transmit(now)).flatten() {
                link.send(&payload);
            }
            is_backed_up = !link.has_room();
        }
        has_more |= engine.wants_input() != wants_input;
        let (deadline, is_closed) = (engine.poll_timeout(!is_backed_up), engine.state() == State::Closed);
        let wakers = desk.settle();
        let listener = std::mem::take(&mut desk.has_news).then(|| desk.listener.clone()).flatten();
        desk.driver = Some(context.waker().clone());
        drop(desk);

        if let Line::Up(link) = &mut self.line {
            link.flush(context);
            has_more |= is_backed_up && link.has_room();
        }
        wakers.into_iter().for_each(Waker::wake);
        listener.into_iter().for_each(|listener| listener());
        if self.poll_timer(context, deadline).is_ready() || has_more {
            context.waker().wake_by_ref();
        }
        if is_closed { Poll::Ready(()) } else { Poll::Pending }
    }

    fn poll_timer(&mut self, context: &mut Context<'_>, deadline: Option<Instant>) -> Poll<()> {
        match (deadline, self.alarm) {
            (Some(deadline), Some(alarm)) if (alarm..alarm + TIMER_SLACK).contains(&deadline) => {}
            (Some(deadline), _) => {
                self.alarm = Some(deadline);
                self.timer.set_at(deadline);
            }
            (None, _) => (self.alarm, self.timer) = (None, Timer::never()),
        }
        self.timer.poll(context).map(|_| self.alarm = None)
    }
}
