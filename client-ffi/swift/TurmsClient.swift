import CTurmsClient
import Foundation

/// One user's session, which reconnects, resends and catches up by itself. It has a method for every request.
/// It closes when it is released, which its unfinished calls put off.
public final class TurmsClient: Sendable {
  let bridge: Bridge

  /// `url` starts with `tcp://`, `tls://`, `ws://` or `wss://`. Nothing connects before a login.
  public init(url: String, config: Config = Config()) throws {
    bridge = try Bridge(url: url, config: config)
  }

  deinit { bridge.release() }

  public var state: State { bridge.state }

  /// The present state, and then the latest after each change.
  public var states: AsyncStream<State> { bridge.watch(wantsRepeats: false) }

  /// Each event goes to one iterator, and counts as taken only then. It ends when the client is closed.
  public var events: Events { Events(client: self) }

  /// Makes one attempt. After a success the client stays connected. `createSession` has further options.
  public func login(userId: Int64, password: String?, deviceType: DeviceType) async throws {
    try await createSession(userId: userId, password: password, deviceType: deviceType)
  }

  public func logout() async throws { try await deleteSession() }

  /// Puts a message into the outbox at once, so calls keep their order. The value is the message's id.
  @discardableResult
  public func sendMessage(
    isGroupMessage: Bool, targetId: Int64, text: String? = nil, records: [Data] = []
  ) throws -> Call<Int64?> {
    let (groupId, recipientId): (Int64?, Int64?) = isGroupMessage ? (targetId, nil) : (nil, targetId)
    let message = CreateMessageRequest(groupId: groupId, recipientId: recipientId, text: text, records: records)
    return try submit(8, message) { $0.pointee.id == 0 ? nil : $0.pointee.id }
  }

  /// The resume token, the cursor, the outbox and the messages not yet taken. Keep it as secret as a password.
  public func save() throws -> Data {
    var saved = turms_bytes()
    try verify(turms_client_save(bridge.handle, &saved))
    defer { turms_saved_free(&saved) }
    return Data(bytes: saved.data, count: saved.length)
  }

  /// Carries on from `save`, also without a network. The password is only for when no token can be used.
  public func resume(from saved: Data, password: String? = nil) throws {
    try verify(turms_client_resume(bridge.handle, [UInt8](saved), saved.count, password))
  }

  public func hint(_ hint: Hint) { turms_client_hint(bridge.handle, hint.rawValue) }

  /// Hangs up for good, without logging out. Unfinished calls fail.
  public func close() { turms_client_close(bridge.handle) }

  func request<T>(
    _ number: UInt64, _ request: some WireMessage, pick: @escaping (ResponseData) -> T?
  ) async throws -> Response<T> {
    try await submit(number, request) { Response(code: $0.pointee.code, data: pick($0.content())) }.value
  }

  private func submit<T>(
    _ number: UInt64, _ request: some WireMessage, read: @escaping (NativeEvent) -> T
  ) throws -> Call<T> {
    var encoded = [UInt8]()
    encoded.reserveCapacity(160)
    encoded.put(number, request)
    return try begin(read: read) { turms_client_request(bridge.handle, encoded, encoded.count, &$0) }
  }

  func begin<T>(read: @escaping (NativeEvent) -> T, start: (inout turms_call) -> turms_result) throws -> Call<T> {
    let call = Call(client: self, read: read)
    try bridge.lock.withLock {
      try verify(start(&call.id))
      bridge.calls[call.id] = call
    }
    return call
  }
}

public struct Events: AsyncSequence, Sendable {
  let client: TurmsClient

  public func makeAsyncIterator() -> Iterator {
    Iterator(client: client, wakeUps: client.bridge.watch(wantsRepeats: true).makeAsyncIterator())
  }

  public struct Iterator: AsyncIteratorProtocol {
    let client: TurmsClient
    var wakeUps: AsyncStream<State>.Iterator

    public mutating func next() async -> Event? {
      repeat {
        while let taken = client.bridge.nextEvent(TURMS_TAKE_OTHERS) {
          defer { turms_event_free(taken) }
          if let event = taken.event { return event }
        }
      } while await wakeUps.next() != nil
      return nil
    }
  }
}
