import SwiftSyntax

/// A name that code uses, as opposed to one that it declares.
struct Mention: Sendable {
    let name: String
    let position: Int
    /// Whether the name follows a dot or labels an argument, and so is nothing global.
    let isOfMember: Bool
    /// The position after the dot that follows the name, if it may be the name of a module.
    let qualifierEnd: Int?

    /// The mentions in a text, in the order in which they are written.
    static func all(in text: String) -> [Mention] {
        parse(text) { file in file.writtenTokens.compactMap(Mention.init) } ?? []
    }

    private init?(_ token: TokenSyntax) {
        switch token.tokenKind {
        case .identifier, .binaryOperator, .prefixOperator, .postfixOperator: break
        default: return nil
        }
        guard let parent = token.parent else { return nil }
        switch parent.kind {
        case .declReferenceExpr:
            isOfMember = parent.keyPathInParent == \MemberAccessExprSyntax.declName
        case .memberType, .labeledExpr: isOfMember = true
        case .identifierType, .binaryOperatorExpr, .prefixOperatorExpr, .postfixOperatorExpr,
            .operatorPrecedenceAndTypes, .precedenceGroupName:
            isOfMember = false
        default:
            // What a protocol requires has to be kept in the types that conform to it.
            guard Self.isRequirement(parent) else { return nil }
            isOfMember = true
        }
        name = token.name
        position = token.byteRange.lowerBound
        let next = isOfMember || name.first?.isUppercase != true ? nil : token.nextToken(viewMode: .sourceAccurate)
        qualifierEnd = next?.tokenKind == .period ? next?.byteRange.upperBound : nil
    }

    private static func isRequirement(_ node: Syntax) -> Bool {
        let declaration = node.is(IdentifierPatternSyntax.self) ? node.parent?.parent?.parent : node
        return declaration?.parent?.parent?.parent?.parent?.is(ProtocolDeclSyntax.self) == true
    }
}
