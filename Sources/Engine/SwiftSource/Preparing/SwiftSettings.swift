import Messages

/// The settings of an Xcode target or a package that change what Swift means. Each is nil where nobody has chosen.
package struct SwiftSettings: Sendable, Hashable, Codable {
    /// The isolation of declarations that state none.
    package enum Isolation: String, Sendable, Codable, CaseIterable, CustomStringConvertible {
        case mainActor = "MainActor"
        case nonisolated

        package var description: String { rawValue }
    }

    /// The language mode, 5 or 6. Without one it is 5.
    package var languageMode: Int?
    package var defaultIsolation: Isolation?
    /// Whether the features that Xcode calls Approachable Concurrency are on.
    package var isApproachable: Bool?

    package init(languageMode: Int? = nil, defaultIsolation: Isolation? = nil, isApproachable: Bool? = nil) {
        self.languageMode = languageMode
        self.defaultIsolation = defaultIsolation
        self.isApproachable = isApproachable
    }

    /// Whether these settings compile code as no settings do.
    package var isUsual: Bool { languageMode ?? 5 == 5 && defaultIsolation != .mainActor && isApproachable != true }

    /// These settings, with whatever `choices` has chosen in their place.
    package func overridden(by choices: SwiftSettings) -> SwiftSettings {
        SwiftSettings(
            languageMode: choices.languageMode ?? languageMode,
            defaultIsolation: choices.defaultIsolation ?? defaultIsolation,
            isApproachable: choices.isApproachable ?? isApproachable)
    }

    /// The settings that have been chosen, in words.
    package var summary: Message {
        let parts = [
            languageMode.map { Message("Swift \($0) mode") },
            defaultIsolation.map { Message("default isolation \($0.rawValue)") },
            isApproachable == true ? Message("approachable concurrency") : nil,
        ]
        return Message(joining: parts.compactMap(\.self), separator: ", ")
    }
}
