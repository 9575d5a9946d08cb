//! Asking the operator's service about a message before it is sent or edited.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use bytestring::ByteString;
use serde::Deserialize;
use serde_json::json;
use turms_proto::Code;

use super::send::check_content;
use crate::config::{HookFailure, Settings};
use crate::model::{MessageId, Party, drop_nulls, iso_date, now};
use crate::service::report::content;
use crate::service::{Caller, Refusal, Result, Service};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Ruling {
    Allow,
    /// What is absent stays as it is.
    Rewrite {
        text: Option<String>,
        records: Option<Vec<String>>,
    },
    Refuse {
        reason: Option<String>,
    },
}

/// A text and records.
pub(super) type Content = (Option<ByteString>, Vec<Bytes>);

impl Service {
    /// Returns the content to go on with. An edit has its message's id.
    pub(super) async fn ask_hook(
        &self,
        settings: &Settings,
        (me, target, edited): (Caller, Party, Option<MessageId>),
        (text, records): Content,
    ) -> Result<Content> {
        let Some(hook) = &self.parts.before_send else { return Ok((text, records)) };
        let mut question = json!({
            "type": if edited.is_some() { "message.before_edit" } else { "message.before_send" },
            "date": iso_date(now()),
            "messageId": edited.map(|id| id.to_string()),
            "senderId": me.user.to_string(),
            "deviceType": me.device.name(),
            "recipientId": target.user().map(|id| id.to_string()),
            "groupId": target.group().map(|id| id.to_string()),
            "text": text,
            "records": content(&records),
        });
        drop_nulls(&mut question);
        let ruled = async {
            let answer = hook.post(question.to_string().into()).await?;
            let ruling = if answer.is_empty() { Ok(Ruling::Allow) } else { serde_json::from_slice(&answer) };
            // The error could quote the answer, and so a message.
            anyhow::Ok(match ruling.ok().context("its answer is not a ruling")? {
                Ruling::Allow => Ok(None),
                Ruling::Refuse { reason } => {
                    Err(reason.map_or(Code::MESSAGE_IS_ILLEGAL.into(), |it| Refusal::new(Code::MESSAGE_IS_ILLEGAL, it)))
                }
                Ruling::Rewrite { text: new_text, records: new_records } => {
                    let decoded = new_records
                        .map(|all| all.iter().map(|it| BASE64_STANDARD.decode(it).map(Bytes::from)).collect());
                    let new = (new_text.map(Into::into).or(text.clone()), decoded.unwrap_or(Ok(records.clone()))?);
                    check_content(settings, new.0.as_deref(), &new.1).context("its rewriting is unfit")?;
                    Ok(Some(new))
                }
            })
        };
        let error = match ruled.await {
            Ok(ruling) => return ruling.map(|rewritten| rewritten.unwrap_or((text, records))),
            Err(error) => error,
        };
        // So that a hook which is down does not fill the log.
        if (self.counters.hook_failures.fetch_add(1, Relaxed) + 1).is_power_of_two() {
            tracing::warn!("the before-send hook has failed: {}", format!("{error:#}").escape_debug());
        }
        match settings.hooks.on_failure {
            HookFailure::Allow => Ok((text, records)),
            HookFailure::Refuse => Err(Refusal::new(Code::SERVER_UNAVAILABLE, "the before-send hook has failed")),
        }
    }
}
