// swift-format-ignore-file: AlwaysUseLowerCamelCase

import Foundation

/// Just runs `body`, since nothing is autoreleased on Linux.
public func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result { try body() }

/// Seconds on a clock that never goes back.
public func CACurrentMediaTime() -> Double { ProcessInfo.processInfo.systemUptime }

public let NSEC_PER_SEC: UInt64 = 1_000_000_000
public let NSEC_PER_MSEC: UInt64 = 1_000_000
public let NSEC_PER_USEC: UInt64 = 1000
public let USEC_PER_SEC: UInt64 = 1_000_000
public let MSEC_PER_SEC: UInt64 = 1000

/// Stands in for a playground's page. Every program keeps running under oplab, so its setting changes nothing.
public final class PlaygroundPage: @unchecked Sendable {
    public static let current: PlaygroundPage = PlaygroundPage()

    public var needsIndefiniteExecution: Bool = false

    /// The view that Xcode would show. It is only kept.
    public var liveView: Any?

    public func setLiveView(_ view: Any) { liveView = view }

    public func finishExecution() -> Never { exit(0) }
}

// swift-format-ignore: AvoidRetroactiveConformances
/// On Apple's systems a queue is an `NSObject`, and so is equal to itself alone.
extension DispatchQueue: @retroactive Equatable {
    public static func == (left: DispatchQueue, right: DispatchQueue) -> Bool { left === right }
}
