import Messages
import Trace

/// A statement about a run, in the small language that docs/authors.md describes.
package struct Condition: Sendable, Equatable {
    enum Test: Sendable, Equatable {
        case order([Mark])
        case count(Mark, Comparison)
        case time(Mark, Comparison)
        case onMainThread(Mark)
        case outcome(Outcome)
        case finding(String)
    }

    struct Clause: Sendable, Equatable {
        let isNegated: Bool
        let test: Test
    }

    struct Comparison: Sendable, Equatable {
        let sign: String
        let bound: Double

        func holds(_ value: Double) -> Bool {
            sign == "<" ? value < bound : sign == ">" ? value > bound : value == bound
        }
    }

    package let text: String
    let clauses: [Clause]

    package init(_ text: String) throws(Failure) {
        var parser = try ConditionParser(text)
        self.text = text
        clauses = try parser.clauses()
    }

    package func holds(in trace: Trace) -> Bool {
        clauses.allSatisfy { Self.holds($0.test, in: trace) != $0.isNegated }
    }

    /// The first thing that it asks for and the run did not give, as a sentence.
    package func shortfall(in trace: Trace) -> String? {
        guard let clause = clauses.first(where: { Self.holds($0.test, in: trace) == $0.isNegated }) else { return nil }
        switch (clause.test, clause.isNegated) {
        case (.order(let marks), false):
            return marks.lazy.compactMap { $0.absence(in: trace) }.first
                ?? tr("Expected in this order: \(marks.map(\.description).joined(separator: ", ")).")
        case (.order(let marks), true):
            return tr("This should not have happened: \(marks.map(\.description).joined(separator: " < ")).")
        case (.count(let mark, let comparison), false):
            let expected = "\(comparison.sign) \(decimal(comparison.bound, places: 0))"
            return tr("The count of \(mark) was \(trace.events.count(where: mark.matches)), and should be \(expected).")
        default: return tr("This did not hold: \(text)")
        }
    }

    private static func holds(_ test: Test, in trace: Trace) -> Bool {
        switch test {
        case .order(let marks):
            let positions = marks.compactMap { $0.position(in: trace) }
            return positions.count == marks.count && zip(positions, positions.dropFirst()).allSatisfy(<)
        case .count(let mark, let comparison): return comparison.holds(Double(trace.events.count(where: mark.matches)))
        case .time(let mark, let comparison):
            return mark.position(in: trace).flatMap { trace.events[$0].time }.map(comparison.holds) ?? false
        case .onMainThread(let mark):
            return mark.position(in: trace).map { trace.events[$0].thread } == Event.mainThread
        case .outcome(let outcome): return trace.ending.outcome == outcome
        case .finding(let code): return trace.findings.contains { $0.code == code }
        }
    }
}

/// Names an event of a run.
package struct Mark: Sendable, Equatable, CustomStringConvertible {
    enum Subject: Sendable, Equatable {
        case printed(String)
        case change(Change.Phase, key: String, value: Bool?)
        case call(OperationCall.Action)
    }

    let isLast: Bool
    let op: String?
    let subject: Subject

    package var description: String {
        let what =
            switch subject {
            case .printed(let text): "\"\(text)\""
            case .change(let phase, let key, let value): Change(phase, key, value: value).summary
            case .call(let action): action.rawValue
            }
        return [isLast ? "last" : nil, op, what].compactMap(\.self).joined(separator: " ")
    }

    func absence(in trace: Trace) -> String? {
        position(in: trace) == nil ? tr("Expected \(self), which never came.") : nil
    }

    func matches(_ event: Event) -> Bool {
        if let op, event.op != op, event.op?.hasPrefix(op + "#") != true { return false }
        switch (subject, event.kind) {
        case (.printed(let text), .output(let line, _)): return line.contains(text)
        case (.change(let phase, let key, let value), .kvo(let change)):
            return change.phase == phase && change.key == key && (value == nil || value == change.value)
        case (.call(let action), .operation(let move)): return move.action == action
        default: return false
        }
    }

    func position(in trace: Trace) -> Int? {
        isLast ? trace.events.lastIndex(where: matches) : trace.events.firstIndex(where: matches)
    }
}
