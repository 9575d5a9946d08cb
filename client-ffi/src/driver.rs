//! Joins each [`Connection`] to a socket and a timer, on the one thread that all clients share.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Instant;
use std::{io, thread};

use async_net::TcpStream;
use smol::channel::{self, Receiver, Sender};
use smol::prelude::*;
use smol::{Executor, Timer, future};

use crate::connection::Connection;
use crate::{Config, Error, Event, Response, Result};

const READ_BYTES: usize = 16 << 10;

pub(crate) type Reply = Sender<Result<Response>>;

/// The app's end of a running connection.
pub(crate) struct Handle {
    state: Arc<Mutex<State>>,
    /// Rung while there are events. Closed when the driver has finished.
    doorbell: Receiver<()>,
}

struct State {
    connection: Connection<Reply>,
    driver: Waker,
}

struct Driver {
    state: Arc<Mutex<State>>,
    doorbell: Sender<()>,
    socket: TcpStream,
    timer: Timer,
}

pub(crate) fn start(socket: TcpStream, config: Config) -> io::Result<Handle> {
    let connection = Connection::new(config, Instant::now());
    let state = Arc::new(Mutex::new(State { connection, driver: Waker::noop().clone() }));
    let (ring, doorbell) = channel::bounded(1);
    let mut driver = Driver { state: state.clone(), doorbell: ring, socket, timer: Timer::never() };
    executor()?.spawn(future::poll_fn(move |context| driver.poll(context))).detach();
    Ok(Handle { state, doorbell })
}

fn executor() -> io::Result<&'static Executor<'static>> {
    static EXECUTOR: Executor = Executor::new();
    static STARTED: Mutex<bool> = Mutex::new(false);
    let mut started = lock(&STARTED);
    if !*started {
        thread::Builder::new()
            .name("turms-client".into())
            .spawn(|| smol::block_on(EXECUTOR.run(future::pending::<()>())))?;
        *started = true;
    }
    Ok(&EXECUTOR)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Handle {
    /// Changes the connection, and has the driver act on the change.
    pub fn update<R>(&self, change: impl FnOnce(&mut Connection<Reply>) -> R) -> R {
        let mut state = lock(&self.state);
        state.driver.wake_by_ref();
        change(&mut state.connection)
    }

    pub async fn next_event(&self) -> Option<Event> {
        loop {
            let (event, closed) = self.update(|connection| (connection.poll_event(), connection.is_closed()));
            if event.is_some() || closed {
                return event;
            }
            if self.doorbell.recv().await.is_err() {
                return self.update(Connection::poll_event);
            }
        }
    }
}

impl Driver {
    /// One read and one write a turn, so that a busy connection cannot starve the others.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let mut state = lock(&self.state);
        state.driver.clone_from(context.waker());
        let connection = &mut state.connection;

        let read = poll_read(&mut self.socket, connection, context);
        connection.handle_timeout(Instant::now());
        let written = poll_write(&mut self.socket, connection, context);

        // Neither send can matter if it fails: the app has dropped the request, or the bell is ringing already.
        while let Some((reply, answer)) = connection.poll_answer() {
            let _ = reply.try_send(answer);
        }
        if connection.has_event() {
            let _ = self.doorbell.try_send(());
        }

        let Some(deadline) = connection.poll_timeout() else { return Poll::Ready(()) };
        self.timer.set_at(deadline);
        if read.is_ready() || written.is_ready() || self.timer.poll(context).is_ready() {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

fn poll_read(socket: &mut TcpStream, connection: &mut Connection<Reply>, context: &mut Context<'_>) -> Poll<()> {
    if !connection.wants_input() {
        return Poll::Pending;
    }
    let mut buffer = [0; READ_BYTES];
    Pin::new(socket).poll_read(context, &mut buffer).map(|read| match read {
        Ok(0) => connection.handle_end_of_input(),
        Ok(length) => connection.handle_input(&buffer[..length]),
        Err(error) => connection.close(Error::ConnectionLost(error.into())),
    })
}

fn poll_write(socket: &mut TcpStream, connection: &mut Connection<Reply>, context: &mut Context<'_>) -> Poll<()> {
    let length = connection.poll_output().len();
    if length == 0 {
        return Poll::Pending;
    }
    // A failure is left for reading to report, after the messages and the close status that came before it.
    let written = Pin::new(socket).poll_write(context, connection.poll_output());
    written.map(|written| connection.handle_written(written.unwrap_or(length)))
}
