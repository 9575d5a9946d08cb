// libturms_client: a client for Turms servers.
//
// Start with turms_client_new and turms_client_login; then turms_client_send_message and turms_client_next_event.
//
// - Strings are UTF-8 and end with a NUL. Arrays have the stated length. The library keeps no pointer past a call.
// - A pointer may be NULL only where its function says so. Elsewhere NULL gives TURMS_ERROR_NULL.
// - After a failure every output is NULL or 0, and turms_last_error_message explains.
// - The library never calls into the app. All clients share one thread, which sends the heartbeats and lasts as long
//   as the process: do not unload the library, nor use it in the child of a fork.

#ifndef TURMS_CLIENT_H
#define TURMS_CLIENT_H

// Generated from client-ffi/src/ffi by `UPDATE_GENERATED=1 cargo test -p turms-client --test header`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Who can mend a failure.
typedef enum turms_fault {
  // Nothing has failed.
  TURMS_FAULT_NONE,
  // The app or its user: something has to change before the same call can succeed.
  TURMS_FAULT_CALLER,
  // The way to the server. A later try may succeed.
  TURMS_FAULT_NETWORK,
  // The server. A later try may succeed.
  TURMS_FAULT_SERVER,
  // This library.
  TURMS_FAULT_LIBRARY,
} turms_fault;

// One connection to a server.
typedef struct turms_client turms_client;

// Timeouts and limits for new clients.
typedef struct turms_config turms_config;

// Something that happened without the app asking. Ask for each kind in turn, and skip an event that is of none that
// you know: later versions may add kinds.
typedef struct turms_event turms_event;

// `TURMS_OK`, another result below, or, from 1100 up, the code with which the server refused a request: 2011 for a
// wrong password, for instance.
typedef int32_t turms_result;

// One of `TURMS_DEVICE_*`. A user has at most one session of each.
typedef int32_t turms_device;

// Bytes that belong to someone else. `data` may be NULL if `length` is 0.
typedef struct turms_bytes {
  const uint8_t *data;
  size_t length;
} turms_bytes;

// One of `TURMS_OPTION_*`.
typedef int32_t turms_option;

// A message from another user, from this user's other device, or from the server. Later versions may add fields at
// the end.
typedef struct turms_message {
  // 0 if the server does not store messages.
  int64_t id;
  // 0 if the server made the message in nobody's name.
  int64_t sender_id;
  // A group's id if `is_group`, else the recipient's.
  int64_t target_id;
  // Unix milliseconds.
  int64_t delivery_date;
  bool is_group;
  // Made by the server: a recall notice or an admin's message.
  bool is_system;
  // UTF-8 with a NUL after it, or NULL if the message has no text.
  const char *text;
  // In bytes, without the final NUL. The text itself may contain NULs.
  size_t text_length;
  // Binary attachments, `record_count` of them.
  const struct turms_bytes *records;
  size_t record_count;
} turms_message;

// The end of a connection, and always its last event. Later versions may add fields at the end.
typedef struct turms_closed {
  // Why it ended. Further requests give the same result.
  turms_result cause;
  // The server's close status if `cause` is `TURMS_ERROR_SESSION_CLOSED`, else 0. For instance 500 after a logout,
  // 501 when another device has taken over, and 201 when the server shuts down.
  int32_t close_status;
} turms_closed;

#define TURMS_DEVICE_DESKTOP 0

#define TURMS_DEVICE_BROWSER 1

#define TURMS_DEVICE_IOS 2

#define TURMS_DEVICE_ANDROID 3

#define TURMS_DEVICE_OTHERS 4

#define TURMS_DEVICE_UNKNOWN 5

// For finding the host and connecting to it. 30,000.
#define TURMS_OPTION_CONNECT_TIMEOUT_MS 1

// For the answer to a request or a heartbeat. 60,000.
#define TURMS_OPTION_REQUEST_TIMEOUT_MS 2

// A heartbeat goes out after this long without a request. Keep it under the server's idle limit. 120,000.
#define TURMS_OPTION_HEARTBEAT_INTERVAL_MS 3

// A larger frame from the server ends the connection. 8 MiB.
#define TURMS_OPTION_MAX_FRAME_BYTES 4

// A larger request is refused here, since a server would end the session over it. 16 KiB, as servers default to.
#define TURMS_OPTION_MAX_REQUEST_BYTES 5

// With this much in events that the app has not taken, the client stops reading until it takes some. 1 MiB.
#define TURMS_OPTION_MAX_EVENT_BYTES 6

// Success.
#define TURMS_OK 0

// No event came in time. Not a failure.
#define TURMS_NO_EVENT 1

// A required pointer is NULL.
#define TURMS_ERROR_NULL 10

// A string is not UTF-8.
#define TURMS_ERROR_NOT_UTF8 11

// A number is out of range.
#define TURMS_ERROR_INVALID_ARGUMENT 12

// The call needs a login first.
#define TURMS_ERROR_NOT_LOGGED_IN 13

// The request is over `TURMS_OPTION_MAX_REQUEST_BYTES`, and was not sent.
#define TURMS_ERROR_REQUEST_TOO_LARGE 14

// Too many requests are under way, and this one was not sent.
#define TURMS_ERROR_BUSY 15

// Time ran out while the answer was stuck behind untaken events. The server may have carried the request out.
#define TURMS_ERROR_EVENTS_NOT_TAKEN 16

// The app closed the client, or has taken its last event.
#define TURMS_ERROR_CLOSED 17

// The host is unknown, refused the connection or did not accept it in time.
#define TURMS_ERROR_CONNECT 20

// The connection broke. The server may have carried the request out.
#define TURMS_ERROR_CONNECTION_LOST 21

// The server did not answer in time. It may have carried the request out.
#define TURMS_ERROR_TIMEOUT 22

// The server sent something that is not the protocol, or a frame over `TURMS_OPTION_MAX_FRAME_BYTES`.
#define TURMS_ERROR_PROTOCOL 30

// The server ended the session. The last event has the close status.
#define TURMS_ERROR_SESSION_CLOSED 31

// A bug in this library. Free the client.
#define TURMS_ERROR_PANIC 99

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Connects over TCP to `host`, a name or an IP address. A NULL `config` means the defaults.
//
// Ownership: borrows `host` and `config`. `*client_out` is the caller's; release it with `turms_client_free`.
// Threads: any. Blocks for at most the connect timeout.
turms_result turms_client_new(const char *host,
                              uint16_t port,
                              const struct turms_config *config,
                              struct turms_client **client_out);

// Logs in. `password` may be NULL. After a refusal the connection stays open for another try; a timeout closes it.
//
// Ownership: borrows its arguments.
// Threads: any. Blocks for at most the request timeout.
turms_result turms_client_login(const struct turms_client *client,
                                int64_t user_id,
                                const char *password,
                                turms_device device);

// Sends a message to the group or the user `target_id`, and waits for the server to accept it.
//
// `text` may be NULL, and so may `records` if `record_count` is 0. `*message_id_out`, unless that pointer is NULL,
// gets the message's id, or 0 if the server does not store messages.
//
// Ownership: borrows its arguments.
// Threads: any. Blocks for at most the request timeout.
turms_result turms_client_send_message(const struct turms_client *client,
                                       bool is_group,
                                       int64_t target_id,
                                       const char *text,
                                       const struct turms_bytes *records,
                                       size_t record_count,
                                       int64_t *message_id_out);

// Takes the next event. Gives `TURMS_NO_EVENT` if none comes within `timeout_ms` (0 does not wait), and
// `TURMS_ERROR_CLOSED` once the last has been taken.
//
// Keep calling it: once `TURMS_OPTION_MAX_EVENT_BYTES` are waiting the client stops reading, and a request whose time
// runs out meanwhile gives `TURMS_ERROR_EVENTS_NOT_TAKEN`.
//
// Ownership: `*event_out` is the caller's, and may outlive the client; release it with `turms_event_free`.
// Threads: any; each event goes to one caller. Blocks for at most `timeout_ms`.
turms_result turms_client_next_event(const struct turms_client *client,
                                     uint32_t timeout_ms,
                                     struct turms_event **event_out);

// Ends the session and the connection, and waits for the server to confirm. Unanswered requests fail.
//
// Ownership: borrows `client`, which still has to be freed.
// Threads: any. Blocks for at most the request timeout.
turms_result turms_client_logout(const struct turms_client *client);

// Hangs up at once, which makes calls that are blocked on other threads return. Queued events can still be taken.
//
// Ownership: borrows `client`, which still has to be freed.
// Threads: any. Does not block.
turms_result turms_client_close(const struct turms_client *client);

// Hangs up, and releases the client with its untaken events.
//
// Ownership: takes `client`, which may be NULL.
// Threads: any, once every other call on `client` has returned; `turms_client_close` hastens that. Does not block.
void turms_client_free(struct turms_client *client);

// A config with every default. Never NULL.
//
// Ownership: the caller's; release it with `turms_config_free`.
// Threads: any.
struct turms_config *turms_config_new(void);

// Sets an option to a value above 0; a time may be at most a year. A failure changes nothing.
//
// Ownership: borrows `config`.
// Threads: any, while no other call uses `config`.
turms_result turms_config_set(struct turms_config *config, turms_option option, uint64_t value);

// Releases a config. Clients made from it are unaffected.
//
// Ownership: takes `config`, which may be NULL.
// Threads: any, while no other call uses `config`.
void turms_config_free(struct turms_config *config);

// The message in an event, or NULL if `event` is NULL or of another kind.
//
// Ownership: the event's, with all that it points to; valid until `turms_event_free`.
// Threads: any.
const struct turms_message *turms_event_message(const struct turms_event *event);

// How the connection ended, or NULL if `event` is NULL or of another kind.
//
// Ownership: the event's; valid until `turms_event_free`.
// Threads: any.
const struct turms_closed *turms_event_closed(const struct turms_event *event);

// Releases an event.
//
// Ownership: takes `event`, which may be NULL.
// Threads: any, while nothing else uses `event`.
void turms_event_free(struct turms_event *event);

// Explains, in English, the calling thread's last result other than `TURMS_OK`. Never NULL.
//
// Ownership: the library's; valid until this thread's next such result, or its end.
// Threads: each has its own.
const char *turms_last_error_message(void);

// Whose fault the calling thread's last result other than `TURMS_OK` was.
//
// Threads: each has its own.
enum turms_fault turms_last_error_fault(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TURMS_CLIENT_H */
