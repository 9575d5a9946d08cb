//! `turms-server --demo`: a throwaway store on loopback, with a few users chatting.

use std::net::Ipv4Addr;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{say, serve};
use crate::config::{Loaded, Secret, Settings};
use crate::load::chat_for_demo;
use crate::model::{Group, Member, MemberRole, User, now};
use crate::service::{Service, Tx};

const NAMES: [&str; 8] = ["You", "Your friend", "Bot 3", "Bot 4", "Bot 5", "Bot 6", "Bot 7", "Bot 8"];
const FIRST_BOT: i64 = 3;
const PASSWORD: &str = "demo";

pub(super) fn run(Loaded { mut settings, ignored }: Loaded) -> Result<()> {
    let (folder, root_password) = (TempDir::with_prefix("turms-demo-")?, format!("{:016x}", getrandom::u64()?));
    let Settings { gateway, admin_api, livekit, collector, .. } = &mut settings;
    let is_plain = !gateway.tcp.ssl.enabled && !admin_api.ssl.enabled;
    ensure!(is_plain && gateway.session.checks_passwords(), "the demo needs logins by password, and no TLS");
    let hosts = [
        &mut gateway.tcp.host,
        &mut gateway.websocket.host,
        &mut gateway.udp.host,
        &mut admin_api.host,
        &mut livekit.host,
        &mut collector.host,
    ];
    hosts.into_iter().for_each(|host| *host = Ipv4Addr::LOCALHOST.into());
    (settings.mongo_uri, settings.redis_uri) = Default::default();
    (settings.data_dir, settings.password.initial_root_password) =
        (folder.path().into(), Secret(root_password.clone()));
    serve(Loaded { settings, ignored }, async |server| {
        let (tcp, admin) =
            server.addresses.tcp.zip(server.addresses.admin).context("the demo needs TCP and the admin API")?;
        let (group, last) = (populate(&server.service).await?, NAMES.len() as i64);
        say(format_args!("\nUsers 1 to {last} have the password {PASSWORD}, and are in group {group}."));
        say(format_args!(
            "From {FIRST_BOT} on they are bots, and answer you. Ctrl-C ends the demo and deletes its data."
        ));
        say(format_args!("\nOpen http://{admin}/status/#password={root_password}"));
        chat_for_demo(tcp, FIRST_BOT..last + 1, PASSWORD, group).await
    })
}

/// Returns the group's id.
async fn populate(service: &Service) -> Result<i64> {
    let (password, date) = (Some(service.hash_user_password(PASSWORD).await?), now());
    let fill = async |tx: &mut Tx<'_>| {
        let (group_id, name) = (tx.new_id::<Group>().await?, Some("Lobby".into()));
        for (id, name) in (1..).zip(NAMES) {
            let user = User { id, name: name.into(), password: password.clone(), is_active: true, ..User::default() };
            tx.save(&User { registration_date: date, last_updated_date: date, ..user }).await?;
        }
        let group = Group { id: group_id, creator_id: 1, owner_id: 1, name, is_active: true, ..Group::default() };
        tx.save(&Group { creation_date: date, last_updated_date: date, ..group }).await?;
        for user_id in 2..=NAMES.len() as i64 {
            tx.save(&Member { group_id, user_id, role: MemberRole::Member, join_date: date, ..Member::default() })
                .await?;
        }
        Ok(group_id)
    };
    Ok(service.transact(fill).await?)
}
