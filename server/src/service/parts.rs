//! What the settings add to the server. All of it is checked before the store is opened.

use std::sync::Arc;

use anyhow::{Context, Result};
use arc_swap::ArcSwapOption;

use crate::config::Settings;
use crate::events::{Sinks, Webhook};
use crate::identity::Provider;
use crate::livekit::LiveKit;
use crate::outbound::Outbound;
use crate::words::Dictionary;

pub struct Parts {
    pub identity: Option<Provider>,
    pub livekit: Option<LiveKit>,
    pub sinks: Sinks,
    pub before_send: Option<Webhook>,
    pub words: ArcSwapOption<Dictionary>,
}

impl Parts {
    pub fn new(settings: &Settings, outbound: &Outbound) -> Result<Self> {
        let livekit = settings.livekit.is_used().then(|| LiveKit::new(&settings.livekit, outbound));
        let hook = &settings.hooks.before_send;
        Ok(Self {
            sinks: Sinks::new(settings, outbound)?,
            before_send: hook
                .url
                .as_ref()
                .map(|_| Webhook::new(hook, outbound))
                .transpose()
                .context("turms.hooks.before-send")?,
            identity: Provider::new(&settings.gateway.session.identity, outbound)?,
            livekit: livekit.transpose().context("turms-plugin.livekit")?,
            words: Dictionary::load(&settings.antispam).context("turms.plugin.antispam")?.map(Arc::new).into(),
        })
    }
}
