// Every wrong call gives a result. Usage: misuse URL RUBBISH_URL

#include <unistd.h>

#include "../../../examples/common.h"

static void null_objects() {
    turms_event *event = nullptr;
    turms_bytes bytes;
    EXPECT(turms_last_error_fault() == TURMS_FAULT_NONE && *turms_last_error_message() == '\0');
    const turms_result results[] = {
        turms_config_set(nullptr, TURMS_OPTION_MAX_FRAME_BYTES, 1),
        turms_config_trust(nullptr, nullptr),
        turms_event_protobuf(nullptr, &bytes),
        turms_client_login(nullptr, 1, "secret", TURMS_DEVICE_IOS, nullptr),
        turms_client_logout(nullptr, nullptr),
        turms_client_send_message(nullptr, false, 1, "hi", nullptr, 0, nullptr),
        turms_client_query_history(nullptr, false, 1, nullptr, 0, nullptr),
        turms_client_query_conversations(nullptr, nullptr, 0, nullptr),
        turms_client_mark_read(nullptr, false, 1, nullptr),
        turms_client_request(nullptr, nullptr, 0, nullptr),
        turms_client_upload(nullptr, TURMS_RESOURCE_ATTACHMENT, false, 0, "file", nullptr, nullptr, nullptr),
        turms_client_download(nullptr, TURMS_RESOURCE_ATTACHMENT, 1, "file", nullptr),
        turms_client_cancel(nullptr, 1),
        turms_client_save(nullptr, &bytes),
        turms_client_resume(nullptr, nullptr, 0, nullptr),
        turms_client_hint(nullptr, TURMS_HINT_BACKGROUND),
        turms_client_next_event(nullptr, TURMS_TAKE_ANY, 0, &event),
        turms_client_wait(nullptr, 1, 0, nullptr),
        turms_client_on_event(nullptr, nullptr, nullptr),
        turms_client_on_ready(nullptr, nullptr, nullptr),
        turms_client_close(nullptr),
    };
    for (size_t index = 0; index < sizeof results / sizeof *results; index++) {
        EXPECT(results[index] == TURMS_ERROR_NULL);
    }
    EXPECT(turms_last_error_fault() == TURMS_FAULT_CALLER && turms_client_state(nullptr) == TURMS_STATE_CLOSED);
    CHECK(turms_client_free(nullptr));
    turms_config_free(nullptr);
    turms_event_free(nullptr);
    turms_saved_free(nullptr);
}

static turms_result try_login(const turms_client *client, const char *password) {
    turms_call call = 0;
    const turms_result result = turms_client_login(client, 1, password, TURMS_DEVICE_IOS, &call);
    return result ? result : turms_client_wait(client, call, WAIT_MS, nullptr);
}

static turms_client *bad_starts(const char *url) {
    turms_config *config = turms_config_new();
    EXPECT(turms_config_set(config, 0, 1) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_config_set(config, TURMS_OPTION_HEARTBEAT_INTERVAL_MS, 0) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_config_set(config, TURMS_OPTION_REQUEST_TIMEOUT_MS, UINT64_MAX) == TURMS_ERROR_INVALID_ARGUMENT);
    CHECK(turms_config_set(config, TURMS_OPTION_MAX_REQUEST_BYTES, 64));
    CHECK(turms_config_trust(config, "no certificate"));

    turms_client *client = (turms_client *)config;
    EXPECT(turms_client_new(nullptr, config, &client) == TURMS_ERROR_NULL && client == nullptr);
    EXPECT(turms_client_new("\xff", config, &client) == TURMS_ERROR_NOT_UTF8);
    EXPECT(turms_client_new("127.0.0.1", config, &client) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_new("tls://127.0.0.1", config, &client) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_new(url, config, nullptr) == TURMS_ERROR_NULL);
    CHECK(turms_client_new(url, config, &client));
    turms_config_free(config);

    turms_bytes saved;
    EXPECT(turms_client_send_message(client, false, 1, "hi", nullptr, 0, nullptr) == TURMS_ERROR_NOT_LOGGED_IN);
    EXPECT(turms_client_logout(client, nullptr) == TURMS_ERROR_NOT_LOGGED_IN);
    EXPECT(turms_client_save(client, &saved) == TURMS_ERROR_NOT_LOGGED_IN && saved.data == nullptr);
    EXPECT(turms_client_resume(client, (const uint8_t *)"turms\1", 6, nullptr) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_login(client, 1, "secret", -1, nullptr) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(try_login(client, "\xc3") == TURMS_ERROR_NOT_UTF8);
    EXPECT(try_login(client, nullptr) == 2011);
    CHECK(try_login(client, "secret"));
    EXPECT(try_login(client, "secret") == TURMS_ERROR_ALREADY_LOGGED_IN);
    return client;
}

static void bad_calls(const turms_client *client) {
    const uint8_t data[64] = {0};
    const turms_bytes no_data = {nullptr, 1};
    const turms_bytes endless = {data, SIZE_MAX};
    const turms_bytes large = {data, sizeof data};
    turms_call call = -1;
    turms_event *event = nullptr;
    EXPECT(turms_client_send_message(client, false, 1, "\xff", nullptr, 0, &call) == TURMS_ERROR_NOT_UTF8 && call == 0);
    EXPECT(turms_client_send_message(client, false, 1, nullptr, nullptr, 1, nullptr) == TURMS_ERROR_NULL);
    EXPECT(turms_client_send_message(client, false, 1, nullptr, &no_data, 1, nullptr) == TURMS_ERROR_NULL);
    EXPECT(turms_client_send_message(client, false, 1, nullptr, &endless, 1, nullptr) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_send_message(client, false, 1, nullptr, &large, SIZE_MAX, nullptr) ==
           TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_send_message(client, false, 1, nullptr, &large, 1, nullptr) == TURMS_ERROR_REQUEST_TOO_LARGE);
    EXPECT(turms_client_request(client, data, sizeof data, nullptr) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_hint(client, 9) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_next_event(client, 9, 0, &event) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_next_event(client, TURMS_TAKE_COMPLETIONS, 1, &event) == TURMS_NO_EVENT);
    EXPECT(turms_client_on_event(client, nullptr, nullptr) == TURMS_ERROR_NULL);
    CHECK(turms_client_send_message(client, false, 1, nullptr, nullptr, 0, &call));
    EXPECT(turms_client_wait(client, call, WAIT_MS, nullptr) == 1102);
    EXPECT(turms_client_wait(client, call, WAIT_MS, nullptr) == TURMS_ERROR_INVALID_ARGUMENT);
    CHECK(turms_client_cancel(client, call));
}

static void bad_transfers(const turms_client *client) {
    const turms_resource kind = TURMS_RESOURCE_ATTACHMENT;
    turms_call call = 0;
    turms_event *event = nullptr;
    EXPECT(turms_client_upload(client, kind, false, 0, nullptr, nullptr, nullptr, nullptr) == TURMS_ERROR_NULL);
    EXPECT(turms_client_upload(client, 9, false, 0, "file", nullptr, nullptr, nullptr) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_upload(client, kind, true, INT64_MIN, "f", nullptr, nullptr, nullptr) ==
           TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_upload(client, kind, false, 0, "file", "\xff", nullptr, nullptr) == TURMS_ERROR_NOT_UTF8);
    EXPECT(turms_client_download(client, kind, 1, nullptr, nullptr) == TURMS_ERROR_NULL);
    EXPECT(turms_client_download(client, -1, 1, "file", nullptr) == TURMS_ERROR_INVALID_ARGUMENT);
    CHECK(turms_client_upload(client, kind, false, 0, "", nullptr, nullptr, &call));
    EXPECT(turms_client_wait(client, call, WAIT_MS, nullptr) == TURMS_ERROR_FILE);
    // The request for the URL has no completion of its own.
    CHECK(turms_client_download(client, TURMS_RESOURCE_USER_PICTURE, 1, "file", &call));
    CHECK(turms_client_next_event(client, TURMS_TAKE_COMPLETIONS, WAIT_MS, &event));
    EXPECT(event->call == call && event->result == 404);
    turms_event_free(event);
}

static constexpr int SENDS = 500;

typedef struct {
    turms_client *client;
    int pipe_ends[2];
    int started;
    int completed;
    turms_state state;
} tally;

// Each completion starts two more sends, so that some are under way when the client is freed.
static void on_event(void *context, const turms_event *event) {
    tally *self = context;
    turms_event *other = nullptr;
    EXPECT(turms_client_free(self->client) == TURMS_ERROR_IN_CALLBACK);
    EXPECT(turms_client_wait(self->client, 1, WAIT_MS, nullptr) == TURMS_ERROR_IN_CALLBACK);
    EXPECT(turms_client_next_event(self->client, TURMS_TAKE_ANY, WAIT_MS, &other) == TURMS_ERROR_IN_CALLBACK);
    self->state = event->kind == TURMS_EVENT_STATE ? event->state : self->state;
    if (event->kind == TURMS_EVENT_COMPLETION) {
        EXPECT(event->result == TURMS_OK || event->result == TURMS_ERROR_CLOSED);
        for (int count = 0; count < 2; count++) {
            self->started += turms_client_send_message(self->client, false, 2, "hi", nullptr, 0, nullptr) == TURMS_OK;
        }
        EXPECT(++self->completed != SENDS || write(self->pipe_ends[1], "", 1) == 1);
    }
}

static void calls_from_a_callback(turms_client *client) {
    tally self = {client, {0, 0}, 1, 0, TURMS_STATE_LOGGED_OUT};
    char signal = 0;
    EXPECT(pipe(self.pipe_ends) == 0);
    CHECK(turms_client_on_event(client, on_event, &self));
    EXPECT(turms_client_on_event(client, on_event, &self) == TURMS_ERROR_INVALID_ARGUMENT);
    CHECK(turms_client_send_message(client, false, 2, "hi", nullptr, 0, nullptr));
    EXPECT(read(self.pipe_ends[0], &signal, 1) == 1);
    CHECK(turms_client_free(client));
    EXPECT(self.completed == self.started && self.state == TURMS_STATE_CLOSED);
}

static void rubbish_and_close(const char *url) {
    turms_client *client = nullptr;
    CHECK(turms_client_new(url, nullptr, &client));
    EXPECT(try_login(client, "secret") == TURMS_ERROR_PROTOCOL && turms_last_error_fault() == TURMS_FAULT_SERVER);
    CHECK(turms_client_close(client));
    CHECK(turms_client_close(client));
    EXPECT(try_login(client, "secret") == TURMS_ERROR_CLOSED);
    turms_event *last = nullptr;
    turms_event *event = nullptr;
    while (turms_client_next_event(client, TURMS_TAKE_ANY, WAIT_MS, &event) != TURMS_ERROR_CLOSED) {
        turms_event_free(last);
        last = event;
    }
    CHECK(turms_client_free(client));
    EXPECT(last && last->state == TURMS_STATE_CLOSED && strstr(last->reason, "closed"));
    turms_event_free(last);
}

int main(int argc, char **argv) {
    EXPECT(argc == 3);
    alarm(60);
    null_objects();
    turms_client *client = bad_starts(argv[1]);
    bad_calls(client);
    bad_transfers(client);
    calls_from_a_callback(client);
    rubbish_and_close(argv[2]);
    (void)puts("done");
    return EXIT_SUCCESS;
}
