import Messages
import SwiftSource

/// The version of a Swift compiler, and what it can compile.
struct SwiftVersion {
    /// The first version that has a default isolation and approachable concurrency.
    private static let withDefaultIsolation = "6.2"

    private let number: String

    /// Takes the first version number in a text, such as the line that `swiftc --version` prints.
    init(_ text: String) { number = String(text.drop { !$0.isNumber }.prefix { $0.isNumber || $0 == "." }) }

    var hasDefaultIsolation: Bool { !isOlder(than: Self.withDefaultIsolation) }

    func isOlder(than other: String) -> Bool {
        func parts(_ version: String) -> [Int] { version.split(separator: ".").compactMap { Int($0) } }
        return parts(number).lexicographicallyPrecedes(parts(other))
    }

    /// A source without what this compiler lacks, and can do without.
    func adapting(_ source: String) -> String { isOlder(than: "6.1") ? blankingNonisolatedTypes(in: source) : source }

    func requireSupport(for settings: SwiftSettings) throws(Failure) {
        let lacking = SwiftSettings(
            defaultIsolation: settings.defaultIsolation == .mainActor ? .mainActor : nil,
            isApproachable: settings.isApproachable)
        guard !hasDefaultIsolation, !lacking.isUsual else { return }
        throw Failure(
            tr(
                "This compiler is Swift \(number), and Swift \(Self.withDefaultIsolation) is needed for: \(lacking.summary)."
            ),
            fix: tr("Install a later Swift from https://www.swift.org/install and put it first on PATH."))
    }
}
