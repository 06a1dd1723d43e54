import SwiftSyntax

/// What a body, an expression or a whole file calls and mentions.
package struct Code: Sendable {
    /// The calls, in the order in which they are written, with those in closures.
    package fileprivate(set) var calls: [Call] = []
    /// The names that the code passes as arguments, any of which may be a method that is called later.
    package fileprivate(set) var passed: [Call] = []
    /// The identifiers and keywords in order, without the names of attributes and macros.
    package fileprivate(set) var words: [String] = []
    /// The number of tokens, in which the text of a string counts for one.
    package fileprivate(set) var tokenCount: Int = 0

    /// The positions of the calls and returns that stand as statements. A closure of one statement is not counted, nor
    /// is a branch that gives a value, since the compiler may not mark those.
    fileprivate(set) var statementStarts: [Int] = []
    /// The names of the functions that the code declares, at any depth.
    fileprivate(set) var functionNames: Set<String> = []
    fileprivate(set) var attributes: [AttributeUse] = []
    fileprivate(set) var keyPathMacros: [KeyPathMacro] = []
    fileprivate(set) var selectorMacros: [SelectorMacro] = []
    fileprivate(set) var keyValueCalls: [KeyValueCall] = []

    init(_ node: some SyntaxProtocol) {
        let reader = CodeReader(viewMode: .sourceAccurate)
        reader.walk(node)
        self = reader.code
        calls.sort { $0.position < $1.position }
    }

    fileprivate init() {}
}

/// Walks a tree once, and gathers what a `Code` holds.
private final class CodeReader: SyntaxVisitor {
    private(set) var code = Code()
    private var followsSigil = false

    override func visit(_ token: TokenSyntax) -> SyntaxVisitorContinueKind {
        let kind = token.tokenKind
        switch kind {
        case .stringQuote, .multilineStringQuote, .rawStringPoundDelimiter, .stringSegment:
            break
        case .identifier, .keyword:
            if followsSigil { break }
            code.words.append(token.name)
            code.tokenCount += 1
        default:
            code.tokenCount += 1
        }
        followsSigil = kind == .atSign || kind == .pound
        return .skipChildren
    }

    override func visitPost(_ node: StringLiteralExprSyntax) { code.tokenCount += 1 }

    override func visitPost(_ node: FunctionDeclSyntax) { code.functionNames.insert(node.name.name) }

    override func visitPost(_ node: AttributeSyntax) {
        if let attribute = AttributeUse(node) { code.attributes.append(attribute) }
    }

    override func visitPost(_ node: MacroExpansionExprSyntax) {
        if let keyPath = KeyPathMacro(node) { code.keyPathMacros.append(keyPath) }
        if let selector = SelectorMacro(node) { code.selectorMacros.append(selector) }
    }

    override func visitPost(_ node: CodeBlockItemListSyntax) {
        guard node.count > 1 || !node.mayBeValue else { return }
        for item in node where item.item.is(FunctionCallExprSyntax.self) || item.item.is(ReturnStmtSyntax.self) {
            code.statementStarts.append(item.byteRange.lowerBound)
        }
    }

    override func visitPost(_ node: LabeledExprSyntax) {
        if let name = Call(passedAs: node) { code.passed.append(name) }
    }

    override func visitPost(_ node: FunctionCallExprSyntax) {
        guard let call = Call(node) else { return }
        code.calls.append(call)
        if let keyValueCall = KeyValueCall(node, named: call.name) { code.keyValueCalls.append(keyValueCall) }
    }
}

extension CodeBlockItemListSyntax {
    /// Whether a lone statement here may be the value of a closure, or of an `if` or a `switch`.
    fileprivate var mayBeValue: Bool {
        let steps: Set<SyntaxKind> = [.codeBlock, .ifExpr, .switchCase, .switchCaseList, .switchExpr]
        guard
            let outside = sequence(first: Syntax(self), next: \.parent).dropFirst().first(where: {
                !steps.contains($0.kind)
            })
        else { return false }
        if outside.is(ExpressionStmtSyntax.self), let list = outside.parent?.parent?.as(CodeBlockItemListSyntax.self) {
            let result = list.parent?.parent?.as(FunctionDeclSyntax.self)?.signature.returnClause
            return list.count == 1 && (result != nil || list.mayBeValue)
        }
        return outside.is(ExprSyntax.self) || outside.is(InitializerClauseSyntax.self)
            || outside.is(ExprListSyntax.self)
            || outside.is(ReturnStmtSyntax.self)
    }
}
