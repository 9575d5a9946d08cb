// A user uploads an attachment and sends its id, and the other downloads it. Usage: files FOLDER URL

#include <inttypes.h>

#include "common.h"

static constexpr int FILE_BYTES = 300000;
static constexpr int PATH_BYTES = 4096;
static constexpr int CREATE_RELATIONSHIP = 202;

static void join(char path[PATH_BYTES], const char *folder, const char *name) {
    EXPECT(snprintf(path, PATH_BYTES, "%s/%s", folder, name) < PATH_BYTES);
}

static void send_file(const turms_client *alice, const char *path) {
    turms_call call = 0;
    CHECK(turms_client_upload(alice, TURMS_RESOURCE_ATTACHMENT, false, 2, path, "sea.png", "image/png", &call));
    // How a message names its attachments is up to the app.
    char id[24];
    (void)snprintf(id, sizeof id, "%" PRId64, finish_with_id(alice, call));
    say(alice, false, 2, id);
}

static void receive_file(const turms_client *bob, const char *path) {
    turms_event *event = next_of_kind(bob, TURMS_EVENT_MESSAGE);
    EXPECT(event->messages->text != nullptr);
    const int64_t id = strtoll(event->messages->text, nullptr, 10);
    turms_event_free(event);
    turms_call call = 0;
    CHECK(turms_client_download(bob, TURMS_RESOURCE_ATTACHMENT, id, path, &call));
    CHECK(turms_client_wait(bob, call, WAIT_MS, nullptr));
}

int main(int argc, char **argv) {
    static uint8_t sent[FILE_BYTES];
    static uint8_t received[FILE_BYTES + 1];
    char original[PATH_BYTES];
    char copy[PATH_BYTES];
    EXPECT(argc == 3);
    join(original, argv[1], "turms-original");
    join(copy, argv[1], "turms-copy");
    for (size_t at = 0; at < sizeof sent; at++) {
        sent[at] = (uint8_t)(at % 251);
    }
    FILE *file = fopen(original, "wb");
    EXPECT(file && fwrite(sent, 1, sizeof sent, file) == sizeof sent && fclose(file) == 0);

    turms_client *alice = log_in(argv[2], 1, TURMS_DEVICE_DESKTOP);
    turms_client *bob = log_in(argv[2], 2, TURMS_DEVICE_DESKTOP);
    // Only a user's contacts may share files with that user.
    ask(bob, CREATE_RELATIONSHIP, 1, 0);
    send_file(alice, original);
    receive_file(bob, copy);
    turms_client_free(alice);
    turms_client_free(bob);

    file = fopen(copy, "rb");
    EXPECT(file && fread(received, 1, sizeof received, file) == sizeof sent && fclose(file) == 0);
    EXPECT(memcmp(sent, received, sizeof sent) == 0);
    EXPECT(remove(original) == 0 && remove(copy) == 0);
    (void)printf("The copy has the same %d bytes.\n", FILE_BYTES);
    return EXIT_SUCCESS;
}
