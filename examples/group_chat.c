// A user makes a group through the generic call, and all three talk in it. Usage: group_chat URL
//
// A real app would encode its requests with a protobuf library, from proto/schema.

#include "common.h"

enum { USERS = 3 };

// Appends a field of TurmsRequest or of one of its kinds, whose value is a number or a length.
static size_t put(uint8_t *out, size_t at, uint32_t field, bool is_length, uint64_t value) {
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
static int64_t ask(const turms_client *client, uint32_t kind, int64_t first, int64_t second) {
    uint8_t request[64];
    const size_t head = put(request, 0, kind, true, 0);
    size_t length = first ? put(request, head, 1, false, (uint64_t)first) : head;
    length = second ? put(request, length, 2, false, (uint64_t)second) : length;
    request[head - 1] = (uint8_t)(length - head);
    turms_call call = 0;
    CHECK(turms_client_request(client, request, length, &call));
    return finish_with_id(client, call);
}

int main(int argc, char **argv) {
    enum { CREATE_GROUP = 300, CREATE_GROUP_INVITATION = 501, UPDATE_GROUP_INVITATION = 510 };
    EXPECT(argc == 2);
    turms_client *users[USERS];
    for (int user = 0; user < USERS; user++) {
        users[user] = log_in(argv[1], user + 1, TURMS_DEVICE_DESKTOP);
    }
    const int64_t group = ask(users[0], CREATE_GROUP, 0, 0);
    for (int user = 1; user < USERS; user++) {
        const int64_t invitation = ask(users[0], CREATE_GROUP_INVITATION, group, user + 1);
        turms_event_free(next_of_kind(users[user], TURMS_EVENT_NOTIFICATION));
        ask(users[user], UPDATE_GROUP_INVITATION, invitation, 0);
    }

    const char *const greetings[USERS] = {"Welcome", "Thanks", "Hi all"};
    for (int speaker = 0; speaker < USERS; speaker++) {
        say(users[speaker], true, group, greetings[speaker]);
        hear(users[(speaker + 1) % USERS], speaker + 1, greetings[speaker]);
        hear(users[(speaker + 2) % USERS], speaker + 1, greetings[speaker]);
    }
    for (int user = 0; user < USERS; user++) {
        turms_client_free(users[user]);
    }
    return EXIT_SUCCESS;
}
