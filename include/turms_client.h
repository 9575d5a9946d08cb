// libturms_client: a client for Turms servers.
//
// Make a client with turms_client_new, and log in. From then on it reconnects, resends and catches up by itself.
//
// - A call to the server returns at once. If it returns TURMS_OK, exactly one TURMS_EVENT_COMPLETION follows, with the
//   turms_call that it wrote to `call_out`, which may be NULL. Otherwise none follows.
// - Get events with turms_client_next_event, turms_client_wait or turms_client_on_event.
// - Strings are UTF-8 and end with a NUL. Arrays have the stated length. The library keeps no pointer past a call,
//   but for a callback's context.
// - A pointer may be NULL only where its function says so. Elsewhere NULL gives TURMS_ERROR_NULL.
// - After a failure every output is NULL or 0, and turms_last_error_message explains.
// - All clients share one thread, which runs the callbacks, and another for files. They last as long as the process: do
//   not unload the library, nor use it in the child of a fork. A callback holds up every client, and must not throw or
//   jump out.

#ifndef TURMS_CLIENT_H
#define TURMS_CLIENT_H

// Generated from client-ffi/src/ffi by `UPDATE_GENERATED=1 cargo test -p turms-client --test generated`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Who can mend a failure.
typedef enum {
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

// One user's session, over as many connections as it takes.
typedef struct turms_client turms_client;

// Timeouts and limits for new clients.
typedef struct turms_config turms_config;

// What a `turms_event` points into.
typedef struct turms_event_storage turms_event_storage;

// `TURMS_OK`, another result below, or, from 1100 up, the code with which the server refused a request: 2011 for a
// wrong password, for instance. From 300 to 599 it is the HTTP status with which the file store refused a transfer.
typedef int32_t turms_result;

// One of `TURMS_DEVICE_*`. A user has at most one session of each.
typedef int32_t turms_device;

// Names a call among its client's. Never 0.
typedef int64_t turms_call;

// Bytes that belong to someone else. `data` may be NULL if `length` is 0.
typedef struct {
  const uint8_t *data;
  size_t length;
} turms_bytes;

// One of `TURMS_STATE_*`.
typedef int32_t turms_state;

// One of `TURMS_HINT_*`.
typedef int32_t turms_hint;

// One of `TURMS_OPTION_*`.
typedef int32_t turms_option;

// One of `TURMS_EVENT_*`. Skip an event of another kind: later versions may add some.
typedef int32_t turms_event_kind;

// `turms_event_protobuf` has its other fields, such as reactions.
typedef struct {
  // 0 if the server does not store messages.
  int64_t id;
  // 0 if the server made the message in nobody's name.
  int64_t sender_id;
  // A group's id if `is_group`, else the recipient's.
  int64_t target_id;
  // Unix milliseconds.
  int64_t delivery_date;
  // Of the last edit, or 0.
  int64_t modification_date;
  // Not 0 if it is recalled or deleted, and then it has no content.
  int64_t recall_date;
  bool is_group;
  bool is_system;
  // It has been edited, recalled or reacted to. Add it, or replace the one with its id.
  bool is_changed;
  // UTF-8 with a NUL after it, or NULL if the message has no text.
  const char *text;
  // In bytes, without the final NUL. The text itself may contain NULs.
  size_t text_length;
  // Binary attachments, `record_count` of them.
  const turms_bytes *records;
  size_t record_count;
} turms_message;

typedef struct {
  // The group's id if `is_group`, else the other user's.
  int64_t target_id;
  bool is_group;
  // 1000 means 1,000 or more.
  int32_t unread_count;
  // Unix milliseconds, or 0.
  int64_t read_date;
  turms_message last_message;
} turms_conversation;

// Only the library makes these, and later versions may add fields at the end. What a kind does not use is 0 or NULL.
typedef struct {
  turms_event_kind kind;
  turms_result result;
  turms_call call;
  // Of what the call has created, such as a message or an upload.
  int64_t id;
  // The server's code for a call that has succeeded: 1000, 1001 for no content, or 1002 for up to date.
  int32_t code;
  turms_state state;
  // With `TURMS_ERROR_SESSION_CLOSED`: 501 when another device has taken over, for instance.
  int32_t close_status;
  turms_fault fault;
  // Explains `result`, in English. Never NULL.
  const char *reason;
  const turms_message *messages;
  size_t message_count;
  const turms_conversation *conversations;
  size_t conversation_count;
  // For the next page, if `has_more`.
  turms_bytes cursor;
  bool has_more;
  // The library's own.
  turms_event_storage *storage;
} turms_event;

// One of `TURMS_RESOURCE_*`.
typedef int32_t turms_resource;

// One of `TURMS_TAKE_*`.
typedef int32_t turms_take;

// `event` is the library's, and is valid until the callback returns.
typedef void (*turms_event_callback)(void *context, const turms_event *event);

typedef void (*turms_ready_callback)(void *context);

#define TURMS_DEVICE_DESKTOP 0

#define TURMS_DEVICE_BROWSER 1

#define TURMS_DEVICE_IOS 2

#define TURMS_DEVICE_ANDROID 3

#define TURMS_DEVICE_OTHERS 4

#define TURMS_DEVICE_UNKNOWN 5

// Nothing happens until a login. The client also comes here when another device takes its place.
#define TURMS_STATE_LOGGED_OUT 0

#define TURMS_STATE_CONNECTING 1

// Logged in, and fetching what was missed.
#define TURMS_STATE_CATCHING_UP 2

#define TURMS_STATE_ONLINE 3

// It will connect again by itself. Calls are queued.
#define TURMS_STATE_OFFLINE 4

#define TURMS_STATE_CLOSED 5

// The network is back, or is another. The client connects at once, or tests the connection that it has.
#define TURMS_HINT_NETWORK_CHANGED 0

// The client reconnects less eagerly.
#define TURMS_HINT_BACKGROUND 1

// Ends that, and acts like `TURMS_HINT_NETWORK_CHANGED`.
#define TURMS_HINT_FOREGROUND 2

// For connecting and logging in. 30,000.
#define TURMS_OPTION_CONNECT_TIMEOUT_MS 1

// For a request, from the call on. A send has none: it waits in the outbox. A transfer fails when it has stood still
// for this long. 60,000.
#define TURMS_OPTION_REQUEST_TIMEOUT_MS 2

// A heartbeat goes out after this long without a request. Keep it under the server's idle limit. 120,000.
#define TURMS_OPTION_HEARTBEAT_INTERVAL_MS 3

// A larger frame from the server ends the connection. 8 MiB.
#define TURMS_OPTION_MAX_FRAME_BYTES 4

// A larger request is refused here, since a server would end the session over it. 16 KiB, as servers default to.
#define TURMS_OPTION_MAX_REQUEST_BYTES 5

// With this much in events that the app has not taken, further messages wait on the server. 1 MiB.
#define TURMS_OPTION_MAX_EVENT_BYTES 6

// With this much in unfinished calls, or in completions not taken, a call gives `TURMS_ERROR_BUSY`. 16 MiB.
#define TURMS_OPTION_MAX_QUEUED_BYTES 7

// A connection that owes an answer and is silent for this long is replaced. 15,000.
#define TURMS_OPTION_SILENCE_TIMEOUT_MS 8

// The wait before a reconnect starts here and doubles. Jitter takes up to half off. 250.
#define TURMS_OPTION_MIN_BACKOFF_MS 9

// Where that wait stops growing. In the background it is ten times this. 30,000.
#define TURMS_OPTION_MAX_BACKOFF_MS 10

// `call` has finished with `result`.
#define TURMS_EVENT_COMPLETION 1

// `messages` holds one from another user, another of this user's devices, or the server. Each comes once and in its
// sender's order, and again only with `is_changed`.
#define TURMS_EVENT_MESSAGE 2

// Any other relayed request, such as typing or a friend request: see `turms_event_protobuf`. These are not caught up on.
#define TURMS_EVENT_NOTIFICATION 3

// The client is now in `state`. If a connection or the session has ended, `result` says why.
#define TURMS_EVENT_STATE 4

// The server cannot say what was missed. Load the conversations and their histories afresh.
#define TURMS_EVENT_RESET 5

// `messages` holds a send from a saved outbox, which has finished with `result`.
#define TURMS_EVENT_RESENT 6

#define TURMS_RESOURCE_USER_PICTURE 0

#define TURMS_RESOURCE_GROUP_PICTURE 1

#define TURMS_RESOURCE_ATTACHMENT 2

// Completions come first.
#define TURMS_TAKE_ANY 0

#define TURMS_TAKE_COMPLETIONS 1

#define TURMS_TAKE_OTHERS 2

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

// The call needs a login first, or a logout has ended it.
#define TURMS_ERROR_NOT_LOGGED_IN 13

// The request is over `TURMS_OPTION_MAX_REQUEST_BYTES`, and was not sent.
#define TURMS_ERROR_REQUEST_TOO_LARGE 14

// Too many requests are under way, and this one was not sent.
#define TURMS_ERROR_BUSY 15

// Time ran out while the answer was stuck behind untaken events. The server may have carried the request out.
#define TURMS_ERROR_EVENTS_NOT_TAKEN 16

// The app closed the client, or has taken its last event.
#define TURMS_ERROR_CLOSED 17

// The client is logged in already, or is logging in.
#define TURMS_ERROR_ALREADY_LOGGED_IN 18

// `turms_client_cancel` has ended the call. The server may have carried it out, unless it was a send.
#define TURMS_ERROR_CANCELLED 19

// The host is unknown, refused the connection, or has a certificate that is not trusted.
#define TURMS_ERROR_CONNECT 20

// The connection broke. The server may have carried the request out.
#define TURMS_ERROR_CONNECTION_LOST 21

// The server did not answer in time. It may have carried the request out.
#define TURMS_ERROR_TIMEOUT 22

// The message may or may not have arrived, and cannot safely be sent again: the server lacks sync, or a day has passed.
#define TURMS_ERROR_UNCONFIRMED 23

// The server sent something that is not the protocol, or a frame over `TURMS_OPTION_MAX_FRAME_BYTES`.
#define TURMS_ERROR_PROTOCOL 30

// The server ended the session. The event has the close status.
#define TURMS_ERROR_SESSION_CLOSED 31

// A callback has made a call that would wait for its own thread. Nothing was done.
#define TURMS_ERROR_IN_CALLBACK 40

// The file to upload cannot be read, or the download cannot be written.
#define TURMS_ERROR_FILE 50

// A bug in this library. Free the client.
#define TURMS_ERROR_PANIC 99

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes one attempt to connect and log in. After a success the client stays connected by itself. Other calls may
// follow at once. `password` may be NULL.
//
// Ownership: borrows its arguments.
// Threads: any.
turms_result turms_client_login(const turms_client *client,
                                int64_t user_id,
                                const char *password,
                                turms_device device,
                                turms_call *call_out);

// Ends the session and revokes its token, if the server can be reached. Unfinished calls fail.
//
// Ownership: borrows `client`.
// Threads: any.
turms_result turms_client_logout(const turms_client *client, turms_call *call_out);

// Puts a message for the group or the user `target_id` into the outbox. It arrives once, in the order of the calls.
// The completion has its `id`. `text` may be NULL, and so may `records` if `record_count` is 0.
//
// Ownership: borrows its arguments.
// Threads: any.
turms_result turms_client_send_message(const turms_client *client,
                                       bool is_group,
                                       int64_t target_id,
                                       const char *text,
                                       const turms_bytes *records,
                                       size_t record_count,
                                       turms_call *call_out);

// Asks for a page of one conversation, newest first. The completion has `messages`, `cursor` and `has_more`. `cursor`
// is NULL for the first page. A `max_count` of 0 means 100. It needs a server with sync.
//
// Ownership: borrows its arguments.
// Threads: any.
turms_result turms_client_query_history(const turms_client *client,
                                        bool is_group,
                                        int64_t target_id,
                                        const turms_bytes *cursor,
                                        int32_t max_count,
                                        turms_call *call_out);

// Asks for a page of the user's conversations, latest first. The completion has `conversations`; all else is as for
// `turms_client_query_history`.
//
// Ownership: borrows its arguments.
// Threads: any.
turms_result turms_client_query_conversations(const turms_client *client,
                                              const turms_bytes *cursor,
                                              int32_t max_count,
                                              turms_call *call_out);

// Marks a conversation as read.
//
// Ownership: borrows `client`.
// Threads: any.
turms_result turms_client_mark_read(const turms_client *client, bool is_group, int64_t target_id, turms_call *call_out);

// Makes any request: `request` is a `TurmsRequest` in protobuf, whose `request_id` is ignored. `turms_event_protobuf`
// has the answer. Logins and sends behave as through their own functions. A query is repeated if the connection
// breaks; any other request then fails, and may have been carried out.
//
// Ownership: borrows its arguments.
// Threads: any.
turms_result turms_client_request(const turms_client *client,
                                  const uint8_t *request,
                                  size_t length,
                                  turms_call *call_out);

// Completes a call with `TURMS_ERROR_CANCELLED`. It does nothing to one that has finished, nor to a send that may
// have left, which takes its course.
//
// Ownership: borrows `client`.
// Threads: any.
turms_result turms_client_cancel(const turms_client *client, turms_call call);

// Makes a client for `url`: `tcp://host:port`, `tls://host:port`, `ws://host:port/path` or `wss://host:port/path`.
// Nothing connects before a login. A NULL `config` means the defaults.
//
// Ownership: borrows `url` and `config`. `*client_out` is the caller's; release it with `turms_client_free`.
// Threads: any.
turms_result turms_client_new(const char *url, const turms_config *config, turms_client **client_out);

// What to keep so that the app's next run misses and repeats nothing: the resume token, the cursor, the outbox and
// the messages not yet taken. Store it together with what the app has made of its events, and as secretly as a
// password. A send is in it until its completion.
//
// Ownership: borrows `client`. `*saved_out` is the caller's; release it with `turms_saved_free`.
// Threads: any.
turms_result turms_client_save(const turms_client *client, turms_bytes *saved_out);

// Releases what `turms_client_save` gave, and empties `*saved`.
//
// Ownership: takes the bytes. `saved` may be NULL.
// Threads: any.
void turms_saved_free(turms_bytes *saved);

// Carries on from a saved state in place of a login, also without a network. It has no completion: watch the state.
// `password` may be NULL. It is used only if the server gives no resume tokens, or when the token has expired.
//
// Ownership: borrows its arguments.
// Threads: any.
turms_result turms_client_resume(const turms_client *client,
                                 const uint8_t *saved,
                                 size_t saved_length,
                                 const char *password);

// The present state. It is `TURMS_STATE_CLOSED` for NULL.
//
// Ownership: borrows `client`.
// Threads: any.
turms_state turms_client_state(const turms_client *client);

// Tells the client what the app knows of the device.
//
// Ownership: borrows `client`.
// Threads: any.
turms_result turms_client_hint(const turms_client *client, turms_hint hint);

// Hangs up for good, without logging out. Unfinished calls complete with `TURMS_ERROR_CLOSED`, and calls that wait on
// other threads return. Queued events can still be taken.
//
// Ownership: borrows `client`, which still has to be freed.
// Threads: any.
turms_result turms_client_close(const turms_client *client);

// Closes the client and releases it. Its callback gets the last events before this returns, and none after.
//
// Ownership: takes `client`, which may be NULL. From a callback it gives `TURMS_ERROR_IN_CALLBACK` and takes nothing.
// Threads: any but a callback's, once the other threads' calls on `client` have returned. Waits for callbacks.
turms_result turms_client_free(turms_client *client);

// A config with every default. Never NULL.
//
// Ownership: the caller's; release it with `turms_config_free`.
// Threads: any.
turms_config *turms_config_new(void);

// Sets an option to a value above 0; a time may be at most a year. A failure changes nothing.
//
// Ownership: borrows `config`.
// Threads: any, while no other call uses `config`.
turms_result turms_config_set(turms_config *config, turms_option option, uint64_t value);

// Makes TLS trust the certificates in `pem` in place of Mozilla's list. `turms_client_new` checks them.
//
// Ownership: borrows its arguments.
// Threads: any, while no other call uses `config`.
turms_result turms_config_trust(turms_config *config, const char *pem);

// Releases a config. Clients made from it are unaffected.
//
// Ownership: takes `config`, which may be NULL.
// Threads: any, while no other call uses `config`.
void turms_config_free(turms_config *config);

// The whole content in protobuf: a `TurmsNotification.Data` for a completion, a `Message` for a message or a resend,
// and a `TurmsNotification` for a notification. It is empty for any other event.
//
// Ownership: `*bytes_out` is the event's, and valid as long as that is.
// Threads: any.
turms_result turms_event_protobuf(const turms_event *event, turms_bytes *bytes_out);

// Releases an event, with all that it points to.
//
// Ownership: takes `event`, which may be NULL. An event that a callback gets is not the app's to free.
// Threads: any, while nothing else uses `event`.
void turms_event_free(turms_event *event);

// Stores the file at `path` as the user's own picture, as the picture of the group `target_id`, or as an attachment.
// That is shared with the group or the user `target_id`, as `is_group` says, or with nobody if it is 0. The completion
// has the `id`. `name` and `media_type` may be NULL, though Turms needs them for an attachment.
//
// Ownership: borrows its arguments. The file must stay unchanged until the completion.
// Threads: any.
turms_result turms_client_upload(const turms_client *client,
                                 turms_resource resource,
                                 bool is_group,
                                 int64_t target_id,
                                 const char *path,
                                 const char *name,
                                 const char *media_type,
                                 turms_call *call_out);

// Fetches the picture of the user or the group `id`, or the attachment `id`. The file at `path` is made or replaced
// only once all of it has come.
//
// Ownership: borrows its arguments.
// Threads: any.
turms_result turms_client_download(const turms_client *client,
                                   turms_resource resource,
                                   int64_t id,
                                   const char *path,
                                   turms_call *call_out);

// Takes the next event. Gives `TURMS_NO_EVENT` if none comes within `timeout_ms`, and `TURMS_ERROR_CLOSED` once a
// closed client has no more.
//
// Ownership: `*event_out` is the caller's, and may outlive the client; release it with `turms_event_free`.
// Threads: any, and each event goes to one caller. In a callback `timeout_ms` must be 0, which does not wait.
turms_result turms_client_next_event(const turms_client *client,
                                     turms_take take,
                                     uint32_t timeout_ms,
                                     turms_event **event_out);

// Takes one call's completion, and returns its result. Gives `TURMS_NO_EVENT` if the call is still under way after
// `timeout_ms`, and `TURMS_ERROR_INVALID_ARGUMENT` if its completion has been taken. `event_out` may be NULL, and is
// set only after a success.
//
// Ownership and threads: as for `turms_client_next_event`. Only one thread may wait for a call.
turms_result turms_client_wait(const turms_client *client,
                               turms_call call,
                               uint32_t timeout_ms,
                               turms_event **event_out);

// Has `callback` get every event. It may make any call that does not wait, and so may not free a client. It can get
// a completion before the call has returned on another thread. A client takes one callback, once.
//
// Ownership: `context`, which may be NULL, must stay valid until `turms_client_free` has returned.
// Threads: any. The callback runs on the library's.
turms_result turms_client_on_event(const turms_client *client, turms_event_callback callback, void *context);

// For an app with a loop of its own: has `callback` say that there are new events, or a new state. It should wake
// that loop, which then calls `turms_client_next_event` without a timeout until there are none.
//
// Ownership and threads: as for `turms_client_on_event`, which it excludes.
turms_result turms_client_on_ready(const turms_client *client, turms_ready_callback callback, void *context);

// Explains, in English, the calling thread's last result other than `TURMS_OK`. Never NULL.
//
// Ownership: the library's; valid until this thread's next such result, or its end.
// Threads: each has its own.
const char *turms_last_error_message(void);

// Whose fault the calling thread's last result other than `TURMS_OK` was.
//
// Threads: each has its own.
turms_fault turms_last_error_fault(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TURMS_CLIENT_H */
