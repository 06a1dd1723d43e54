// swift-format-ignore-file: AlwaysUseLowerCamelCase

import Foundation

/// Sends a line to oplab, which shows it as logged and not as printed.
@_silgen_name("oplab_log") func writeLog(_ line: String)

public enum OSLogType: Sendable { case `default`, info, debug, error, fault }

/// Stands in for a log's subsystem and category, which oplab does not show.
public final class OSLog: Sendable {
    public static let `default`: OSLog = OSLog(subsystem: "", category: "")

    public init(subsystem: String, category: String) {}
}

/// A message to log. Privacy is accepted and ignored, so every value is shown.
public struct OSLogMessage: ExpressibleByStringInterpolation {
    public enum Privacy: Sendable { case auto, `public`, `private`, sensitive }

    public struct StringInterpolation: StringInterpolationProtocol {
        var text = ""

        public init(literalCapacity: Int, interpolationCount: Int) {}

        public mutating func appendLiteral(_ literal: String) { text += literal }
        public mutating func appendInterpolation(_ value: some Any, privacy: Privacy = .auto) { text += "\(value)" }
    }

    let text: String

    public init(stringLiteral text: String) { self.text = text }
    public init(stringInterpolation: StringInterpolation) { text = stringInterpolation.text }
}

/// Stands in for Apple's logger. Every level is written alike.
public struct Logger: Sendable {
    public init() {}
    public init(_ log: OSLog) {}
    public init(subsystem: String, category: String) {}

    public func log(level: OSLogType = .default, _ message: OSLogMessage) { writeLog(message.text) }
    public func trace(_ message: OSLogMessage) { log(message) }
    public func debug(_ message: OSLogMessage) { log(message) }
    public func info(_ message: OSLogMessage) { log(message) }
    public func notice(_ message: OSLogMessage) { log(message) }
    public func warning(_ message: OSLogMessage) { log(message) }
    public func error(_ message: OSLogMessage) { log(message) }
    public func critical(_ message: OSLogMessage) { log(message) }
    public func fault(_ message: OSLogMessage) { log(message) }
}

/// Logs a format string with its values.
public func os_log(_ format: OSLogMessage, log: OSLog = .default, type: OSLogType = .default, _ values: Any...) {
    writeLog(fill(format.text, with: values))
}

public func os_log(_ type: OSLogType, log: OSLog = .default, _ format: OSLogMessage, _ values: Any...) {
    writeLog(fill(format.text, with: values))
}

/// Replaces each specifier in a format, such as `%d` or `%{public}@`, with the next value's description.
private func fill(_ format: String, with values: [Any]) -> String {
    var values = values[...]
    return format.replacing(/%(\{[^}]*\})?[0-9.l]*[@a-zA-Z]/) { match in
        values.popFirst().map { "\($0)" } ?? String(match.0)
    }
}
