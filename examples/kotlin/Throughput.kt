// Pipelined sends from user 1 to user 2, who is offline. The server's rate limit must be lifted.

import im.turms.client.DeviceType
import im.turms.client.TurmsClient
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.runBlocking
import kotlin.time.measureTime

private const val COUNT = 2_000_000
private const val WINDOW = 8192

fun main(arguments: Array<String>) = runBlocking {
    TurmsClient(arguments.single()).use { client ->
        client.login(1, "secret", DeviceType.DESKTOP)
        val (text, sends) = "x".repeat(100) to ArrayDeque<Deferred<Long?>>()
        val time = measureTime {
            repeat(COUNT) {
                if (sends.size == WINDOW) checkNotNull(sends.removeFirst().await())
                sends.addLast(client.sendMessage(false, 2, text))
            }
            sends.forEach { checkNotNull(it.await()) }
        }
        println("${COUNT * 1000L / time.inWholeMilliseconds} sends a second")
    }
}
