import SwiftSyntax

/// A statement or a declaration that stands directly in a file or in a type's body, or under an `#if` there.
struct ListItem {
    let node: Syntax
    let semicolon: TokenSyntax?
    /// Whether the item is inside `#if`, and so perhaps not compiled at all.
    let isConditional: Bool

    /// The items of a list of statements or of members, with those of each `#if` in its place.
    static func all(in list: some SyntaxProtocol, isConditional: Bool = false) -> [ListItem] {
        list.children(viewMode: .sourceAccurate).flatMap { child -> [ListItem] in
            guard let item = ListItem(child, isConditional: isConditional) else { return [] }
            guard let conditional = item.node.as(IfConfigDeclSyntax.self) else { return [item] }
            return conditional.clauses.compactMap(\.elements).flatMap { all(in: $0, isConditional: true) }
        }
    }

    init?(_ child: Syntax, isConditional: Bool) {
        self.isConditional = isConditional
        if let statement = child.as(CodeBlockItemSyntax.self) {
            node = Syntax(statement.item)
            semicolon = statement.semicolon
        } else if let member = child.as(MemberBlockItemSyntax.self) {
            node = Syntax(member.decl)
            semicolon = member.semicolon
        } else {
            return nil
        }
    }
}
