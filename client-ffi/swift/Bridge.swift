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
    let callback: turms_ready_callback = { context in
      if let context { Unmanaged<Bridge>.fromOpaque(context).takeUnretainedValue().onReady() }
    }
    turms_client_on_ready(handle, callback, Unmanaged.passUnretained(self).toOpaque())
  }

  /// Freeing waits for the callback, which may be what has called this.
  func release() {
    DispatchQueue.global().async { _ = withExtendedLifetime(self) { turms_client_free(self.handle) } }
  }

  /// The caller frees it.
  func nextEvent(_ take: turms_take) -> NativeEvent? {
    var event: NativeEvent?
    turms_client_next_event(handle, take, 0, &event)
    return event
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

  /// All completions share one turn of the lock, for which the app's threads would otherwise keep contending.
  private func onReady() {
    let (state, completions) = (state, Array(AnyIterator { self.nextEvent(TURMS_TAKE_COMPLETIONS) }))
    var resumptions = [CheckedContinuation<Void, Never>]()
    let streams = lock.withLock {
      for event in completions {
        resumptions += calls.removeValue(forKey: event.pointee.call)?.finish(event) ?? []
      }
      defer { lastState = state }
      return watchers.values.filter { $0.wantsRepeats || state != lastState }.map(\.stream)
    }
    for continuation in resumptions { continuation.resume() }
    for event in completions { turms_event_free(event) }
    for stream in streams {
      stream.yield(state)
      if state == .closed { stream.finish() }
    }
  }
}

protocol Finishing: AnyObject {
  /// Needs the lock, and returns who waits.
  func finish(_ event: NativeEvent) -> [CheckedContinuation<Void, Never>]
}

/// A request that is already queued.
public final class Call<T: Sendable>: Finishing, @unchecked Sendable {
  private let client: TurmsClient
  private let read: (NativeEvent) -> T
  private var outcome: Result<T, TurmsError>?
  private var waiting: [CheckedContinuation<Void, Never>] = []
  var id: turms_call = 0

  init(client: TurmsClient, read: @escaping (NativeEvent) -> T) {
    (self.client, self.read) = (client, read)
  }

  /// Cancelling the task that waits for it cancels the call.
  public var value: T {
    get async throws {
      let lock = client.bridge.lock
      while true {
        if let outcome = lock.withLock({ outcome }) { return try outcome.get() }
        await withTaskCancellationHandler {
          await withCheckedContinuation { continuation in
            lock.withLock { outcome == nil ? waiting.append(continuation) : continuation.resume() }
          }
        } onCancel: {
          cancel()
        }
      }
    }
  }

  /// It is too late for a send that may have left, which takes its course.
  public func cancel() { turms_client_cancel(client.bridge.handle, id) }

  func finish(_ event: NativeEvent) -> [CheckedContinuation<Void, Never>] {
    outcome = event.error.map { .failure($0) } ?? .success(read(event))
    return waiting
  }
}
