//! Hand-over to a worker from other threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::Alarm;

/// It never drops mail. Whoever fills it must stop taking in work while it [is full](Self::is_full).
pub struct Mailbox<T> {
    mail: Mutex<Vec<T>>,
    bytes: AtomicUsize,
    max_bytes: usize,
    alarm: Arc<Alarm>,
}

impl<T> Mailbox<T> {
    pub fn new(alarm: Arc<Alarm>, max_bytes: usize) -> Self {
        Self { mail: Mutex::default(), bytes: AtomicUsize::new(0), max_bytes, alarm }
    }

    pub fn alarm(&self) -> Arc<Alarm> {
        self.alarm.clone()
    }

    /// `bytes` is the memory that the item holds.
    pub fn post(&self, item: T, bytes: usize) {
        let mut mail = self.mail.lock();
        mail.push(item);
        self.bytes.fetch_add(size_of::<T>() + bytes, Relaxed);
        drop(mail);
        self.alarm.ring();
    }

    pub fn take(&self) -> Vec<T> {
        let mut mail = self.mail.lock();
        self.bytes.store(0, Relaxed);
        std::mem::take(&mut mail)
    }

    pub fn is_full(&self) -> bool {
        self.bytes() >= self.max_bytes
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }
}
