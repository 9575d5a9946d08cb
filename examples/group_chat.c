// A user makes a group through the generic call, and all three talk in it. Usage: group_chat URL
//
// A real app would encode its requests with a protobuf library, from proto/schema.

#include "common.h"

static constexpr int USERS = 3;

int main(int argc, char **argv) {
    constexpr int CREATE_GROUP = 300;
    constexpr int CREATE_GROUP_INVITATION = 501;
    constexpr int UPDATE_GROUP_INVITATION = 510;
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
