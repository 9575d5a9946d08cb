// Messages that are sent while the server is down arrive when it is back. Usage: reconnect URL
//
// Restart the server within 20 s of being asked to.

#include "common.h"

static void wait_for_state(const turms_client *client, turms_state wanted) {
    for (turms_state state = -1; state != wanted;) {
        turms_event *event = next_of_kind(client, TURMS_EVENT_STATE);
        state = event->state;
        turms_event_free(event);
    }
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    turms_client *alice = log_in(argv[1], 1, TURMS_DEVICE_ANDROID);
    turms_client *bob = log_in(argv[1], 2, TURMS_DEVICE_IOS);
    (void)puts("Restart the server now.");
    (void)fflush(stdout);

    wait_for_state(alice, TURMS_STATE_OFFLINE);
    CHECK(turms_client_send_message(alice, false, 2, "first", nullptr, 0, nullptr));
    CHECK(turms_client_send_message(alice, false, 2, "second", nullptr, 0, nullptr));
    CHECK(turms_client_hint(alice, TURMS_HINT_NETWORK_CHANGED));
    wait_for_state(alice, TURMS_STATE_ONLINE);
    hear(bob, 1, "first");
    hear(bob, 1, "second");

    turms_client_free(alice);
    turms_client_free(bob);
    return EXIT_SUCCESS;
}
