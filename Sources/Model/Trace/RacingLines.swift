extension Trace {
    /// The statement that a schedule held, and the one on another thread that overtook it. Nil if nothing was held.
    package var race: (held: Event, overtaker: Event?)? {
        let holds = events.indices.filter { events[$0].kind.name == .hold }
        guard let first = holds.first else { return nil }
        let held = events[first]
        let release = holds.dropFirst().first ?? events.count
        let meanwhile = events[first..<release].filter { $0.thread != held.thread }
        // The overtaker that matters is the one that changed the held operation's state.
        let change = meanwhile.firstIndex { $0.changesState(of: held.op) }
        let cause = change.flatMap { index in
            meanwhile[..<index].last { $0.thread == meanwhile[index].thread && $0.isOutermostStatement }
        }
        return (held, cause ?? meanwhile.first(where: \.isOutermostStatement))
    }
}

extension Event {
    fileprivate var isOutermostStatement: Bool {
        if case .statement(_, depth: 0) = kind { place != nil } else { false }
    }

    /// Whether the event is a cancel, or the program's notification for this operation (for any, if `label` is nil).
    fileprivate func changesState(of label: String?) -> Bool {
        guard let change else { return call?.action == .cancel }
        return change.origin != .foundation && (label == nil || op == label)
    }
}
