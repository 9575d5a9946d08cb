// Two users chat, one of them across a restart of the app, and check all that they get.
// The server at the URL in the first argument needs users 1 and 2, both with the password "secret".

import im.turms.client.DeviceType
import im.turms.client.Event
import im.turms.client.GroupMemberRole
import im.turms.client.Message
import im.turms.client.State
import im.turms.client.TurmsClient
import im.turms.client.TurmsException
import im.turms.client.Value
import im.turms.client.createGroup
import im.turms.client.createRelationship
import im.turms.client.queryConversationList
import im.turms.client.queryGroupMembers
import im.turms.client.queryJoinedGroupIds
import im.turms.client.queryMessageAttachment
import im.turms.client.queryNearbyUsers
import im.turms.client.queryUserSettings
import im.turms.client.updateMessage
import im.turms.client.updateUserLocation
import im.turms.client.updateUserSettings
import im.turms.client.uploadMessageAttachmentInPrivateConversation
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.flow.filterIsInstance
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.take
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import java.io.File
import kotlin.random.Random
import kotlin.time.Duration.Companion.seconds

private suspend fun TurmsClient.receive(count: Int): List<Message> =
    events.filterIsInstance<Event.Received>().map { it.message }.take(count).toList()

private suspend fun refusal(call: suspend () -> Unit) = (
    runCatching {
        call()
    }.exceptionOrNull() as TurmsException
    ).code

private suspend fun chat(url: String) {
    val (alice, bob, bobLater) = List(3) { TurmsClient(url) }
    check(refusal { alice.login(1, "wrong", DeviceType.ANDROID) } == 2011)
    alice.login(1, "secret", DeviceType.ANDROID)
    bob.login(2, "secret", DeviceType.ANDROID)

    val id = alice.sendMessage(false, 2, "你好 🦀\u0000!", listOf(byteArrayOf(0, -1))).await()
    val hello = bob.receive(1).single()
    check(hello.id == id && hello.text == "你好 🦀\u0000!" && hello.records.single().toList() == listOf<Byte>(0, -1))
    alice.updateMessage(checkNotNull(id), text = "Hello")
    check(bob.receive(1).single().let { it.isChanged && it.text == "Hello" })

    val saved = bob.save()
    bob.close()
    check(refusal { bob.queryJoinedGroupIds() } == 17)
    val texts = List(100) { "missed $it" }
    texts.map { alice.sendMessage(false, 2, it) }.awaitAll()
    bobLater.resume(saved)
    check(bobLater.receive(100).map { it.text } == texts)
    check(bobLater.queryConversationList().data?.conversations?.single()?.unreadCount == 101)

    val group = checkNotNull(alice.createGroup(name = "Kotlin").data)
    check(alice.queryJoinedGroupIds().data?.longs?.contains(group) == true)
    check(alice.queryGroupMembers(group).data?.groupMembers?.single()?.role == GroupMemberRole.OWNER)
    alice.updateUserSettings(mapOf("zoom" to Value(doubleValue = -1.5)))
    check(alice.queryUserSettings().data?.settings == mapOf("zoom" to Value(doubleValue = -1.5)))
    bobLater.updateUserLocation(latitude = -33.5f, longitude = 151f)
    val near = alice.queryNearbyUsers(latitude = -33.5f, longitude = 151f, withCoordinates = true)
    check(near.data?.nearbyUsers?.single()?.location?.latitude == -33.5f)

    val (photo, copy) = List(2) { File.createTempFile("turms", null).apply { deleteOnExit() } }
    photo.writeBytes(Random.nextBytes(300_000))
    bobLater.createRelationship(userId = 1)
    val attachment = alice.uploadMessageAttachmentInPrivateConversation(2, photo, "海.png", "image/png")
    bobLater.queryMessageAttachment(attachment, copy)
    check(copy.readBytes().contentEquals(photo.readBytes()))
    photo.writeBytes(ByteArray(2 shl 20))
    check(refusal { alice.uploadMessageAttachmentInPrivateConversation(2, photo) } == 413)

    alice.logout()
    alice.state.first { it == State.LOGGED_OUT }
    listOf(alice, bobLater).forEach(TurmsClient::close)
    check(alice.events.toList().isEmpty())
}

fun main(arguments: Array<String>) = runBlocking {
    withTimeout(30.seconds) { chat(arguments.single()) }
    println("The chat in Kotlin went well.")
}
