// Pipelined sends from user 1 to user 2, who is offline. The server's rate limit must be lifted. Usage: throughput URL

#include <sys/time.h>

#include "common.h"

static constexpr int COUNT = 2000000;
static constexpr int WINDOW = 8192;
static constexpr int TEXT_BYTES = 100;

static double seconds() {
    struct timeval now;
    gettimeofday(&now, nullptr);
    return (double)now.tv_sec + (double)now.tv_usec / 1e6;
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    turms_client *client = log_in(argv[1], 1, TURMS_DEVICE_DESKTOP);
    char text[TEXT_BYTES + 1] = {0};
    for (int at = 0; at < TEXT_BYTES; at++) {
        text[at] = 'x';
    }
    const double start = seconds();
    for (int number = 0; number < COUNT + WINDOW; number++) {
        if (number >= WINDOW) {
            turms_event *completion = nullptr;
            CHECK(turms_client_next_event(client, TURMS_TAKE_COMPLETIONS, WAIT_MS, &completion));
            EXPECT(completion->id != 0);
            turms_event_free(completion);
        }
        if (number < COUNT) {
            CHECK(turms_client_send_message(client, false, 2, text, nullptr, 0, nullptr));
        }
    }
    (void)printf("%.0f sends a second\n", COUNT / (seconds() - start));
    turms_client_free(client);
    return EXIT_SUCCESS;
}
