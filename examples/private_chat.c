// Two users chat, and then look at their conversation as a new device would. Usage: private_chat URL

#include "common.h"

static void send_a_picture(const turms_client *bob, const turms_client *alice) {
    const uint8_t picture[] = {0x89, 'P', 'N', 'G', 0x00, 0xff};
    const turms_bytes record = {picture, sizeof picture};
    turms_call call = 0;
    CHECK(turms_client_send_message(bob, false, 1, "你好, Alice", &record, 1, &call));
    const int64_t id = finish_with_id(bob, call);

    turms_event *event = next_of_kind(alice, TURMS_EVENT_MESSAGE);
    const turms_message *message = event->messages;
    EXPECT(message->id == id && message->sender_id == 2 && !message->is_group && message->target_id == 1);
    EXPECT(message->record_count == 1 && message->records[0].length == sizeof picture);
    EXPECT(memcmp(message->records[0].data, picture, sizeof picture) == 0);
    (void)printf("2: %s\n", message->text);
    turms_event_free(event);
}

static int32_t unread_count(const turms_client *client) {
    turms_call call = 0;
    CHECK(turms_client_query_conversations(client, nullptr, 1, &call));
    turms_event *list = finish(client, call);
    EXPECT(list->conversation_count == 1 && list->conversations[0].target_id == 2);
    const int32_t count = list->conversations[0].unread_count;
    turms_event_free(list);
    return count;
}

static void page_back(const turms_client *alice) {
    turms_call call = 0;
    CHECK(turms_client_query_history(alice, false, 2, nullptr, 1, &call));
    turms_event *newest = finish(alice, call);
    EXPECT(newest->message_count == 1 && newest->messages[0].sender_id == 2 && newest->has_more);
    CHECK(turms_client_query_history(alice, false, 2, &newest->cursor, 1, &call));
    turms_event *older = finish(alice, call);
    EXPECT(older->message_count == 1 && strcmp(older->messages[0].text, "Hello, Bob") == 0);
    turms_event_free(newest);
    turms_event_free(older);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    turms_client *alice = log_in(argv[1], 1, TURMS_DEVICE_DESKTOP);
    turms_client *bob = log_in(argv[1], 2, TURMS_DEVICE_DESKTOP);
    say(alice, false, 2, "Hello, Bob");
    hear(bob, 1, "Hello, Bob");
    send_a_picture(bob, alice);

    turms_call call = 0;
    EXPECT(unread_count(alice) == 1);
    CHECK(turms_client_mark_read(alice, false, 2, &call));
    CHECK(turms_client_wait(alice, call, WAIT_MS, nullptr));
    EXPECT(unread_count(alice) == 0);
    page_back(alice);

    CHECK(turms_client_logout(alice, &call));
    CHECK(turms_client_wait(alice, call, WAIT_MS, nullptr));
    EXPECT(turms_client_state(alice) == TURMS_STATE_LOGGED_OUT);
    turms_client_free(alice);
    turms_client_free(bob);
    return EXIT_SUCCESS;
}
