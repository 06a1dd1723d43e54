import SwiftSyntax

/// A place where a name may stand for a top-level declaration.
///
/// Doubtful uses are included. A name that a loop or a closure binds counts too, and can be changed along with the
/// rest.
struct NameUse: Sendable {
    let name: String
    let range: Range<Int>
    /// Whether the name is read as soon as its statement runs, and can only be the top-level one.
    fileprivate(set) var isImmediate: Bool

    static func all(in item: Syntax) -> [NameUse] {
        let finder = UseFinder(item: item)
        finder.walk(item)
        return finder.uses.map { use in
            var use = use
            if finder.rebound.contains(use.name) { use.isImmediate = false }
            return use
        }
    }
}

private final class UseFinder: SyntaxVisitor {
    private(set) var uses: [NameUse] = []
    /// The names that a pattern binds, other than those of the item's own variables.
    private(set) var rebound: Set<String> = []
    private let item: Syntax
    /// The members, parameters and local variables around the token, innermost last.
    private var scopes: [Set<String>] = []
    private var closureDepth = 0
    private var previous: TokenKind?

    init(item: Syntax) {
        self.item = item
        super.init(viewMode: .sourceAccurate)
    }

    override func visit(_ token: TokenSyntax) -> SyntaxVisitorContinueKind {
        defer { previous = token.tokenKind }
        guard case .identifier = token.tokenKind, previous != .period, let parent = token.parent,
            !Self.holdsLabel(parent), !scopes.contains(where: { $0.contains(token.name) })
        else { return .skipChildren }
        if parent.is(IdentifierPatternSyntax.self), !item.is(VariableDeclSyntax.self) { rebound.insert(token.name) }
        let isImmediate = closureDepth == 0 && parent.is(DeclReferenceExprSyntax.self)
        uses.append(NameUse(name: token.name, range: token.byteRange, isImmediate: isImmediate))
        return .skipChildren
    }

    private static func holdsLabel(_ node: Syntax) -> Bool {
        [
            .labeledExpr, .multipleTrailingClosureElement, .tupleTypeElement, .tuplePatternElement, .functionParameter,
            .enumCaseParameter, .declNameArgument,
        ].contains(node.kind)
    }

    override func visit(_ node: MemberBlockItemListSyntax) -> SyntaxVisitorContinueKind { enter(declaredIn: node) }
    override func visitPost(_ node: MemberBlockItemListSyntax) { scopes.removeLast() }

    override func visit(_ node: CodeBlockItemListSyntax) -> SyntaxVisitorContinueKind {
        let isUnderIf = node.parent?.is(IfConfigClauseSyntax.self) == true
        return isUnderIf ? enter([]) : enter(declaredIn: node)
    }
    override func visitPost(_ node: CodeBlockItemListSyntax) { scopes.removeLast() }

    override func visit(_ node: CodeBlockSyntax) -> SyntaxVisitorContinueKind {
        let signature =
            node.parent?.as(FunctionDeclSyntax.self)?.signature
            ?? node.parent?.as(InitializerDeclSyntax.self)?.signature
        return enter(signature?.parameterClause.parameters.map { ($0.secondName ?? $0.firstName).name } ?? [])
    }
    override func visitPost(_ node: CodeBlockSyntax) { scopes.removeLast() }

    override func visit(_ node: ClosureExprSyntax) -> SyntaxVisitorContinueKind {
        closureDepth += 1
        return .visitChildren
    }
    override func visitPost(_ node: ClosureExprSyntax) { closureDepth -= 1 }

    private func enter(declaredIn list: some SyntaxProtocol) -> SyntaxVisitorContinueKind {
        enter(ListItem.all(in: list).flatMap { Member.all(declaredBy: $0.node, lines: LineTable("")) }.map(\.name))
    }

    private func enter(_ names: [String]) -> SyntaxVisitorContinueKind {
        scopes.append(Set(names))
        return .visitChildren
    }
}
