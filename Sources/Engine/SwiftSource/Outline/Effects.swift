import SwiftSyntax

/// Whether code itself awaits or may throw, and not merely a closure, a function or a type in it.
struct Effects: Sendable {
    fileprivate(set) var awaits: Bool = false
    fileprivate(set) var mayThrow: Bool = false

    init(of node: some SyntaxProtocol) {
        let finder = EffectFinder(viewMode: .sourceAccurate)
        finder.walk(node)
        self = finder.effects
    }

    fileprivate init() {}
}

private final class EffectFinder: SyntaxVisitor {
    private(set) var effects = Effects()

    override func visit(_ node: ClosureExprSyntax) -> SyntaxVisitorContinueKind { .skipChildren }
    override func visit(_ node: FunctionDeclSyntax) -> SyntaxVisitorContinueKind { .skipChildren }
    override func visit(_ node: AccessorBlockSyntax) -> SyntaxVisitorContinueKind { .skipChildren }
    override func visit(_ node: MemberBlockSyntax) -> SyntaxVisitorContinueKind { .skipChildren }

    override func visitPost(_ node: AwaitExprSyntax) { effects.awaits = true }

    override func visitPost(_ node: ThrowStmtSyntax) { effects.mayThrow = true }

    override func visitPost(_ node: TryExprSyntax) {
        if node.questionOrExclamationMark == nil { effects.mayThrow = true }
    }

    override func visitPost(_ node: ForStmtSyntax) {
        if node.awaitKeyword != nil { effects.awaits = true }
        if node.tryKeyword != nil { effects.mayThrow = true }
    }

    override func visitPost(_ node: VariableDeclSyntax) {
        if node.isAsyncLet { effects.awaits = true }
    }
}

extension VariableDeclSyntax {
    var isAsyncLet: Bool { modifiers.contains { $0.name.text == "async" } }
}
