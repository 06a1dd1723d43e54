import SwiftSource

// Which of a class's members lead to which others, going by their names.
extension OperationClass {
    /// The member names that `first` leads to, its own included, the nearest first.
    func names(reachedFrom first: [String]) -> [String] {
        let known = Set(members.map(\.member.name))
        var reached = first
        var seen = Set(reached)
        var position = 0
        while position < reached.count {
            let name = reached[position]
            var next = bodies(of: name).flatMap { $0.member.namesUsedOnSelf(among: known) }
            if name == "start", reachesFoundationsStart { next.append("main") }
            reached += next.filter { ($0 == "main" || known.contains($0)) && seen.insert($0).inserted }
            position += 1
        }
        return reached
    }

    /// The declarations that run when a name is used: the nearest class's, and those that it calls through `super`.
    func bodies(of name: String) -> [Inherited] {
        var running: [Inherited] = []
        for candidate in members where candidate.member.name == name && candidate.member.kind != .initializer {
            let override = running.last { $0.member.fullName == candidate.member.fullName }
            if override.map({ $0.owner == candidate.owner || $0.member.callsSuper }) ?? true {
                running.append(candidate)
            }
        }
        return running
    }

    /// Whether starting reaches Foundation's own `start()`, which calls `main()`.
    private var reachesFoundationsStart: Bool { bodies(of: "start").allSatisfy(\.member.callsSuper) }
}

extension Member {
    /// The member's name with its argument labels, as in `finish(with:)`.
    var fullName: String {
        let labels = (signature?.parameters ?? []).map { "\($0.label ?? "_"):" }
        return "\(name)(\(labels.joined()))"
    }

    var callsSuper: Bool { body?.calls.contains { $0.name == name && $0.receiver == .named("super") } == true }

    /// The names that the member's body calls on `self`, or hands over to be called.
    var callsOnSelf: [String] { ((body?.calls ?? []) + (body?.passed ?? [])).filter(isOnSelf).map(\.name) }

    /// Whether a call is made on `self`, which a closure often holds weakly under another name.
    func isOnSelf(_ call: Call) -> Bool {
        switch call.receiver {
        case .implicit, .optional: true
        case .named(let name):
            name.lowercased().hasSuffix("self") || body?.words.contains(["let", name, "self"]) == true
        case .other: false
        }
    }

    /// The names that the member calls on `self`, and the properties that it mentions, since an observer or a setter
    /// may lead on.
    fileprivate func namesUsedOnSelf(among known: Set<String>) -> [String] {
        let called = Set((body?.calls ?? []).map(\.name))
        return callsOnSelf + (body?.words ?? []).filter { $0 != "main" && known.contains($0) && !called.contains($0) }
    }
}
