// Two users chat, one of them across a restart of the app, and check all that they get.
// The server at the URL in the first argument needs users 1 and 2, both with the password "secret".

import Foundation
import TurmsClient

func receive(_ count: Int, on client: TurmsClient) async -> [Message] {
  var messages = [Message]()
  for await case .received(let message) in client.events {
    messages.append(message)
    if messages.count == count { break }
  }
  return messages
}

func refusal(_ call: () async throws -> Void) async -> Int32? {
  do { try await call() } catch { return (error as? TurmsError)?.code }
  return nil
}

func check(_ holds: Bool, line: UInt = #line) {
  if !holds { fatalError("the check in line \(line) has failed") }
}

func chat(url: String) async throws {
  let (alice, bob, bobLater) = try (TurmsClient(url: url), TurmsClient(url: url), TurmsClient(url: url))
  check(await refusal { try await alice.login(userId: 1, password: "wrong", deviceType: .ios) } == 2011)
  try await alice.login(userId: 1, password: "secret", deviceType: .ios)
  try await bob.login(userId: 2, password: "secret", deviceType: .ios)

  let (text, records) = ("你好 🦀\0!", [Data([0, 255])])
  let id = try await alice.sendMessage(isGroupMessage: false, targetId: 2, text: text, records: records).value
  check(await receive(1, on: bob).map { $0.id == id && $0.text == text && $0.records == records } == [true])
  try await alice.updateMessage(messageId: id ?? 0, text: "Hello")
  check(await receive(1, on: bob).map { $0.isChanged && $0.text == "Hello" } == [true])

  let saved = try bob.save()
  bob.close()
  check(await refusal { try await bob.queryJoinedGroupIds() } == 17)
  let texts = (0..<100).map { "missed \($0)" }
  for send in try texts.map({ try alice.sendMessage(isGroupMessage: false, targetId: 2, text: $0) }) {
    check(try await send.value != nil)
  }
  try bobLater.resume(from: saved)
  check(await receive(100, on: bobLater).map(\.text) == texts)
  check(try await bobLater.queryConversationList().data?.conversations.map(\.unreadCount) == [101])

  let group = try await alice.createGroup(name: "Swift").data ?? 0
  check(try await alice.queryJoinedGroupIds().data?.longs.contains(group) == true)
  check(try await alice.queryGroupMembers(groupId: group).data?.groupMembers.map(\.role) == [.owner])
  try await alice.updateUserSettings(settings: ["zoom": Value(doubleValue: -1.5)])
  check(try await alice.queryUserSettings().data?.settings == ["zoom": Value(doubleValue: -1.5)])
  try await bobLater.updateUserLocation(latitude: -33.5, longitude: 151)
  let near = try await alice.queryNearbyUsers(latitude: -33.5, longitude: 151, withCoordinates: true)
  check(near.data?.nearbyUsers.map(\.location?.latitude) == [-33.5])

  let folder = FileManager.default.temporaryDirectory
  let (photo, copy) = (folder.appendingPathComponent("\(UUID())"), folder.appendingPathComponent("\(UUID())"))
  defer { for file in [photo, copy] { try? FileManager.default.removeItem(at: file) } }
  try Data((0..<300_000).map { _ in UInt8.random(in: 0...255) }).write(to: photo)
  try await bobLater.createRelationship(userId: 1)
  let attachment = try await alice.uploadMessageAttachmentInPrivateConversation(
    userId: 2, file: photo, name: "海.png", mediaType: "image/png")
  try await bobLater.queryMessageAttachment(attachmentId: attachment, to: copy)
  check(try Data(contentsOf: copy) == Data(contentsOf: photo))
  try Data(count: 2 << 20).write(to: photo)
  check(await refusal { _ = try await alice.uploadMessageAttachment(file: photo) } == 413)

  try await alice.logout()
  check(await alice.states.contains(.loggedOut))
  alice.close()
  check(await receive(1, on: alice).isEmpty)
}

alarm(30)
try await chat(url: CommandLine.arguments[1])
print("The chat in Swift went well.")
