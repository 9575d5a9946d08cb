// Every wrong call gives a result. Usage: misuse HOST PORT, with user 1 on that server.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "turms_client.h"

#define EXPECT(condition) expect((condition), #condition)

static void expect(bool holds, const char *condition) {
    if (!holds) {
        (void)fprintf(stderr, "not true: %s (last error: %s)\n", condition, turms_last_error_message());
        exit(EXIT_FAILURE);
    }
}

static void null_objects(void) {
    turms_event *event = NULL;
    EXPECT(turms_last_error_fault() == TURMS_FAULT_NONE && *turms_last_error_message() == '\0');
    EXPECT(turms_config_set(NULL, TURMS_OPTION_MAX_FRAME_BYTES, 1) == TURMS_ERROR_NULL);
    EXPECT(turms_client_login(NULL, 1, "secret", TURMS_DEVICE_IOS) == TURMS_ERROR_NULL);
    EXPECT(turms_client_send_message(NULL, false, 1, "hi", NULL, 0, NULL) == TURMS_ERROR_NULL);
    EXPECT(turms_client_next_event(NULL, 0, &event) == TURMS_ERROR_NULL);
    EXPECT(turms_client_logout(NULL) == TURMS_ERROR_NULL);
    EXPECT(turms_client_close(NULL) == TURMS_ERROR_NULL);
    EXPECT(turms_last_error_fault() == TURMS_FAULT_CALLER && strcmp(turms_last_error_message(), "client is NULL") == 0);
    EXPECT(turms_event_message(NULL) == NULL && turms_event_closed(NULL) == NULL);
    turms_config_free(NULL);
    turms_client_free(NULL);
    turms_event_free(NULL);
}

static turms_client *bad_starts(const char *host, uint16_t port) {
    turms_config *config = turms_config_new();
    EXPECT(turms_config_set(config, 0, 1) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_config_set(config, TURMS_OPTION_HEARTBEAT_INTERVAL_MS, 0) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_config_set(config, TURMS_OPTION_REQUEST_TIMEOUT_MS, UINT64_MAX) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_config_set(config, TURMS_OPTION_MAX_REQUEST_BYTES, 64) == TURMS_OK);

    turms_client *client = (turms_client *)config;
    EXPECT(turms_client_new(NULL, port, config, &client) == TURMS_ERROR_NULL && client == NULL);
    EXPECT(turms_client_new("\xff", port, config, &client) == TURMS_ERROR_NOT_UTF8);
    EXPECT(turms_client_new(host, port, config, NULL) == TURMS_ERROR_NULL);
    EXPECT(turms_client_new(host, port, config, &client) == TURMS_OK);
    turms_config_free(config);

    EXPECT(turms_client_send_message(client, false, 1, "hi", NULL, 0, NULL) == TURMS_ERROR_NOT_LOGGED_IN);
    EXPECT(turms_client_logout(client) == TURMS_ERROR_NOT_LOGGED_IN);
    EXPECT(turms_client_login(client, 1, "\xc3", TURMS_DEVICE_IOS) == TURMS_ERROR_NOT_UTF8);
    EXPECT(turms_client_login(client, 1, "secret", -1) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_login(client, 1, NULL, TURMS_DEVICE_IOS) == 2011);
    EXPECT(turms_client_login(client, 1, "secret", TURMS_DEVICE_IOS) == TURMS_OK);
    return client;
}

static void bad_sends(const turms_client *client) {
    const uint8_t data[64] = {0};
    const turms_bytes no_data = {NULL, 1};
    const turms_bytes endless = {data, SIZE_MAX};
    const turms_bytes large = {data, sizeof data};
    int64_t id = -1;
    EXPECT(turms_client_send_message(client, false, 1, "\xff", NULL, 0, &id) == TURMS_ERROR_NOT_UTF8 && id == 0);
    EXPECT(turms_client_send_message(client, false, 1, NULL, NULL, 1, &id) == TURMS_ERROR_NULL);
    EXPECT(turms_client_send_message(client, false, 1, NULL, &no_data, 1, &id) == TURMS_ERROR_NULL);
    EXPECT(turms_client_send_message(client, false, 1, NULL, &endless, 1, &id) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_send_message(client, false, 1, NULL, &large, SIZE_MAX, &id) == TURMS_ERROR_INVALID_ARGUMENT);
    EXPECT(turms_client_send_message(client, false, 1, NULL, &large, 1, &id) == TURMS_ERROR_REQUEST_TOO_LARGE);
}

static void calls_after_close(turms_client *client) {
    turms_event *last = NULL;
    turms_event *none = NULL;
    EXPECT(turms_client_next_event(client, 0, NULL) == TURMS_ERROR_NULL);
    EXPECT(turms_client_next_event(client, 0, &none) == TURMS_NO_EVENT);
    EXPECT(turms_client_close(client) == TURMS_OK);
    EXPECT(turms_client_close(client) == TURMS_OK);
    EXPECT(turms_client_send_message(client, false, 1, "hi", NULL, 0, NULL) == TURMS_ERROR_CLOSED);
    EXPECT(turms_client_next_event(client, 0, &last) == TURMS_OK);
    EXPECT(turms_client_next_event(client, 0, &none) == TURMS_ERROR_CLOSED && none == NULL);
    turms_client_free(client);
    EXPECT(turms_event_message(last) == NULL && turms_event_closed(last)->cause == TURMS_ERROR_CLOSED);
    turms_event_free(last);
}

int main(int argc, char **argv) {
    EXPECT(argc == 3);
    null_objects();
    turms_client *client = bad_starts(argv[1], (uint16_t)strtol(argv[2], NULL, 10));
    bad_sends(client);
    calls_after_close(client);
    return EXIT_SUCCESS;
}
