// swift-tools-version:6.0
import PackageDescription

let package = Package(
  name: "TurmsClient",
  platforms: [.iOS(.v16), .macOS(.v13)],
  products: [.library(name: "TurmsClient", targets: ["TurmsClient"])],
  targets: [
    .systemLibrary(name: "CTurmsClient", path: "include"),
    .target(name: "TurmsClient", dependencies: ["CTurmsClient"], path: "client-ffi/swift"),
    .executableTarget(name: "chat", dependencies: ["TurmsClient"], path: "examples/swift/chat"),
    .executableTarget(name: "throughput", dependencies: ["TurmsClient"], path: "examples/swift/throughput"),
  ]
)
