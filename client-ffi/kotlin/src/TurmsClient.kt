package im.turms.client

import com.sun.jna.CallbackThreadInitializer
import com.sun.jna.Native
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import java.util.Collections
import kotlin.concurrent.thread

/**
 * One user's session, which reconnects, resends and catches up by itself. `url` starts with `tcp://`, `tls://`, `ws://`
 * or `wss://`. Every request is an extension function. It must be closed.
 */
class TurmsClient(url: String, config: Config = Config()) : AutoCloseable {
    private class Call<T>(val read: (NativeEvent) -> T) {
        val outcome = CompletableDeferred<T>()

        fun finish(event: NativeEvent) =
            event.error?.let(outcome::completeExceptionally) ?: outcome.complete(read(event))
    }

    private val handle = open(url, config)

    /** Also the lock for [handle]. */
    private val calls = HashMap<Long, Call<*>>()
    private var isClosed = false
    private val wakeUps = MutableStateFlow(0L)
    private val presentState = MutableStateFlow(State.LOGGED_OUT)
    private val callback = Library.Ready { onReady() }

    val state: StateFlow<State> get() = presentState

    /** Each event goes to one collector, and counts as taken only then. It ends when the client is closed. */
    val events: Flow<Event> = flow {
        while (true) {
            val seen = wakeUps.value
            val event = synchronized(calls) {
                if (isClosed) return@flow
                Library.withNextEvent(handle, Library.TAKE_OTHERS, NativeEvent::toEvent)
            }
            if (event == null) wakeUps.first { it != seen } else emit(event)
        }
    }

    init {
        unfreed.add(this)
        Native.setCallbackThreadInitializer(callback, CallbackThreadInitializer(true, false, "turms-client"))
        Library.verify(Library.turms_client_on_ready(handle, callback, 0))
    }

    /** Makes one attempt. After a success the client stays connected. [createSession] has further options. */
    suspend fun login(userId: Long, password: String?, deviceType: DeviceType) {
        createSession(userId = userId, password = password, deviceType = deviceType)
    }

    suspend fun logout() {
        deleteSession()
    }

    /** Puts a message into the outbox at once, so calls keep their order. The result is the message's id. */
    fun sendMessage(
        isGroupMessage: Boolean,
        targetId: Long,
        text: String? = null,
        records: List<ByteArray> = emptyList(),
    ): Deferred<Long?> {
        val (groupId, recipientId) = if (isGroupMessage) targetId to null else null to targetId
        val message = CreateMessageRequest(groupId = groupId, recipientId = recipientId, text = text, records = records)
        return submit(8, CreateMessageRequestCodec, message, NativeEvent::id)
    }

    /** The resume token, the cursor, the outbox and the messages not yet collected. Keep it as secret as a password. */
    fun save(): ByteArray = whileOpen {
        val view = LongArray(2)
        Library.verify(Library.turms_client_save(handle, view))
        Library.bytes(view).also { Library.turms_saved_free(view) }
    }

    /** Carries on from [save], also without a network. The password is only for when no token can be used. */
    fun resume(saved: ByteArray, password: String? = null) = whileOpen {
        val secret = password?.let(Library::terminated)
        Library.verify(Library.turms_client_resume(handle, saved, saved.size.toLong(), secret))
    }

    fun hint(hint: Hint) = whileOpen { Library.verify(Library.turms_client_hint(handle, hint.ordinal)) }

    /** Hangs up for good, without logging out. Unfinished calls fail. */
    override fun close() {
        synchronized(calls) {
            if (isClosed) return
            isClosed = true
            Library.turms_client_close(handle)
        }
        // Freeing waits for the callback, which may be what has called this.
        thread(isDaemon = true) {
            Library.turms_client_free(handle)
            unfreed.remove(this)
        }
    }

    internal suspend fun <R : Any, T> request(
        number: Int,
        codec: Codec<R>,
        request: R,
        pick: (ResponseData) -> T?,
    ): Response<T> =
        submit(number, codec, request) { Response(it.code, pick(it.content(ResponseDataCodec))) }.awaitOrCancel()

    internal suspend fun transfer(start: (handle: Long, call: LongArray) -> Int): Long =
        begin({ it.id ?: 0 }, start).awaitOrCancel()

    private suspend fun <T> Deferred<T>.awaitOrCancel(): T = try {
        await()
    } finally {
        cancel()
    }

    private fun <R : Any, T> submit(number: Int, codec: Codec<R>, request: R, read: (NativeEvent) -> T): Deferred<T> {
        val encoded = Writer().apply { one(number, codec, request) }
        return begin(read) { handle, id ->
            Library.turms_client_request(handle, encoded.bytes, encoded.size.toLong(), id)
        }
    }

    private fun <T> begin(read: (NativeEvent) -> T, start: (Long, LongArray) -> Int): Deferred<T> {
        val (call, id) = Call(read) to LongArray(1)
        whileOpen {
            Library.verify(start(handle, id))
            calls[id[0]] = call
        }
        call.outcome.invokeOnCompletion {
            if (it is CancellationException) {
                synchronized(calls) {
                    isClosed ||
                        Library.turms_client_cancel(handle, id[0]) == 0
                }
            }
        }
        return call.outcome
    }

    private inline fun <T> whileOpen(work: () -> T): T = synchronized(calls) {
        if (isClosed) throw TurmsException(Library.ERROR_CLOSED, "the app closed the client")
        work()
    }

    private fun onReady() {
        presentState.value = State.entries[Library.turms_client_state(handle)]
        do {
            val taken = Library.withNextEvent(handle, Library.TAKE_COMPLETIONS) { event ->
                synchronized(calls) { calls.remove(event.call) }?.finish(event)
            }
        } while (taken != null)
        wakeUps.value++
    }

    private companion object {
        /** Keeps each callback from being collected while the library may call it. */
        val unfreed: MutableSet<TurmsClient> = Collections.synchronizedSet(HashSet())

        fun open(url: String, config: Config): Long {
            val (native, out) = Library.turms_config_new() to LongArray(1)
            try {
                config.options().forEachIndexed { place, value ->
                    value?.let { Library.verify(Library.turms_config_set(native, place + 1, it.coerceAtLeast(0))) }
                }
                config.trustedRoots?.let { Library.verify(Library.turms_config_trust(native, Library.terminated(it))) }
                Library.verify(Library.turms_client_new(Library.terminated(url), native, out))
                return out[0]
            } finally {
                Library.turms_config_free(native)
            }
        }
    }
}
