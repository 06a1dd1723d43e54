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
        // A line break or a space can change what two tokens mean.
        if token.leadingTrivia.contains(where: \.isNewline) { text += "\n" }
        text += token.trailingTrivia.isEmpty ? token.text : token.text + " "
        if token.tokenKind == .keyword(.some) { hasOpaqueType = true }
        return .skipChildren
    }

    override func visit(_ location: PoundSourceLocationSyntax) -> SyntaxVisitorContinueKind { .skipChildren }

    override func visit(_ body: CodeBlockSyntax) -> SyntaxVisitorContinueKind {
        let accessor = body.parent?.as(AccessorDeclSyntax.self)?.accessorSpecifier.text
        let isLeftOut = body.parent?.is(FunctionDeclSyntax.self) == true || accessor == "get" || accessor == "set"
        text += isLeftOut ? "{}" : body.trimmedDescription
        return .skipChildren
    }

    override func visit(_ block: AccessorBlockSyntax) -> SyntaxVisitorContinueKind {
        guard case .getter = block.accessors else { return .visitChildren }
        text += "{}"
        return .skipChildren
    }
}
