import SwiftSyntax

/// All of a file that the compiled code of the other files in its module can depend on.
///
/// That leaves out comments, the numbers of lines, and the bodies of functions, getters and setters. The bodies of
/// initializers and observers stay, since the compiler works out from them how they are to be called.
package func interface(of source: String) -> String {
    let interface = parse(source) { file in
        let reader = InterfaceReader(viewMode: .sourceAccurate)
        reader.walk(file)
        return reader.hasOpaqueType ? source : reader.text
    }
    return interface ?? source
}

private final class InterfaceReader: SyntaxVisitor {
    private(set) var text = ""
    /// Whether a declaration has a `some` type, which a body decides.
    private(set) var hasOpaqueType = false

    override func visit(_ token: TokenSyntax) -> SyntaxVisitorContinueKind {
        // A line break can change what two tokens mean.
        text += (token.leadingTrivia.contains(where: \.isNewline) ? "\n" : " ") + token.text
        if token.tokenKind == .keyword(.some) { hasOpaqueType = true }
        return .skipChildren
    }

    override func visit(_ location: PoundSourceLocationSyntax) -> SyntaxVisitorContinueKind { .skipChildren }

    override func visit(_ body: CodeBlockSyntax) -> SyntaxVisitorContinueKind {
        let accessor = body.parent?.as(AccessorDeclSyntax.self)?.accessorSpecifier.text
        let isLeftOut = body.parent?.is(FunctionDeclSyntax.self) == true || accessor == "get" || accessor == "set"
        return isLeftOut ? leaveOutBody() : .visitChildren
    }

    override func visit(_ block: AccessorBlockSyntax) -> SyntaxVisitorContinueKind {
        if case .getter = block.accessors { leaveOutBody() } else { .visitChildren }
    }

    private func leaveOutBody() -> SyntaxVisitorContinueKind {
        text += " {}"
        return .skipChildren
    }
}
