import SwiftSyntax

/// The attributes and modifiers in front of a declaration.
package struct Annotations: Sendable {
    /// The attributes, without their arguments, as in `@objc`.
    package private(set) var attributes: Set<String> = []
    /// The modifiers, with their arguments, as in `override` and `private(set)`.
    package private(set) var modifiers: Set<String> = []
    /// Where `dynamic` is written.
    private(set) var dynamicTokens: TokenRanges = []

    /// Whether the declaration has any of these attributes and modifiers.
    package func contains(_ names: String...) -> Bool {
        names.contains { attributes.contains($0) || modifiers.contains($0) }
    }

    package var isPrivate: Bool { contains("private", "fileprivate") }

    init(of declaration: some SyntaxProtocol) {
        if let list = declaration.asProtocol(WithAttributesSyntax.self)?.attributes { addAttributes(in: list) }
        for modifier in declaration.asProtocol(WithModifiersSyntax.self)?.modifiers ?? [] {
            let name = modifier.writtenTokens.map(\.text).joined()
            modifiers.insert(name)
            if name == "dynamic" { dynamicTokens += modifier.tokenRanges }
        }
    }

    private mutating func addAttributes(in list: AttributeListSyntax) {
        for element in list {
            if let attribute = element.as(AttributeSyntax.self) { attributes.insert(attribute.nameWithAtSign) }
            for clause in element.as(IfConfigDeclSyntax.self)?.clauses ?? [] {
                if let conditional = clause.elements?.as(AttributeListSyntax.self) { addAttributes(in: conditional) }
            }
        }
    }
}

extension AttributeSyntax {
    var nameWithAtSign: String { "@" + Spelling(attributeName).text }
}
