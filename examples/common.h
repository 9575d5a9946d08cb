// What the examples share. Each takes the URL of a server that has the users 1 to 3, with the password "secret".

#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

// IWYU pragma: begin_exports
#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "turms_client.h"
// IWYU pragma: end_exports

static constexpr int WAIT_MS = 20000;

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define CHECK(call) EXPECT((call) == TURMS_OK)

static inline void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        (void)fprintf(stderr, "line %d: not true: %s (last error: %s)\n", line, condition, turms_last_error_message());
        exit(EXIT_FAILURE);
    }
}

static inline turms_client *log_in(const char *url, int64_t user, turms_device device) {
    turms_client *client = nullptr;
    turms_call call = 0;
    CHECK(turms_client_new(url, nullptr, &client));
    CHECK(turms_client_login(client, user, "secret", device, &call));
    CHECK(turms_client_wait(client, call, WAIT_MS, nullptr));
    return client;
}

// The caller frees the completion.
static inline turms_event *finish(const turms_client *client, turms_call call) {
    turms_event *completion = nullptr;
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
    CHECK(turms_client_send_message(client, is_group, target, text, nullptr, 0, &call));
    return finish_with_id(client, call);
}

// Appends a field of TurmsRequest or of one of its kinds, whose value is a number or a length.
static inline size_t put(uint8_t *out, size_t at, uint32_t field, bool is_length, uint64_t value) {
    const uint64_t varints[] = {(uint64_t)field << 3U | (is_length ? 2U : 0U), value};
    for (size_t index = 0; index < 2; index++) {
        uint64_t rest = varints[index];
        for (; rest >= 0x80; rest >>= 7U) {
            out[at++] = (uint8_t)(rest | 0x80U);
        }
        out[at++] = (uint8_t)rest;
    }
    return at;
}

// For a request whose fields 1 and 2 are numbers. 0 leaves one out.
static inline int64_t ask(const turms_client *client, uint32_t kind, int64_t first, int64_t second) {
    uint8_t request[64];
    const size_t head = put(request, 0, kind, true, 0);
    size_t length = first ? put(request, head, 1, false, (uint64_t)first) : head;
    length = second ? put(request, length, 2, false, (uint64_t)second) : length;
    request[head - 1] = (uint8_t)(length - head);
    turms_call call = 0;
    CHECK(turms_client_request(client, request, length, &call));
    return finish_with_id(client, call);
}

// Skips the other kinds. The caller frees the event.
static inline turms_event *next_of_kind(const turms_client *client, turms_event_kind kind) {
    for (;;) {
        turms_event *event = nullptr;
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
