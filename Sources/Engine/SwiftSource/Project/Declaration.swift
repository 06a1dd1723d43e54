import SwiftSyntax

/// One declaration of a project, as far as is needed to tell whether a class depends on it.
struct Declaration: Sendable {
    enum Kind {
        /// A class, structure, enumeration or actor.
        case type
        case `protocol`, typeAlias, `extension`
        /// A function, or a variable that no instance stores. It is needed only where it is mentioned.
        case named
        /// An initializer, a subscript or an operator, which are used without a name.
        case unnamed
        /// What its type would not be the same without: stored properties, cases, overrides, and what Swift or
        /// Foundation calls by itself.
        case part
        case `import`
        /// A statement or a macro, which no class needs.
        case other
    }

    let kind: Kind
    /// The words by which other code asks for the declaration. An extension has the last name of the type that it
    /// extends.
    let names: [String]
    /// The index of the enclosing type or extension, among the file's declarations.
    let parent: Int?
    let range: Range<Int>
    /// The declaration's range without the members, which are listed by themselves.
    let ownRange: Range<Int>
    /// The last name of each type after the declaration's colon, or of the one that an alias stands for.
    private(set) var inherited: [String] = []
    /// The first type that a class inherits from, or the one that an alias stands for, as it is written.
    private(set) var superclass: String?
    /// The name as it is written, which for an extension may have dots.
    private(set) var writtenName: String = ""
    private(set) var isPrivate: Bool = false
    private(set) var isPublic: Bool = false
    private(set) var isOverride: Bool = false
    fileprivate(set) var members: [Int] = []

    var name: String { names.first ?? "" }
    var isType: Bool { kind == .type || kind == .protocol || kind == .typeAlias }
}

extension Declaration {
    /// Members that the standard library and Foundation call through their protocols, or that KVO finds by name.
    private static let calledImplicitly: Set<String> = [
        "description", "debugDescription", "errorDescription", "hash", "encode", "CodingKeys", "rawValue", "allCases",
        "id", "next", "makeIterator", "makeAsyncIterator", "wrappedValue", "projectedValue", "callAsFunction",
        "urlSession", "parser", "stream", "lock", "unlock", "copy",
    ]
    private static let keyValuePrefixes = ["keyPathsForValuesAffecting", "automaticallyNotifiesObservers"]

    /// The declarations of a file: the outermost first, and then their members.
    static func all(in file: SourceFileSyntax) -> [Declaration] {
        var all: [Declaration] = []
        var pending: ArraySlice<(items: [ListItem], parent: Int?)> = [(ListItem.all(in: file.statements), nil)]
        while let (items, parent) = pending.popFirst() {
            for item in items {
                let group = item.node.is(ProtocolDeclSyntax.self) ? nil : item.node.asProtocol(DeclGroupSyntax.self)
                if let parent { all[parent].members.append(all.count) }
                if let group { pending.append((ListItem.all(in: group.memberBlock.members), all.count)) }
                all.append(Declaration(item, parent: parent, membersStart: group?.memberBlock.byteRange.lowerBound))
            }
        }
        return all
    }

    private init(_ item: ListItem, parent: Int?, membersStart: Int?) {
        let node = item.node
        let modifiers = node.asProtocol(WithModifiersSyntax.self)?.modifiers.filter { $0.detail == nil }
        let words = modifiers?.map(\.name.text) ?? []
        let start = node.byteRange.lowerBound
        self.parent = parent
        range = start..<max(node.byteRange.upperBound, item.semicolon?.byteRange.upperBound ?? 0)
        ownRange = start..<(membersStart ?? range.upperBound)
        isPrivate = words.contains("private") || words.contains("fileprivate")
        isPublic = words.contains("public") || words.contains("open")
        isOverride = words.contains("override")

        let isOfInstance = parent != nil && !words.contains("static") && !words.contains("class")
        let (plainKind, names) = Self.describe(node, isOfInstance: isOfInstance)
        let isImplicit = names.contains { name in
            Self.calledImplicitly.contains(name) || Self.keyValuePrefixes.contains(where: name.hasPrefix)
        }
        let isFunctionOrVariable = plainKind == .named || plainKind == .unnamed
        kind = parent != nil && isFunctionOrVariable && (isOverride || isImplicit) ? .part : plainKind
        self.names = names
        let extended = node.as(ExtensionDeclSyntax.self).flatMap { WrittenType($0.extendedType).name }
        writtenName = extended ?? node.asProtocol(NamedDeclSyntax.self)?.name.text ?? ""

        let clause = node.asProtocol(DeclGroupSyntax.self)?.inheritanceClause
        let aliased = node.as(TypeAliasDeclSyntax.self).map { [$0.initializer.value] }
        let written = (clause?.inheritedTypes.map(\.type) ?? aliased ?? []).compactMap { WrittenType($0).name }
        inherited = written.map(lastName)
        if node.is(ClassDeclSyntax.self) || aliased != nil { superclass = written.first }
    }

    /// Whether the declaration goes with the type that it is in, mentioned or not.
    var isImplicitType: Bool { kind == .typeAlias || kind == .type && Self.calledImplicitly.contains(name) }

    private static func describe(_ node: Syntax, isOfInstance: Bool) -> (Kind, names: [String]) {
        let name = [node.asProtocol(NamedDeclSyntax.self)?.name.name].compactMap(\.self)
        switch node.as(SyntaxEnum.self) {
        case .classDecl, .structDecl, .enumDecl, .actorDecl: return (.type, name)
        case .protocolDecl: return (.protocol, name)
        case .typeAliasDecl: return (.typeAlias, name)
        case .operatorDecl, .precedenceGroupDecl: return (.named, name)
        case .enumCaseDecl, .deinitializerDecl: return (.part, [])
        case .importDecl(let declaration): return (.import, declaration.path.prefix(1).map(\.name.name))
        case .extensionDecl(let declaration):
            return (.extension, [lastName(WrittenType(declaration.extendedType).name ?? "Array")])
        case .initializerDecl(let declaration):
            return (.unnamed, firstLabel(of: declaration.signature.parameterClause))
        case .subscriptDecl(let declaration): return (.unnamed, firstLabel(of: declaration.parameterClause))
        case .functionDecl(let function):
            guard let symbol = name.first, isOperator(symbol) else { return (.named, name) }
            let operand = function.signature.parameterClause.parameters.first.flatMap { WrittenType($0.type).name }
            // Nearly all code mentions these two, so their operand says more.
            return (.unnamed, symbol == "==" || symbol == "<" ? [lastName(operand ?? symbol)] : name)
        case .variableDecl(let declaration):
            let names = declaration.bindings.flatMap { $0.pattern.writtenTokens.filter(\.isWord).map(\.name) }
            let isLazy = declaration.modifiers.contains { $0.name.text == "lazy" }
            return (isOfInstance && !isLazy && declaration.bindings.contains(where: isStored) ? .part : .named, names)
        default: return (.other, [])
        }
    }

    private static func firstLabel(of clause: FunctionParameterClauseSyntax) -> [String] {
        clause.parameters.prefix(1).map(\.firstName.name).filter { $0 != "_" }
    }

    private static func isStored(_ binding: PatternBindingSyntax) -> Bool {
        guard let block = binding.accessorBlock else { return true }
        return block.accessors.as(AccessorDeclListSyntax.self)?.contains { $0.accessorSpecifier.text == "get" } == false
    }
}

/// The last part of a dotted name, such as `Inner` of `Outer.Inner`.
package func lastName(_ path: String) -> String { (path.split(separator: ".").last ?? "").filter { $0 != "`" } }
