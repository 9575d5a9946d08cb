// What the examples share. Each takes the URL of a server that has the users 1 to 3, with the password "secret".

#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "turms_client.h"

enum { WAIT_MS = 20000 };

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define CHECK(call) EXPECT((call) == TURMS_OK)

static inline void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        (void)fprintf(stderr, "line %d: not true: %s (last error: %s)\n", line, condition, turms_last_error_message());
        exit(EXIT_FAILURE);
    }
}

static inline turms_client *log_in(const char *url, int64_t user, turms_device device) {
    turms_client *client = NULL;
    turms_call call = 0;
    CHECK(turms_client_new(url, NULL, &client));
    CHECK(turms_client_login(client, user, "secret", device, &call));
    CHECK(turms_client_wait(client, call, WAIT_MS, NULL));
    return client;
}

// The caller frees the completion.
static inline turms_event *finish(const turms_client *client, turms_call call) {
    turms_event *completion = NULL;
    CHECK(turms_client_wait(client, call, WAIT_MS, &completion));
    return completion;
}

// Returns the id of what the call has created.
static inline int64_t finish_with_id(const turms_client *client, turms_call call) {
    turms_event *completion = finish(client, call);
    const int64_t id = completion->id;
    turms_event_free(completion);
    return id;
}

static inline int64_t say(const turms_client *client, bool is_group, int64_t target, const char *text) {
    turms_call call = 0;
    CHECK(turms_client_send_message(client, is_group, target, text, NULL, 0, &call));
    return finish_with_id(client, call);
}

// Skips the other kinds. The caller frees the event.
static inline turms_event *next_of_kind(const turms_client *client, turms_event_kind kind) {
    for (;;) {
        turms_event *event = NULL;
        CHECK(turms_client_next_event(client, TURMS_TAKE_OTHERS, WAIT_MS, &event));
        if (event->kind == kind) {
            return event;
        }
        turms_event_free(event);
    }
}

// Checks and prints the next message.
static inline void hear(const turms_client *client, int64_t sender, const char *text) {
    turms_event *event = next_of_kind(client, TURMS_EVENT_MESSAGE);
    const turms_message *message = event->messages;
    EXPECT(message->sender_id == sender && message->text && strcmp(message->text, text) == 0);
    (void)printf("%" PRId64 ": %s\n", message->sender_id, message->text);
    turms_event_free(event);
}

#endif
