import SourceSpans
import Trace

/// A statement of the program.
struct Site: Hashable {
    let place: Place
    /// The statement's column, or nil if only its line is known.
    var column: Int?
}

/// Looks up what the trace's spans say of a statement.
final class SourceIndex {
    /// What is known of one statement.
    final class Facts {
        /// The roles of the statement itself, and of the loops and completion blocks around it.
        fileprivate(set) var roles: Set<SourceSpan.Role> = []
        /// The bodies of operations' code that the statement is in, the outermost first.
        fileprivate(set) var bodies: [Body] = []
        /// The innermost loop around the statement that may be waiting for another thread.
        fileprivate(set) var poll: SourceSpan?

        /// Whether the statement is in an operation's code, and not in a helper, a getter or generated code.
        var isOperationCode: Bool { !bodies.isEmpty }

        /// Whether the statement does more than enter its method, steer, or call `super`.
        func isAction(at site: Site) -> Bool {
            let isEntry =
                bodies.last.map { ($0.span.line, $0.span.column) == (site.place.line, site.column ?? 0) } == true
            return !isEntry && roles.isDisjoint(with: [.callsSuper, .condition, .exit])
        }
    }

    /// A method, a block or a closure.
    struct Body: Equatable {
        let span: SourceSpan
        /// The further roles that it has.
        var traits: Set<SourceSpan.Role> = []
    }

    private let spansByFile: [Int: [SourceSpan]]
    private var known: [Site: Facts] = [:]

    init(_ spans: [SourceSpan]) { spansByFile = Dictionary(grouping: spans, by: \.file) }

    func facts(at site: Site) -> Facts {
        if let facts = known[site] { return facts }
        let facts = Facts()
        // A body's own span comes before those of its traits, and an outer body before an inner one.
        for span in spansByFile[site.place.file] ?? [] where span.contains(line: site.place.line, column: site.column) {
            switch span.role {
            case .method, .block, .closure: facts.bodies.append(Body(span: span))
            case .handler, .callsBack, .ends:
                if !facts.bodies.isEmpty { facts.bodies[facts.bodies.count - 1].traits.insert(span.role) }
            case .poll: facts.poll = facts.poll ?? span
            default: facts.roles.insert(span.role)
            }
        }
        known[site] = facts
        return facts
    }

    func has(_ role: SourceSpan.Role, at site: Site?) -> Bool {
        site.map { facts(at: $0).roles.contains(role) } == true
    }

    /// Whether any span of the program has one of these roles.
    func hasAny(_ roles: SourceSpan.Role...) -> Bool {
        spansByFile.values.joined().contains { roles.contains($0.role) }
    }

    /// Where one of an operation's classes has an override with this role.
    func override(_ role: SourceSpan.Role, of operation: OperationHistory) -> Place? {
        spansByFile.values.joined().first { $0.role == role && operation.isInstance(of: $0.owner) }
            .map { Place(file: $0.file, line: $0.line) }
    }

    /// A closure that only cancels or finishes, and is written in the same body as a statement.
    func endingClosure(beside site: Site) -> Place? {
        guard let body = facts(at: site).bodies.last?.span else { return nil }
        return spansByFile[body.file]?.first { span in
            span.role == .ends && (span.line, span.column) > (body.line, body.column)
                && body.contains(line: span.line, column: span.column)
        }.map { Place(file: $0.file, line: $0.line) }
    }

    /// The innermost of these nested statements that is operations' code.
    func ownLine(in stack: [Site]) -> Place? { stack.last { facts(at: $0).isOperationCode }?.place }
}
