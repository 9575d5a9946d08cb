//! A worker's events on their way to the sink. One batch is in flight while the next one gathers, so answers keep the
//! order of the requests, and none needs a task.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use hyper::StatusCode;

use crate::collector::{Answer, Collector, Verdict};
use crate::events::Batch;
use crate::runtime::Key;

pub(super) const SINK_AWAY: &str = "the events cannot be stored just now";
/// A batch of this size is worth a write of its own.
const AMPLE_BYTES: usize = 256 << 10;

pub(super) struct Posts<'a> {
    pub collector: &'a Collector,
    pub batch: Batch,
    /// Connections that are not read until there is room, each with when it gets 503 instead.
    pub paused: VecDeque<(Key, Instant)>,
    /// Of requests that have not all come.
    pub held_bytes: usize,
    /// For `batch`, or behind answers that are.
    answers: Vec<(Key, Answer)>,
    answer_bytes: usize,
    max_bytes: usize,
    flight: Option<Flight<'a>>,
    has_just_answered: bool,
    spare: Option<Batch>,
    waker: Waker,
}

struct Flight<'a> {
    write: Pin<Box<dyn Future<Output = bool> + 'a>>,
    batch: Arc<Batch>,
    answers: Vec<(Key, Answer)>,
    /// `None` once it has passed, and the answers have gone as 503.
    deadline: Option<Instant>,
}

impl<'a> Posts<'a> {
    pub(super) fn new(collector: &'a Collector, waker: Waker, max_bytes: usize) -> Self {
        let (paused, answers, flight, has_just_answered, spare) = Default::default();
        Self {
            collector,
            batch: collector.batch(),
            paused,
            held_bytes: 0,
            answers,
            answer_bytes: 0,
            max_bytes,
            flight,
            has_just_answered,
            spare,
            waker,
        }
    }

    pub(super) fn patience(&self) -> Duration {
        Duration::from_millis(self.collector.settings.sink_timeout_millis.0 as u64)
    }

    pub(super) fn gathered_bytes(&self) -> usize {
        self.batch.size() + self.answer_bytes
    }

    pub(super) fn is_full(&self) -> bool {
        self.gathered_bytes() >= self.max_bytes
    }

    /// Whether the sink has let a deadline pass, and has not come back.
    pub(super) fn is_stalled(&self) -> bool {
        self.flight.as_ref().is_some_and(|flight| flight.deadline.is_none())
    }

    pub(super) fn is_idle(&self) -> bool {
        self.answers.is_empty() && self.flight.as_ref().is_none_or(|flight| flight.answers.is_empty())
    }

    pub(super) fn push(&mut self, key: Key, answer: Answer) {
        self.answer_bytes += answer.verdict.weight();
        self.answers.push((key, answer));
    }

    /// Starts the next write, once the last one is dealt with.
    pub(super) fn submit(&mut self) {
        if self.flight.is_some() || self.answers.is_empty() {
            return;
        }
        // Those who have just been answered may post again during the worker's pause, and share this write.
        if std::mem::take(&mut self.has_just_answered) && self.gathered_bytes() < AMPLE_BYTES.min(self.max_bytes) {
            return self.waker.wake_by_ref();
        }
        let next = self.spare.take().unwrap_or_else(|| self.collector.batch());
        let (batch, answers) = (Arc::new(std::mem::replace(&mut self.batch, next)), self.take_answers());
        let (sink, shared) = (&self.collector.sink, batch.clone());
        let write = Box::pin(async move { shared.size() == 0 || sink.write(shared).await });
        let mut flight = Flight { write, batch, answers, deadline: Some(Instant::now() + self.patience()) };
        if let Poll::Ready(is_stored) = flight.write.as_mut().poll(&mut Context::from_waker(&self.waker)) {
            flight.write = Box::pin(std::future::ready(is_stored));
            self.waker.wake_by_ref();
        }
        self.flight = Some(flight);
    }

    fn take_answers(&mut self) -> Vec<(Key, Answer)> {
        self.answer_bytes = 0;
        std::mem::take(&mut self.answers)
    }

    /// The answers that are due, in order.
    pub(super) fn poll(&mut self) -> Vec<(Key, Answer)> {
        let Some(mut flight) = self.flight.take() else { return Vec::new() };
        let (mut answers, is_stored) = match flight.write.as_mut().poll(&mut Context::from_waker(&self.waker)) {
            Poll::Ready(is_stored) => {
                drop(flight.write);
                self.has_just_answered = true;
                self.spare = Arc::into_inner(flight.batch).map(|mut batch| (batch.clear(), batch).1);
                (flight.answers, is_stored)
            }
            Poll::Pending => {
                let is_late = flight.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some();
                let answers = &mut self.flight.insert(flight).answers;
                if !is_late {
                    return Vec::new();
                }
                let mut answers = std::mem::take(answers);
                answers.append(&mut self.take_answers());
                self.batch.clear();
                (answers, false)
            }
        };
        for (_, answer) in answers.iter_mut().filter(|(_, answer)| !is_stored && answer.verdict.accepted() > 0) {
            answer.verdict = Verdict::refusal(StatusCode::SERVICE_UNAVAILABLE, SINK_AWAY);
        }
        answers
    }

    /// Gives back what a burst has left allocated.
    pub(super) fn trim(&mut self) {
        if self.is_idle() && self.flight.is_none() {
            (self.batch, self.spare) = (self.collector.batch(), None);
            self.paused.shrink_to_fit();
        }
    }
}
