// An app saves its state and ends. Its next run gets just what it has missed, with no password. Usage: catch_up URL

#include "common.h"

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    turms_client *alice = log_in(argv[1], 1, TURMS_DEVICE_DESKTOP);
    turms_client *bob = log_in(argv[1], 2, TURMS_DEVICE_IOS);
    say(alice, false, 2, "seen");
    hear(bob, 1, "seen");
    say(alice, false, 2, "sent as Bob leaves");

    turms_bytes saved;
    CHECK(turms_client_save(bob, &saved));
    turms_client_free(bob);
    say(alice, false, 2, "sent while Bob is away");

    CHECK(turms_client_new(argv[1], nullptr, &bob));
    CHECK(turms_client_resume(bob, saved.data, saved.length, nullptr));
    turms_saved_free(&saved);
    say(alice, false, 2, "sent as Bob comes back");
    hear(bob, 1, "sent as Bob leaves");
    hear(bob, 1, "sent while Bob is away");
    hear(bob, 1, "sent as Bob comes back");

    turms_client_free(alice);
    turms_client_free(bob);
    return EXIT_SUCCESS;
}
