/// How to run a program that has been built.
package struct RunOptions: Sendable {
    package static let defaultTimeout: Double = 10

    package var timeout: Double = defaultTimeout
    /// Wait out the timeout even when the program is known to be stuck.
    package var countsDown: Bool = false
    package var schedule: Schedule?
    package var environment: [String: String] = [:]

    package init() {}
}
