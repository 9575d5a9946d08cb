// Two users log in, chat both ways, check what arrives, and log out.
//
// Usage: chat HOST PORT
// The server needs users 1 and 2, both with the password "secret".

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "turms_client.h"

enum { WAIT_MS = 10000, CLOSED_BY_LOGOUT = 500 };

typedef struct {
    int64_t id;
    turms_client *client;
} user;

static void expect(bool holds, const char *otherwise) {
    if (!holds) {
        (void)fprintf(stderr, "chat: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(turms_result result, const char *action) {
    if (result != TURMS_OK) {
        (void)fprintf(stderr, "chat: cannot %s: %s (%" PRId32 ")\n", action, turms_last_error_message(), result);
        exit(EXIT_FAILURE);
    }
}

static user log_in(const char *host, uint16_t port, int64_t id) {
    user self = {id, NULL};
    check(turms_client_new(host, port, NULL, &self.client), "connect");
    check(turms_client_login(self.client, id, "secret", TURMS_DEVICE_DESKTOP), "log in");
    return self;
}

// Sends a text with at most one record, and checks that just that arrives.
static void say(user from, user to, const char *text, const turms_bytes *record) {
    const size_t record_count = record ? 1 : 0;
    int64_t id = 0;
    check(turms_client_send_message(from.client, false, to.id, text, record, record_count, &id), "send");
    expect(id != 0, "the server gave the message no id");

    turms_event *event = NULL;
    check(turms_client_next_event(to.client, WAIT_MS, &event), "receive");
    const turms_message *message = turms_event_message(event);
    expect(message != NULL, "the connection ended before the message came");
    expect(message->id == id, "the message came with another id");
    expect(message->sender_id == from.id, "the message came from another sender");
    expect(!message->is_group && message->target_id == to.id, "the message came with another target");
    expect(message->text && message->text_length == strlen(text) && strcmp(message->text, text) == 0,
           "the message came with another text");
    expect(message->record_count == record_count, "the message came with another number of records");
    if (record) {
        const turms_bytes got = message->records[0];
        expect(got.length == record->length && memcmp(got.data, record->data, got.length) == 0,
               "the message came with another record");
    }
    (void)printf("%" PRId64 " -> %" PRId64 ": %s\n", message->sender_id, message->target_id, message->text);
    turms_event_free(event);
}

static void log_out(user self) {
    check(turms_client_logout(self.client), "log out");
    turms_event *event = NULL;
    check(turms_client_next_event(self.client, WAIT_MS, &event), "see the session end");
    const turms_closed *closed = turms_event_closed(event);
    expect(closed != NULL, "a message came that nobody sent");
    expect(closed->close_status == CLOSED_BY_LOGOUT, "the session ended with another close status");
    turms_event_free(event);
    turms_client_free(self.client);
}

int main(int argc, char **argv) {
    expect(argc == 3, "usage: chat HOST PORT");
    char *rest = NULL;
    const long port = strtol(argv[2], &rest, 10);
    expect(*rest == '\0' && port > 0 && port <= UINT16_MAX, "PORT is not a number from 1 to 65535");

    const user alice = log_in(argv[1], (uint16_t)port, 1);
    const user bob = log_in(argv[1], (uint16_t)port, 2);

    const uint8_t picture[] = {0x89, 'P', 'N', 'G', 0x00, 0xff};
    const turms_bytes record = {picture, sizeof picture};
    say(alice, bob, "Hello, Bob", NULL);
    say(bob, alice, "你好, Alice", &record);

    log_out(alice);
    log_out(bob);
    return EXIT_SUCCESS;
}
