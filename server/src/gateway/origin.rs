//! What lies around a connection's frames: a proxy's word on who the client is, and TLS.

use std::net::IpAddr;

use bytes::BytesMut;

use super::connection::Phase;
use super::worker::Worker;
use crate::config::Need;
use crate::model::Client;
use crate::runtime::Key;
use crate::service::Offence;
use crate::transport::proxy::{Preface, take_preface};
use crate::transport::refusal;

impl Worker<'_> {
    /// From the bytes of the socket to those of the transport.
    #[inline]
    pub(super) fn unwrap(&mut self, key: Key, mut bytes: BytesMut) -> Option<BytesMut> {
        if self.reactor.state(key).filter(|connection| connection.phase != Phase::HungUp)?.is_at_start {
            bytes = self.after_preface(key, bytes)?;
        }
        let Some(tls) = &mut self.reactor.state(key)?.tls else { return Some(bytes) };
        let Ok(plain) = tls.decrypt(&bytes) else {
            self.hang_up(key, &[]);
            return None;
        };
        let (wants_write, held) = (tls.wants_write(), tls.unprocessed_bytes());
        if wants_write {
            self.send_raw(key, &[]);
        }
        self.charge_for_holding(key, held.min(bytes.len()));
        Some(plain)
    }

    fn after_preface(&mut self, key: Key, mut bytes: BytesMut) -> Option<BytesMut> {
        let connection = self.reactor.state(key)?;
        if let Some(mut start) = connection.unread.take() {
            start.extend_from_slice(&bytes);
            bytes = *start;
        }
        let mode = match connection.phase {
            Phase::Collecting(_) => Need::Optional,
            _ => connection.listener(&self.settings.gateway).proxy_protocol_mode,
        };
        let is_believed = mode != Need::Disabled && self.settings.gateway.trusts(connection.address);
        match take_preface(&mut bytes) {
            Preface::Incomplete => {
                connection.unread = Some(Box::new(bytes[..].into()));
                self.charge_for_holding(key, bytes.len());
                return None;
            }
            Preface::Absent if mode != Need::Required => {}
            Preface::Header(source) if is_believed => connection.address = source.unwrap_or(connection.address),
            _ => {
                self.strike(key, Offence::CorruptedFrame);
                self.disconnect(key);
                return None;
            }
        }
        connection.is_at_start = false;
        if self.service.block_of(Client::Address(connection.address)).is_some() {
            self.disconnect(key);
            return None;
        }
        Some(bytes)
    }

    pub(super) fn upgrade(&mut self, key: Key, accept: &[u8], hops: &[Option<IpAddr>]) {
        let Some(connection) = self.reactor.state(key) else { return };
        let mode = self.settings.gateway.http_header_mode;
        let named = self.settings.gateway.client(connection.address, hops).filter(|_| mode != Need::Disabled);
        connection.address = named.unwrap_or(connection.address);
        if mode == Need::Required && named.is_none() {
            self.hang_up(key, &refusal("400 Bad Request", ""));
        } else if self.service.block_of(Client::Address(connection.address)).is_some() {
            self.hang_up(key, &refusal("200 OK", ""));
        } else {
            self.send_raw(key, accept);
        }
    }
}
