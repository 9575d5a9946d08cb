// Pipelined sends from user 1 to user 2, who is offline. The server's rate limit must be lifted.

import TurmsClient

func send(_ count: Int, window: Int, url: String) async throws -> Duration {
  let (client, text) = (try TurmsClient(url: url), String(repeating: "x", count: 100))
  try await client.login(userId: 1, password: "secret", deviceType: .desktop)
  var sends = [Call<Int64?>?](repeating: nil, count: window)
  let start = ContinuousClock.now
  for number in 0..<count + window {
    if let earlier = sends[number % window], try await earlier.value == nil { fatalError("a message has no id") }
    sends[number % window] =
      number < count ? try client.sendMessage(isGroupMessage: false, targetId: 2, text: text) : nil
  }
  return .now - start
}

let count = 2_000_000
let (seconds, attoseconds) = try await send(count, window: 8192, url: CommandLine.arguments[1]).components
print(Int64(count) * 1000 / (seconds * 1000 + attoseconds / 1_000_000_000_000_000), "sends a second")
