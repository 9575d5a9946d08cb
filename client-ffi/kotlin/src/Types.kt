package im.turms.client

import kotlin.time.Duration

/** Null keeps a default. `turms_client.h` explains each under `TURMS_OPTION_*`. */
data class Config(
    val connectTimeout: Duration? = null,
    val requestTimeout: Duration? = null,
    val heartbeatInterval: Duration? = null,
    val maxFrameBytes: Long? = null,
    val maxRequestBytes: Long? = null,
    val maxEventBytes: Long? = null,
    val maxQueuedBytes: Long? = null,
    val silenceTimeout: Duration? = null,
    val minBackoff: Duration? = null,
    val maxBackoff: Duration? = null,
    /** Certificates in PEM to trust in place of Mozilla's list. */
    val trustedRoots: String? = null,
) {
    /** In the order of their numbers, from 1. */
    internal fun options(): List<Long?> =
        listOf(connectTimeout, requestTimeout, heartbeatInterval).map { it?.inWholeMilliseconds } +
            listOf(maxFrameBytes, maxRequestBytes, maxEventBytes, maxQueuedBytes) +
            listOf(silenceTimeout, minBackoff, maxBackoff).map { it?.inWholeMilliseconds }
}

enum class State { LOGGED_OUT, CONNECTING, CATCHING_UP, ONLINE, OFFLINE, CLOSED }

enum class Hint { NETWORK_CHANGED, BACKGROUND, FOREGROUND }

/** [data] is null with the codes 1001, for no content, and 1002, for up to date. */
data class Response<T>(val code: Int, val data: T?)

/**
 * [code] is the server's from 1100 up, the file store's HTTP status from 300 to 599, and below that a `TURMS_ERROR_*`.
 * [closeStatus] is 0 if there is none.
 */
class TurmsException(val code: Int, val reason: String, val closeStatus: Int = 0) : Exception(reason)

sealed interface Event {
    /** Each comes once and in its sender's order, and again only with [Message.isChanged]. */
    data class Received(val message: Message) : Event

    /** Any other relayed request, such as typing. These are not caught up on. */
    data class Notified(val notification: TurmsNotification) : Event

    data class StateChanged(val state: State, val cause: TurmsException?) : Event

    /** The server cannot say what was missed. Load the conversations and their histories afresh. */
    data object Reset : Event

    /** The outcome of a send from a saved outbox. */
    data class Resent(val message: Message, val error: TurmsException?) : Event
}

internal fun NativeEvent.toEvent(): Event = when (kind) {
    2 -> Event.Received(content(MessageCodec))
    3 -> Event.Notified(content(TurmsNotificationCodec))
    4 -> Event.StateChanged(state, error)
    5 -> Event.Reset
    6 -> Event.Resent(content(MessageCodec), error)
    else -> throw IllegalStateException("the native library is newer than this one")
}
