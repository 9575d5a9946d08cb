// A chat to try by hand, which also shows how to poll from a loop of your own. Each line goes to the peer.
// Usage: terminal USER PASSWORD PEER URL

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#include "common.h"

static void wake(void *pipe_end) {
    // A full pipe wakes the loop anyway.
    (void)!write(*(int *)pipe_end, "", 1);
}

// Control characters from others must not steer the terminal.
static void show(const turms_message *message) {
    (void)printf("%" PRId64 "%s: ", message->sender_id, message->is_changed ? " (changed)" : "");
    const unsigned char *text = (const unsigned char *)message->text;
    for (size_t at = 0; at < message->text_length; at++) {
        const bool is_c1 = text[at] == 0xC2 && text[at + 1] < 0xA0;
        (void)putchar(is_c1 || text[at] < ' ' || text[at] == 0x7F ? '?' : text[at]);
        at += is_c1;
    }
    (void)putchar('\n');
}

// Returns how many calls have finished.
static int show_events(const turms_client *client) {
    const char *const states[] = {"logged out", "connecting", "catching up", "online", "offline", "closed"};
    int finished = 0;
    for (turms_event *event; turms_client_next_event(client, TURMS_TAKE_ANY, 0, &event) == TURMS_OK;) {
        if (event->kind == TURMS_EVENT_MESSAGE) {
            show(event->messages);
        } else if (event->kind == TURMS_EVENT_STATE) {
            (void)printf("[%s] %s\n", states[event->state], event->reason);
        } else if (event->result != TURMS_OK) {
            (void)printf("[failed] %s\n", event->reason);
        }
        finished += event->kind == TURMS_EVENT_COMPLETION;
        turms_event_free(event);
    }
    (void)fflush(stdout);
    return finished;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        (void)fputs("usage: terminal USER PASSWORD PEER URL\n", stderr);
        return EXIT_FAILURE;
    }
    turms_client *client = nullptr;
    int ends[2];
    EXPECT(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    CHECK(turms_client_new(argv[4], nullptr, &client));
    CHECK(turms_client_on_ready(client, wake, &ends[1]));
    CHECK(turms_client_login(client, strtoll(argv[1], nullptr, 10), argv[2], TURMS_DEVICE_DESKTOP, nullptr));

    // Unbuffered, so that poll sees all that is unread.
    (void)setvbuf(stdin, nullptr, _IONBF, 0);
    struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {ends[0], POLLIN, 0}};
    char line[4096];
    for (int unfinished = 1; unfinished > 0 || (sources[0].fd >= 0 && turms_client_state(client));) {
        EXPECT(poll(sources, 2, -1) > 0);
        if (sources[1].revents && read(ends[0], line, sizeof line) > 0) {
            unfinished -= show_events(client);
        } else if (!fgets(line, sizeof line, stdin)) {
            sources[0].fd = -1;
        } else {
            line[strcspn(line, "\r\n")] = '\0';
            const int64_t peer = strtoll(argv[3], nullptr, 10);
            unfinished +=
                *line && turms_client_send_message(client, false, peer, line, nullptr, 0, nullptr) == TURMS_OK;
        }
    }
    const bool was_logged_in = turms_client_state(client) != TURMS_STATE_LOGGED_OUT;
    show_events(client);
    turms_client_free(client);
    return was_logged_in ? EXIT_SUCCESS : EXIT_FAILURE;
}
