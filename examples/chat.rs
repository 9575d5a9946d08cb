//! Two users chat, and check what they get. The server at the URL in the first argument needs users 1 and 2, both with
//! the password "secret".

use turms_client::proto::{DeviceType, Message, RequestKind, UpdateMessageRequest};
use turms_client::{Client, Config, Error, Event, Result, Target};

async fn log_in(url: &str, user: i64) -> Result<Client> {
    let client = Client::new(url, Config::default())?;
    client.login(user, Some("secret"), DeviceType::DESKTOP).await?;
    Ok(client)
}

async fn receive(client: &Client) -> Result<Message> {
    loop {
        if let Event::Message(message) = client.next_event().await.ok_or(Error::Closed)? {
            return Ok(message);
        }
    }
}

pub async fn chat(url: &str) -> Result {
    let (alice, bob) = (log_in(url, 1).await?, log_in(url, 2).await?);
    let id = alice.request(Target::User(2).message("Hello, Bob")).await?.id();
    let hello = receive(&bob).await?;
    assert_eq!((hello.id, hello.sender_id, hello.text.as_deref()), (id, Some(1), Some("Hello, Bob")));

    let recall = UpdateMessageRequest { message_id: id.unwrap_or(0), recall_date: Some(1), ..Default::default() };
    alice.request(RequestKind::UpdateMessage(recall)).await?;
    let recalled = receive(&bob).await?;
    assert!(recalled.id == id && recalled.is_changed && recalled.recall_date.is_some() && recalled.text.is_none());
    alice.logout().await.map(drop)
}

pub fn main() -> Result {
    smol::block_on(chat(&std::env::args().nth(1).ok_or(Error::InvalidArgument("give the server's URL"))?))
}
