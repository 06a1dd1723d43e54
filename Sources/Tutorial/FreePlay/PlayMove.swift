import Messages

/// A move in free play.
package enum PlayMove: Equatable, Sendable {
    package enum Kind: String, CaseIterable, Sendable { case sync, async, manual }

    package enum Priority: Int, CaseIterable, Sendable {
        case veryLow = -8
        case low = -4
        case normal = 0
        case high = 4
        case veryHigh = 8

        package static let names: [String] = ["very-low", "low", "normal", "high", "very-high"]
    }

    case new(String, Kind, seconds: Double?)
    case after(String, dependency: String)
    case add([String])
    case start(String)
    case finish(String)
    case cancel([String])
    case priority(String, Priority)
    /// Sets how many operations the queue runs at once. Nil leaves that to the queue.
    case width(Int?)
    case suspend, resume

    package static var usages: [PlayUsage] {
        [
            PlayUsage(
                "new", "NAME sync|async|manual [SECONDS]",
                tr("Make an operation. A manual one runs until you finish it")),
            PlayUsage("after", "B A", tr("Make B depend on A")),
            PlayUsage("add", "NAME...", tr("Add to the queue")),
            PlayUsage("start", "NAME", tr("Call start() by hand")),
            PlayUsage("finish", "NAME", tr("Finish an asynchronous or manual operation")),
            PlayUsage("cancel", "NAME...", tr("Call cancel()")),
            PlayUsage("priority", "NAME LEVEL", tr("Set queuePriority, from very-low to very-high")),
            PlayUsage("width", "N|auto", tr("Set maxConcurrentOperationCount")),
            PlayUsage("suspend", "", tr("Stop the queue from starting operations")),
            PlayUsage("resume", "", tr("Let it start them again")),
        ]
    }

    /// Parses a move from typed words, or gives nil when the first word is not one of the moves.
    package init?(_ words: [String]) throws(Failure) {
        guard let usage = Self.usages.first(where: { $0.word == words.first?.lowercased() }) else { return nil }
        let rest = words.dropFirst().flatMap {
            usage.arguments.contains("...") ? $0.split(separator: ",").map(String.init) : [$0]
        }
        let misuse = usage.misuse
        switch (usage.word, rest.count) {
        case ("new", 2...3):
            guard let kind = Kind(rawValue: rest[1].lowercased()) else { throw misuse }
            self = try Self.making(rest[0], kind, seconds: rest.dropFirst(2).first)
        case ("after", 2): self = .after(rest[0], dependency: rest[1])
        case ("add", 1...): self = .add(rest)
        case ("start", 1): self = .start(rest[0])
        case ("finish", 1): self = .finish(rest[0])
        case ("cancel", 1...): self = .cancel(rest)
        case ("priority", 2):
            let level = rest[1].lowercased().filter(\.isLetter)
            guard let priority = Priority.allCases.first(where: { "\($0)".lowercased() == level }) else {
                throw .invalid(rest[1], for: "priority", examples: Priority.names)
            }
            self = .priority(rest[0], priority)
        case ("width", 1):
            let width = ["auto", "default"].contains(rest[0]) ? -1 : Int32(rest[0])
            guard let width else { throw misuse }
            guard width >= -1 else {
                throw Failure(tr("A negative width is a fatal error in Foundation."), fix: misuse.fix)
            }
            self = .width(width == -1 ? nil : Int(width))
        case ("suspend", 0): self = .suspend
        case ("resume", 0): self = .resume
        default: throw misuse
        }
    }

    private static func making(_ name: String, _ kind: Kind, seconds: String?) throws(Failure) -> PlayMove {
        guard (1...24).contains(name.count), name.allSatisfy({ $0.isLetter || $0.isNumber || "-_".contains($0) }) else {
            throw Failure(tr("\"\(name)\" cannot be a name."), fix: tr("Use up to 24 letters, digits, - and _."))
        }
        guard kind == .manual else { return .new(name, kind, seconds: try Self.seconds(seconds ?? "1")) }
        guard seconds == nil else {
            throw Failure(
                tr("A manual operation takes no time of its own."),
                fix: tr("Leave the seconds out, and end it with finish."))
        }
        return .new(name, kind, seconds: nil)
    }

    /// Parses a number of seconds, written like `2`, `0.5`, `0,5` or `2s`.
    package static func seconds(_ text: String) throws(Failure) -> Double {
        let number = text.hasSuffix("s") ? String(text.dropLast()) : text
        guard let seconds = Double(number.replacing(",", with: ".")), (0...3600).contains(seconds) else {
            throw Failure(tr("\"\(text)\" is not a number of seconds."), fix: tr("Give one from 0 to 3600."))
        }
        return seconds
    }

    /// The operations that must exist already.
    var subjects: [String] {
        switch self {
        case .after(let name, let dependency): [name, dependency]
        case .add(let names), .cancel(let names): names
        case .start(let name), .finish(let name), .priority(let name, _): [name]
        case .new, .width, .suspend, .resume: []
        }
    }

    /// The move as a line of input for Resources/play/commands.swift.
    var line: String {
        switch self {
        case .new(let name, let kind, let seconds):
            "\(kind == .sync ? "sync" : "async") \(name) \(seconds.map { "\($0)" } ?? "never")"
        case .after(let name, let dependency): "after \(name) \(dependency)"
        case .add(let names): "add " + names.joined(separator: " ")
        case .start(let name): "start \(name)"
        case .finish(let name): "finish \(name)"
        case .cancel(let names): "cancel " + names.joined(separator: " ")
        case .priority(let name, let priority): "priority \(name) \(priority.rawValue)"
        case .width(let width): "width \(width ?? -1)"
        case .suspend: "suspend"
        case .resume: "resume"
        }
    }
}

/// How one of free play's commands is written, and what it does.
package struct PlayUsage {
    package let word: String
    package let arguments: String
    package let summary: String

    package init(_ word: String, _ arguments: String, _ summary: String) {
        self.word = word
        self.arguments = arguments
        self.summary = summary
    }

    package var misuse: Failure { .misuse(of: word, usage: "\(word) \(arguments)") }
}
