//! Messages arrive once each and in order, through a proxy that misbehaves and across restarts of server and app.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use turms_client::{Error, Target};

use super::*;

const MESSAGES_PER_FAULT: usize = 100;

/// One direction of a connection.
struct Pipe {
    to: TcpStream,
    /// From then on what it reads is lost, and so is a hang-up.
    is_stalled: AtomicBool,
}

struct Proxy {
    address: SocketAddr,
    /// The latest connection, until it is disturbed.
    latest: Arc<Mutex<Option<[Arc<Pipe>; 2]>>>,
}

fn pipe(mut from: TcpStream, to: TcpStream) -> Arc<Pipe> {
    to.set_nodelay(true).unwrap();
    let pipe = Arc::new(Pipe { to, is_stalled: AtomicBool::new(false) });
    let shared = pipe.clone();
    thread::spawn(move || {
        // Small, so that faults fall within frames too.
        let mut buffer = [0; 1000];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let _ = shared.is_stalled.load(SeqCst) || (&shared.to).write_all(&buffer[..length]).is_ok();
        }
        let _ = shared.is_stalled.load(SeqCst) || shared.to.shutdown(Shutdown::Write).is_ok();
    });
    pipe
}

impl Proxy {
    fn start(server: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { address: listener.local_addr().unwrap(), latest: Arc::default() };
        let latest = proxy.latest.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(server) else { continue };
                let up = pipe(client.try_clone().unwrap(), server.try_clone().unwrap());
                *latest.lock().unwrap() = Some([up, pipe(server, client)]);
            }
        });
        proxy
    }

    /// Waits for a connection that is still sound.
    fn disturb(&self, random: &mut fastrand::Rng) {
        let pipes = wait(async {
            loop {
                if let Some(pipes) = self.latest.lock().unwrap().take() {
                    return pipes;
                }
                Timer::after(Duration::from_millis(1)).await;
            }
        });
        let (stalls, ways) = (random.bool(), [0..1, 1..2, 0..2][random.usize(..3)].clone());
        // Now and then within the login, and mostly within the messages.
        thread::sleep(Duration::from_micros(random.u64(..8000)));
        for pipe in &pipes[ways] {
            pipe.is_stalled.store(stalls, SeqCst);
            let _ = stalls || pipe.to.shutdown(Shutdown::Write).is_ok();
        }
    }
}

fn config() -> Config {
    let [quick, slow] = [2, 150].map(Duration::from_millis);
    Config {
        connect_timeout: 2 * slow,
        silence_timeout: slow,
        heartbeat_interval: 10 * quick,
        min_backoff: quick,
        max_backoff: 5 * quick,
        max_event_bytes: 64 << 10,
        ..Config::default()
    }
}

fn restart_app(client: Client, url: &str) -> Client {
    let (saved, next) = (client.save().unwrap(), Client::new(url, config()).unwrap());
    drop(client);
    next.resume(&saved, None).unwrap();
    next
}

fn run(faults: usize, seed: u64) {
    let (mut server, mut random) = (start(&[]), fastrand::Rng::with_seed(seed));
    let [for_alice, for_bob] = [server.tcp(), server.websocket()].map(Proxy::start);
    let [alice_url, bob_url] = [format!("tcp://{}", for_alice.address), format!("ws://{}", for_bob.address)];
    let [mut alice, mut bob] = [(&alice_url, 1), (&bob_url, 2)].map(|(url, user)| {
        let patient = log_in(url, user, Config::default());
        restart_app(patient, url)
    });
    let total = faults * MESSAGES_PER_FAULT;
    let receiver = thread::spawn(move || {
        for number in 0..=total {
            assert_eq!(next_message(&bob).text.unwrap(), number.to_string());
            bob = if number % 2477 == 0 { restart_app(bob, &bob_url) } else { bob };
        }
    });
    let mut sends = Vec::new();
    for fault in 0..faults {
        let numbers = fault * MESSAGES_PER_FAULT..(fault + 1) * MESSAGES_PER_FAULT;
        sends.extend(numbers.map(|number| alice.request(Target::User(2).message(number.to_string()))));
        assert!(!receiver.is_finished());
        [&for_alice, &for_bob][random.usize(..2)].disturb(&mut random);
        match fault % 40 {
            19 => server = server.restart(),
            29 => alice = restart_app(alice, &alice_url),
            _ => {}
        }
    }
    // One more, before which any late duplicate would show.
    wait(alice.request(Target::User(2).message(total.to_string()))).unwrap();
    sends.into_iter().for_each(|send| assert!(matches!(wait(send), Ok(_) | Err(Error::Closed))));
    receiver.join().unwrap();
    let (_, stored) = server.call("GET /messages/page?size=1", "");
    assert_eq!(stored["data"]["total"], total + 1);
}

#[test]
fn its_own_login_that_comes_late_does_not_log_it_out() {
    let (server, listener) = (start(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let slow_url = format!("tcp://{}", listener.local_addr().unwrap());
    let saved = log_in(&url(&server), 1, Config::default()).save().unwrap();
    let client = Client::new(&slow_url, Config::default()).unwrap();
    client.resume(&saved, None).unwrap();
    // Two logins are held back, and their connections cut.
    let late_logins = [(); 2].map(|()| {
        let mut login = vec![0; 1000];
        let length = listener.accept().unwrap().0.read(&mut login).unwrap();
        login[..length].to_vec()
    });
    let address = server.tcp();
    thread::spawn(move || {
        for (client, server) in listener.incoming().flatten().map(|it| (it, TcpStream::connect(address).unwrap())) {
            pipe(client.try_clone().unwrap(), server.try_clone().unwrap());
            pipe(server, client);
        }
    });
    let next_cause = || next(&client, |event| if let Event::State(_, cause) = event { cause } else { None });
    let send = || wait(client.request(Target::User(2).message("hi"))).unwrap();
    for login in late_logins {
        send();
        let mut late = TcpStream::connect(address).unwrap();
        late.write_all(&login).unwrap();
        while !matches!(next_cause(), Error::SessionClosed { .. }) {}
    }
    send();
}

#[test]
fn through_sixty_faults() {
    run(60, 1);
}

#[test]
#[ignore = "it takes minutes"]
fn through_a_thousand_faults() {
    run(1000, 2);
}
