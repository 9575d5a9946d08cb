package im.turms.client

// Protobuf. All that is decoded here was encoded by the native library, and so is well formed.

private const val VARINT = 0
private const val FIXED_64 = 1
private const val DELIMITED = 2
private const val FIXED_32 = 5

internal abstract class Codec<T : Any>(val wireType: Int) {
    abstract fun write(out: Writer, value: T)

    abstract fun read(input: Reader): T
}

private inline fun <T : Any> codec(
    wireType: Int,
    crossinline read: Reader.() -> T,
    crossinline write: Writer.(T) -> Unit,
) = object : Codec<T>(wireType) {
    override fun write(out: Writer, value: T) = out.write(value)

    override fun read(input: Reader) = input.read()
}

internal fun <T : Any> varint(from: (Long) -> T, to: (T) -> Long): Codec<T> =
    codec(VARINT, { from(varint()) }, { varint(to(it)) })

internal val LongCodec = varint({ it }, { it })
internal val IntCodec = varint({ it.toInt() }, { it.toLong() })
internal val BooleanCodec = varint({ it != 0L }, { if (it) 1 else 0 })
internal val FloatCodec: Codec<Float> =
    codec(FIXED_32, { Float.fromBits(fixed(4).toInt()) }, { fixed(4, it.toRawBits().toLong()) })
internal val DoubleCodec: Codec<Double> = codec(FIXED_64, { Double.fromBits(fixed(8)) }, { fixed(8, it.toRawBits()) })
internal val ByteArrayCodec: Codec<ByteArray> = codec(DELIMITED, { nested().rest() }, { delimited(it, it.size) })
internal val StringCodec: Codec<String> =
    codec(DELIMITED, { String(nested().rest()) }, { ByteArrayCodec.write(this, it.toByteArray()) })

internal abstract class StructCodec<T : Any> : Codec<T>(DELIMITED) {
    abstract fun writeFields(out: Writer, value: T)

    abstract fun readFields(fields: Fields): T

    override fun write(out: Writer, value: T) = out.nested { writeFields(this, value) }

    override fun read(input: Reader) = readFields(Fields(input.nested()))

    fun decode(bytes: ByteArray) = readFields(Fields(Reader(bytes, 0, bytes.size)))
}

internal class Writer {
    var bytes = ByteArray(160)
    var size = 0

    private fun reserve(count: Int) {
        if (size + count > bytes.size) bytes = bytes.copyOf(2 * (size + count))
    }

    fun varint(value: Long) {
        reserve(10)
        var rest = value
        while (rest ushr 7 != 0L) {
            bytes[size++] = (rest or 0x80).toByte()
            rest = rest ushr 7
        }
        bytes[size++] = rest.toByte()
    }

    fun fixed(length: Int, bits: Long) {
        reserve(length)
        repeat(length) { bytes[size++] = (bits ushr 8 * it).toByte() }
    }

    fun delimited(content: ByteArray, length: Int) {
        varint(length.toLong())
        reserve(length)
        content.copyInto(bytes, size, 0, length)
        size += length
    }

    inline fun nested(fill: Writer.() -> Unit) = Writer().apply(fill).let { delimited(it.bytes, it.size) }

    fun <T : Any> one(number: Int, codec: Codec<T>, value: T?) {
        if (value == null) return
        varint((number shl 3 or codec.wireType).toLong())
        codec.write(this, value)
    }

    fun <T : Any> list(number: Int, codec: Codec<T>, values: List<T>) = values.forEach { one(number, codec, it) }

    fun <K : Any, V : Any> map(number: Int, keys: Codec<K>, values: Codec<V>, map: Map<K, V>) {
        for ((key, value) in map) {
            varint((number shl 3 or DELIMITED).toLong())
            nested {
                one(1, keys, key)
                one(2, values, value)
            }
        }
    }
}

internal class Reader(private val bytes: ByteArray, private var at: Int, private val end: Int) {
    val hasMore get() = at < end

    fun varint(): Long {
        var value = 0L
        var shift = 0
        do {
            value = value or (bytes[at].toLong() and 0x7F shl shift)
            shift += 7
        } while (bytes[at++] < 0)
        return value
    }

    fun fixed(length: Int) = (0 until length).sumOf { bytes[at++].toLong() and 0xFF shl 8 * it }

    fun nested() = varint().toInt().let { length -> Reader(bytes, at, at + length).also { at += length } }

    fun rest() = bytes.copyOfRange(at, end)

    /** Passes over one value, and returns a reader of it. */
    fun split(wireType: Int): Reader {
        val start = at
        when (wireType) {
            VARINT -> varint()
            DELIMITED -> nested()
            else -> at += if (wireType == FIXED_64) 8 else 4
        }
        return Reader(bytes, start, at)
    }
}

/** One message's fields, each of which can be read once. */
internal class Fields(input: Reader) {
    private class Field(val number: Int, val wireType: Int, val value: Reader)

    private val all =
        buildList {
            while (input.hasMore) input.varint().toInt().let { add(Field(it ushr 3, it and 7, input.split(it and 7))) }
        }

    fun <T : Any> one(number: Int, codec: Codec<T>) = all.find { it.number == number }?.let { codec.read(it.value) }

    fun <T : Any> list(number: Int, codec: Codec<T>): List<T> = buildList {
        for (field in all.filter { it.number == number }) {
            val values = if (field.wireType == codec.wireType) field.value else field.value.nested()
            while (values.hasMore) add(codec.read(values))
        }
    }

    fun <K : Any, V : Any> map(number: Int, keys: Codec<K>, values: Codec<V>): Map<K, V> =
        all.filter { it.number == number }.associate {
            val entry = Fields(it.value.nested())
            Pair(checkNotNull(entry.one(1, keys)), checkNotNull(entry.one(2, values)))
        }
}
