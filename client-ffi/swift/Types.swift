import CTurmsClient

/// Nil keeps a default. `turms_client.h` explains each under `TURMS_OPTION_*`.
public struct Config: Sendable {
  public var connectTimeout, requestTimeout, heartbeatInterval, silenceTimeout, minBackoff, maxBackoff: Duration?
  public var maxFrameBytes, maxRequestBytes, maxEventBytes, maxQueuedBytes: Int?
  /// Certificates in PEM to trust in place of Mozilla's list.
  public var trustedRoots: String?

  public init() {}

  var options: [turms_option: Int?] {
    let times = [
      TURMS_OPTION_CONNECT_TIMEOUT_MS: connectTimeout, TURMS_OPTION_REQUEST_TIMEOUT_MS: requestTimeout,
      TURMS_OPTION_HEARTBEAT_INTERVAL_MS: heartbeatInterval, TURMS_OPTION_SILENCE_TIMEOUT_MS: silenceTimeout,
      TURMS_OPTION_MIN_BACKOFF_MS: minBackoff, TURMS_OPTION_MAX_BACKOFF_MS: maxBackoff,
    ]
    let sizes = [
      TURMS_OPTION_MAX_FRAME_BYTES: maxFrameBytes, TURMS_OPTION_MAX_REQUEST_BYTES: maxRequestBytes,
      TURMS_OPTION_MAX_EVENT_BYTES: maxEventBytes, TURMS_OPTION_MAX_QUEUED_BYTES: maxQueuedBytes,
    ]
    let millis = times.mapValues { $0.map { Int(exactly: ($0 / .milliseconds(1)).rounded()) ?? 0 } }
    return millis.merging(sizes) { time, _ in time }
  }
}

public enum State: Int32, Sendable {
  case loggedOut, connecting, catchingUp, online, offline, closed
}

public enum Hint: Int32, Sendable {
  case networkChanged, background, foreground
}

public struct Response<T: Sendable>: Sendable {
  public let code: Int32
  /// Nil with the codes 1001, for no content, and 1002, for up to date.
  public let data: T?
}

public struct TurmsError: Error, Equatable {
  /// The server's from 1100 up, the file store's HTTP status from 300 to 599, and below that a `TURMS_ERROR_*`.
  public let code: Int32
  public let reason: String
  /// 0 if there is none.
  public var closeStatus: Int32 = 0
}

public enum Event: Sendable {
  /// Each comes once and in its sender's order, and again only with `isChanged`.
  case received(Message)
  /// Any other relayed request, such as typing. These are not caught up on.
  indirect case notified(TurmsNotification)
  case stateChanged(State, cause: TurmsError?)
  /// The server cannot say what was missed. Load the conversations and their histories afresh.
  case reset
  /// The outcome of a send from a saved outbox.
  case resent(Message, error: TurmsError?)
}

typealias NativeEvent = UnsafeMutablePointer<turms_event>

func verify(_ result: turms_result) throws {
  if result != TURMS_OK { throw TurmsError(code: result, reason: String(cString: turms_last_error_message())) }
}

extension NativeEvent {
  var error: TurmsError? {
    guard pointee.result != TURMS_OK else { return nil }
    return TurmsError(code: pointee.result, reason: String(cString: pointee.reason), closeStatus: pointee.close_status)
  }

  func content<T: WireMessage>() -> T {
    var bytes = turms_bytes()
    turms_event_protobuf(self, &bytes)
    return T(Field(type: .delimited, bytes: ArraySlice(UnsafeBufferPointer(start: bytes.data, count: bytes.length))))
  }

  var event: Event? {
    switch pointee.kind {
    case TURMS_EVENT_MESSAGE: .received(content())
    case TURMS_EVENT_NOTIFICATION: .notified(content())
    case TURMS_EVENT_STATE: State(rawValue: pointee.state).map { .stateChanged($0, cause: error) }
    case TURMS_EVENT_RESET: .reset
    case TURMS_EVENT_RESENT: .resent(content(), error: error)
    default: nil
    }
  }
}
