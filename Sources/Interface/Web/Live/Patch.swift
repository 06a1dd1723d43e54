/// A part of the live page that can be changed by itself. It is the element with this `data-area`.
package enum Area: String, Codable, Sendable, CaseIterable {
    // The step, and what is said about it.
    case step, explanation, hints, answer, notices, choices
    // The run, and the parts of its player.
    case run, outcome, frame, lanes, clock, sources, rows, pictures, reports
    /// A list that is being scrolled, and the pictures that its frames refer to.
    case list, gallery
    /// The buttons of free play, or the threads of a game of scheduling.
    case moves
    /// What the last line gave, beside any run.
    case results
    case status, prompt
    /// Something that only the page can do. See `PageRequest`.
    case request
    // Only the server writes to these.
    case state, trouble, following, vote, hand, help

    /// The area that holds this one, and so replaces it when it is set.
    package var parent: Area? {
        switch self {
        case .outcome, .frame, .lanes, .clock, .sources, .rows, .pictures, .reports: .run
        default: nil
        }
    }

    package var isServers: Bool { [.state, .trouble, .following, .vote, .hand, .help].contains(self) }
    /// Whether the area holds a lesson's own text, which is all that may have links.
    package var holdsLessonText: Bool { [.step, .explanation, .hints, .answer].contains(self) }
    /// Whether the area holds what a program gave, which is all that one person's worker may show to another.
    package var holdsRun: Bool { self == .run || self == .results || parent == .run }
}

/// A change to one area.
package struct Patch: Codable, Sendable, Equatable {
    package let area: Area
    package let markup: String
    /// Whether the markup goes after what is there, and not in its place.
    package let adds: Bool

    package static func set(_ area: Area, _ markup: String = "") -> Patch {
        Patch(area: area, markup: markup, adds: false)
    }

    package static func add(_ area: Area, _ markup: String) -> Patch { Patch(area: area, markup: markup, adds: true) }
}

/// What a command asks the page to do, where a terminal would open an editor or take over the screen.
package enum PageRequest: String, Sendable {
    case edit, reset, step
    /// The Swift that was sent is unfinished, and goes back in the prompt for more lines.
    case continueInput
}
