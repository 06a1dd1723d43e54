import SwiftSyntax

/// One declaration or statement at the top level of what was typed.
struct TypedItem: Sendable {
    enum Kind: Sendable, Equatable {
        case importing
        /// A stored variable. A computed one holds no value, and counts as a function.
        case variable
        case function, type
        case `extension`(of: String)
        /// An operator, or declarations under `#if`. Neither can be imported by name.
        case unnamed
        /// An expression whose value is shown.
        case expression
        case statement
    }

    let kind: Kind
    let range: Range<Int>
    let rangeWithSemicolon: Range<Int>
    /// The bytes from the comments above the item to the one beside it.
    let rangeWithComments: Range<Int>
    let line: Int
    let effects: Effects
    let names: [String]
    /// The keyword for the item in an import of one name, such as `class`.
    let importKeyword: String
    /// The variables or the function that the item declares.
    let members: [Member]
    /// The type or extension that the item is, and then those nested in it.
    let types: [TypeDeclaration]
    let imports: [Import]
    /// Every name and keyword in the item.
    let words: Set<String>
    /// The names that may be those of top-level declarations, its own included.
    let uses: [NameUse]
    /// The initial values of the item's variables.
    let initialValues: [(range: Range<Int>, effects: Effects)]
    /// The modifiers that would hide something from a later input, and would not from a later line of one file.
    let privateModifiers: TokenRanges
    /// Whether the item is a call that keeps a script alive, and never returns.
    let parksMainThread: Bool
    /// Whether the item would mean something else inside a `do`.
    let isTiedToItsScope: Bool

    private static let parkingCalls: Set<String> = ["RunLoop.main.run()", "RunLoop.current.run()", "dispatchMain()"]

    init(_ statement: CodeBlockItemSyntax, lines: LineTable) {
        let node = Syntax(statement.item)
        let conditional = node.as(IfConfigDeclSyntax.self)
        let parts =
            conditional?.clauses.compactMap(\.elements).flatMap { ListItem.all(in: $0, isConditional: true) }
            ?? [ListItem(Syntax(statement), isConditional: false)].compactMap(\.self)
        range = node.byteRange
        rangeWithSemicolon = statement.byteRange
        rangeWithComments = statement.position.utf8Offset..<statement.endPosition.utf8Offset
        line = lines.line(at: range.lowerBound)
        effects = Effects(of: node)
        members = parts.flatMap { Member.all(declaredBy: $0.node, lines: lines) }
        types = TypeDeclaration.all(among: parts, lines: lines)
        imports = parts.compactMap(Import.init)
        kind = conditional == nil ? Self.kind(of: node, members, types) : Self.kind(ofConditional: parts)
        names = kind == .statement ? [] : parts.flatMap { Self.names(declaredBy: $0.node) }
        importKeyword = Self.importKeyword(for: node)
        words = Set(node.writtenTokens.filter(\.isWord).map(\.name))
        uses = NameUse.all(in: node)
        initialValues = (node.as(VariableDeclSyntax.self)?.bindings.compactMap(\.initializer?.value) ?? []).map {
            ($0.byteRange, Effects(of: $0))
        }
        privateModifiers = Self.privateModifiers(in: node, topLevel: parts.map(\.node))
        parksMainThread = kind == .expression && Self.parkingCalls.contains(Spelling(node).text)
        isTiedToItsScope = node.is(GuardStmtSyntax.self) || node.is(DeferStmtSyntax.self) || node.is(DeclSyntax.self)
    }

    /// Whether the item runs code when it is reached, as a statement or a stored variable does.
    var runs: Bool { [.variable, .expression, .statement].contains(kind) }

    var isDeclaration: Bool { ![.importing, .expression, .statement].contains(kind) }

    /// Whether the item has a global or static variable whose initial value takes code to make, and is not just a
    /// literal.
    var runsInitializer: Bool {
        let literalWords: Set<String> = ["true", "false", "nil"]
        let initialValues = (members + types.flatMap(\.members).filter(\.isStatic)).compactMap(\.initialValue)
        return initialValues.contains { !literalWords.isSuperset(of: $0.words) }
    }

    var usedNames: Set<String> { Set(uses.map(\.name)) }

    /// The item's variables that are declared with no value, and do not start as nil.
    var variablesWithoutValue: [Member] {
        members.filter { variable in
            if case .optional = variable.type?.form, variable.kind == .variable { return false }
            return kind == .variable && variable.initialValue == nil && variable.type != nil && !variable.name.isEmpty
        }
    }

    /// The outermost name of the type that the item extends.
    var extendedName: String? {
        guard case .extension(let path) = kind else { return nil }
        return path.split(separator: ".").first.map(String.init)
    }

    /// The members and conformances that the item gives to a type. A type cannot be given the same one twice.
    var additions: Set<String> {
        guard let type = types.first, kind != .unnamed else { return [] }
        let added = type.members.map(\.overloadKey) + type.inheritedTypes.map { ":" + $0.spelling.text }
        return Set(added.map { "\(type.path) \($0)" })
    }

    private static func kind(of node: Syntax, _ members: [Member], _ types: [TypeDeclaration]) -> Kind {
        switch node.as(SyntaxEnum.self) {
        case .importDecl: return .importing
        case .variableDecl(let variable) where variable.isAsyncLet: return .statement
        case .variableDecl: return members.allSatisfy { $0.accessors.contains("get") } ? .function : .variable
        case .functionDecl(let function): return function.name.isWord ? .function : .unnamed
        case .extensionDecl: return types.first.map { .extension(of: $0.path) } ?? .unnamed
        case .classDecl, .structDecl, .enumDecl, .actorDecl, .protocolDecl, .typeAliasDecl: return .type
        case .operatorDecl, .precedenceGroupDecl: return .unnamed
        case .macroExpansionExpr(let macro) where ["warning", "error"].contains(macro.macroName.text): return .statement
        default: return node.mayHaveValue ? .expression : .statement
        }
    }

    private static func kind(ofConditional parts: [ListItem]) -> Kind {
        if parts.allSatisfy({ $0.node.is(ImportDeclSyntax.self) }) { return .importing }
        return parts.allSatisfy { $0.node.is(DeclSyntax.self) } ? .unnamed : .statement
    }

    private static func names(declaredBy node: Syntax) -> [String] {
        if let variable = node.as(VariableDeclSyntax.self) {
            return variable.bindings.flatMap(\.pattern.writtenTokens)
                .filter { $0.parent?.is(IdentifierPatternSyntax.self) == true }.map(\.name)
        }
        guard node.is(DeclSyntax.self), let name = node.asProtocol(NamedDeclSyntax.self)?.name else { return [] }
        // An operator and its function have the same spelling, and neither replaces the other.
        return [node.is(OperatorDeclSyntax.self) ? "operator " + name.name : name.name]
    }

    private static func importKeyword(for node: Syntax) -> String {
        switch node.as(SyntaxEnum.self) {
        case .variableDecl: "var"
        case .functionDecl: "func"
        case .classDecl, .actorDecl: "class"
        case .structDecl: "struct"
        case .enumDecl: "enum"
        case .protocolDecl: "protocol"
        default: "typealias"
        }
    }

    private static func privateModifiers(in node: Syntax, topLevel: [Syntax]) -> TokenRanges {
        node.writtenTokens.compactMap { $0.parent?.as(DeclModifierSyntax.self)?.name == $0 ? $0 : nil }
            .filter { token in
                let declaration = token.parent?.parent?.parent
                return token.text == "fileprivate" || token.text == "private" && topLevel.contains { $0 == declaration }
            }.flatMap { $0.parent?.tokenRanges ?? [] }
    }
}

extension Member {
    /// A key that tells the member from its overloads.
    var overloadKey: String {
        let parameters = signature?.parameters.map { "\($0.label ?? "_"): \($0.type.spelling.text)" }
        let effect = signature?.isAsync == true ? " async" : ""
        return (isStatic ? "static " : "") + name + (parameters.map { "(\($0.joined(separator: ", ")))" } ?? "")
            + effect
    }
}
