import SwiftSyntax

/// The statements of a file that only a main file may have.
struct TopLevelCode: Sendable {
    /// Each statement, with the semicolon after it.
    let statements: [Range<Int>]
    /// Whether a statement or the initial value of a variable awaits, and not merely a closure or function in it.
    let awaits: Bool

    var isEmpty: Bool { statements.isEmpty }

    init(_ items: [ListItem]) {
        statements = items.filter { Self.isStatement($0.node) }.map { item in
            let range = item.node.byteRange
            guard let semicolon = item.semicolon, semicolon.presence == .present else { return range }
            return range.lowerBound..<semicolon.byteRange.upperBound
        }
        let finder = AwaitFinder(viewMode: .sourceAccurate)
        for item in items { finder.walk(item.node) }
        awaits = finder.hasFound
    }

    private static func isStatement(_ node: Syntax) -> Bool {
        if let variable = node.as(VariableDeclSyntax.self) { return variable.isAsyncLet }
        // A macro by itself, such as `#warning("…")`, may stand in any file.
        return !node.is(DeclSyntax.self) && !node.is(MacroExpansionExprSyntax.self) && !node.is(MissingExprSyntax.self)
    }
}

/// Looks for a suspension point outside whatever has a body of its own.
private final class AwaitFinder: SyntaxVisitor {
    private(set) var hasFound = false

    override func visit(_ node: ClosureExprSyntax) -> SyntaxVisitorContinueKind { .skipChildren }
    override func visit(_ node: FunctionDeclSyntax) -> SyntaxVisitorContinueKind { .skipChildren }
    override func visit(_ node: AccessorBlockSyntax) -> SyntaxVisitorContinueKind { .skipChildren }
    override func visit(_ node: MemberBlockSyntax) -> SyntaxVisitorContinueKind { .skipChildren }

    override func visitPost(_ node: AwaitExprSyntax) { hasFound = true }

    override func visitPost(_ node: ForStmtSyntax) {
        if node.awaitKeyword != nil { hasFound = true }
    }

    override func visitPost(_ node: VariableDeclSyntax) {
        if node.isAsyncLet { hasFound = true }
    }
}

extension VariableDeclSyntax {
    fileprivate var isAsyncLet: Bool { modifiers.contains { $0.name.text == "async" } }
}
