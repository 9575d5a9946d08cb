//! What the settings add to the server. All of it is checked before the store is opened.

use std::sync::Arc;

use anyhow::{Context, Result};
use arc_swap::ArcSwapOption;

use crate::config::Settings;
use crate::identity::Provider;
use crate::livekit::LiveKit;
use crate::outbound::Outbound;
use crate::words::Dictionary;

pub struct Parts {
    pub identity: Option<Provider>,
    pub livekit: Option<LiveKit>,
    pub words: ArcSwapOption<Dictionary>,
}

impl Parts {
    pub fn new(settings: &Settings, outbound: &Outbound) -> Result<Self> {
        let livekit = settings.livekit.is_used().then(|| LiveKit::new(&settings.livekit, outbound));
        Ok(Self {
            identity: Provider::new(&settings.gateway.session.identity, outbound)?,
            livekit: livekit.transpose().context("turms-plugin.livekit")?,
            words: Dictionary::load(&settings.antispam).context("turms.plugin.antispam")?.map(Arc::new).into(),
        })
    }
}
