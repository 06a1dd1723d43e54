import SwiftSyntax

/// The statements of a file that only a main file may have.
struct TopLevelCode: Sendable {
    /// Each statement, with the semicolon after it.
    let statements: [Range<Int>]
    /// The statements that may have a value.
    let expressions: [Range<Int>]
    /// Whether a statement or the initial value of a variable awaits, and not merely a closure or function in it.
    let awaits: Bool

    var isEmpty: Bool { statements.isEmpty }

    init(_ items: [ListItem]) {
        statements = items.filter { Self.isStatement($0.node) }.map { item in
            let range = item.node.byteRange
            guard let semicolon = item.semicolon, semicolon.presence == .present else { return range }
            return range.lowerBound..<semicolon.byteRange.upperBound
        }
        expressions = items.filter { Self.isStatement($0.node) && $0.node.mayHaveValue }.map(\.node.byteRange)
        awaits = items.contains { Effects(of: $0.node).awaits }
    }

    private static func isStatement(_ node: Syntax) -> Bool {
        if let variable = node.as(VariableDeclSyntax.self) { return variable.isAsyncLet }
        // A macro by itself, such as `#warning("…")`, may stand in any file.
        return !node.is(DeclSyntax.self) && !node.is(MacroExpansionExprSyntax.self) && !node.is(MissingExprSyntax.self)
    }
}

extension Syntax {
    /// Whether this is an expression, other than an assignment.
    var mayHaveValue: Bool {
        self.is(ExprSyntax.self)
            && self.as(SequenceExprSyntax.self)?.elements.contains { $0.is(AssignmentExprSyntax.self) } != true
    }
}
