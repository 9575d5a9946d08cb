package im.turms.client

import com.sun.jna.Callback
import com.sun.jna.Native
import com.sun.jna.Pointer
import java.nio.ByteBuffer
import java.nio.ByteOrder

/** `turms_client.h`. A pointer is a `Long`, and an output is an array of them. */
@Suppress("ktlint:standard:function-naming")
internal object Library {
    const val TAKE_COMPLETIONS = 1
    const val TAKE_OTHERS = 2
    const val ERROR_CLOSED = 17

    init {
        check(Native.POINTER_SIZE == Long.SIZE_BYTES) { "only 64-bit processes are supported" }
        Native.register(Library::class.java, "turms_client")
    }

    fun interface Ready : Callback {
        fun invoke(context: Long)
    }

    external fun turms_config_new(): Long

    external fun turms_config_set(config: Long, option: Int, value: Long): Int

    external fun turms_config_trust(config: Long, pem: ByteArray): Int

    external fun turms_config_free(config: Long)

    external fun turms_client_new(url: ByteArray, config: Long, client: LongArray): Int

    external fun turms_client_on_ready(client: Long, callback: Ready, context: Long): Int

    external fun turms_client_request(client: Long, request: ByteArray, length: Long, call: LongArray): Int

    external fun turms_client_upload(
        client: Long,
        resource: Int,
        isGroup: Byte,
        targetId: Long,
        path: ByteArray,
        name: ByteArray?,
        mediaType: ByteArray?,
        call: LongArray,
    ): Int

    external fun turms_client_download(client: Long, resource: Int, id: Long, path: ByteArray, call: LongArray): Int

    external fun turms_client_cancel(client: Long, call: Long): Int

    external fun turms_client_next_event(client: Long, take: Int, timeoutMillis: Int, event: LongArray): Int

    external fun turms_client_save(client: Long, saved: LongArray): Int

    external fun turms_saved_free(saved: LongArray)

    external fun turms_client_resume(client: Long, saved: ByteArray, length: Long, password: ByteArray?): Int

    external fun turms_client_state(client: Long): Int

    external fun turms_client_hint(client: Long, hint: Int): Int

    external fun turms_client_close(client: Long): Int

    external fun turms_client_free(client: Long): Int

    external fun turms_event_protobuf(event: Long, bytes: LongArray): Int

    external fun turms_event_free(event: Long)

    external fun turms_last_error_message(): Long

    fun verify(result: Int) {
        if (result != 0) throw TurmsException(result, text(turms_last_error_message()))
    }

    fun text(address: Long): String = Pointer(address).getString(0, "UTF-8")

    /** Copies what a `turms_bytes` points to. */
    fun bytes(view: LongArray): ByteArray =
        if (view[1] == 0L) ByteArray(0) else Pointer(view[0]).getByteArray(0, view[1].toInt())

    fun terminated(text: String): ByteArray {
        require('\u0000' !in text) { "the text has a NUL" }
        return text.toByteArray() + 0
    }

    inline fun <T> withNextEvent(client: Long, take: Int, read: (NativeEvent) -> T): T? {
        val out = LongArray(1)
        if (turms_client_next_event(client, take, 0, out) != 0) return null
        try {
            return read(NativeEvent(out[0]))
        } finally {
            turms_event_free(out[0])
        }
    }
}

/** The start of a `turms_event`, which is read in one go. */
internal class NativeEvent(private val address: Long) {
    private val head = ByteBuffer.wrap(Pointer(address).getByteArray(0, 48)).order(ByteOrder.nativeOrder())
    val kind get() = head.getInt(0)
    val call get() = head.getLong(8)
    val id get() = head.getLong(16).takeIf { it != 0L }
    val code get() = head.getInt(24)
    val state get() = State.entries[head.getInt(28)]
    val error
        get() = head.getInt(4).takeIf { it != 0 }?.let {
            TurmsException(it, Library.text(head.getLong(40)), head.getInt(32))
        }

    fun <T : Any> content(codec: StructCodec<T>): T {
        val view = LongArray(2)
        Library.verify(Library.turms_event_protobuf(address, view))
        return codec.decode(Library.bytes(view))
    }
}
