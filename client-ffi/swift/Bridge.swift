import CTurmsClient
import Foundation

/// What the native callback reaches. It outlives its `TurmsClient` until the native client is freed.
final class Bridge: @unchecked Sendable {
  let handle: OpaquePointer
  /// For what follows, and for each `Call`.
  let lock = NSLock()
  var calls: [turms_call: any Finishing] = [:]
  private var watchers: [UUID: (wantsRepeats: Bool, stream: AsyncStream<State>.Continuation)] = [:]
  private var lastState = State.loggedOut

  var state: State { State(rawValue: turms_client_state(handle)) ?? .closed }

  init(url: String, config: Config) throws {
    let native = turms_config_new()
    defer { turms_config_free(native) }
    for case (let option, let value?) in config.options {
      try verify(turms_config_set(native, option, UInt64(clamping: value)))
    }
    try config.trustedRoots.map { try verify(turms_config_trust(native, $0)) }
    var client: OpaquePointer?
    try verify(turms_client_new(url, native, &client))
    guard let client else { throw TurmsError(code: TURMS_ERROR_NULL, reason: "no client was made") }
    handle = client
    let callback: turms_ready_callback = { $0.map(Unmanaged<Bridge>.fromOpaque)?.takeUnretainedValue().onReady() }
    turms_client_on_ready(handle, callback, Unmanaged.passUnretained(self).toOpaque())
  }

  /// Freeing waits for the callback, which may be what has called this.
  func release() {
    DispatchQueue.global().async { _ = withExtendedLifetime(self) { turms_client_free(self.handle) } }
  }

  func withNextEvent<T>(_ take: turms_take, _ read: (NativeEvent) -> T) -> T? {
    var event: NativeEvent?
    turms_client_next_event(handle, take, 0, &event)
    defer { turms_event_free(event) }
    return event.map(read)
  }

  /// With repeats, it yields whenever there may be new events.
  func watch(wantsRepeats: Bool) -> AsyncStream<State> {
    let (id, (states, stream)) = (UUID(), AsyncStream.makeStream(of: State.self, bufferingPolicy: .bufferingNewest(1)))
    let isOver = lock.withLock {
      watchers[id] = (wantsRepeats, stream)
      stream.yield(lastState)
      return lastState == .closed
    }
    stream.onTermination = { [weak self] _ in _ = self?.lock.withLock { self?.watchers.removeValue(forKey: id) } }
    if isOver { stream.finish() }
    return states
  }

  private func onReady() {
    let finish = { (event: NativeEvent) in self.lock.withLock { self.calls.removeValue(forKey: event.pointee.call) }?.finish(event) }
    let state = state
    while withNextEvent(TURMS_TAKE_COMPLETIONS, finish) != nil {}
    let streams = lock.withLock {
      defer { lastState = state }
      return watchers.values.filter { $0.wantsRepeats || state != lastState }.map(\.stream)
    }
    for stream in streams {
      stream.yield(state)
      if state == .closed { stream.finish() }
    }
  }
}

protocol Finishing: AnyObject {
  func finish(_ event: NativeEvent)
}

/// A request that is already queued.
public final class Call<T: Sendable>: Finishing, @unchecked Sendable {
  private let client: TurmsClient
  private let read: (NativeEvent) -> T
  private var outcome: Result<T, TurmsError>?
  private var waiting: [CheckedContinuation<Result<T, TurmsError>, Never>] = []
  var id: turms_call = 0

  init(client: TurmsClient, read: @escaping (NativeEvent) -> T) {
    (self.client, self.read) = (client, read)
  }

  /// Cancelling the task that waits for it cancels the call.
  public var value: T {
    get async throws {
      let lock = client.bridge.lock
      if let outcome = lock.withLock({ outcome }) { return try outcome.get() }
      return try await withTaskCancellationHandler {
        await withCheckedContinuation { continuation in
          lock.withLock { if let outcome { continuation.resume(returning: outcome) } else { waiting.append(continuation) } }
        }
      } onCancel: {
        cancel()
      }.get()
    }
  }

  /// It is too late for a send that may have left, which takes its course.
  public func cancel() { turms_client_cancel(client.bridge.handle, id) }

  func finish(_ event: NativeEvent) {
    let result: Result<T, TurmsError> = event.error.map { .failure($0) } ?? .success(read(event))
    client.bridge.lock.withLock { outcome = result }
    for continuation in waiting { continuation.resume(returning: result) }
  }
}
