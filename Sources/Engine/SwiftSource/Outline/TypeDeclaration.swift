import SwiftSyntax

/// A class, a structure, an enumeration or an actor, or an extension of one.
package struct TypeDeclaration: Sendable {
    package enum Kind: Sendable {
        case `class`, `struct`, `enum`, actor, `extension`
    }

    /// A name between the angle brackets of a generic type.
    package struct GenericParameter: Sendable {
        package let name: String
        /// What the parameter must conform to or inherit from, whether that is said beside it or after `where`.
        package let constraints: [WrittenType]
    }

    package let kind: Kind
    /// The type's name with the types around it, as in `Outer.Inner`. An extension has the path of the type that it
    /// extends.
    package let path: String
    package let annotations: Annotations
    package let genericParameters: [GenericParameter]
    /// The superclass, protocols or raw type that follow the colon.
    package let inheritedTypes: [WrittenType]
    package let hasWhereClause: Bool
    package let members: [Member]
    /// Whether the declaration is inside `#if`, and so perhaps not compiled at all.
    package let isConditional: Bool
    /// The line of the declaration's keyword.
    package let line: Int

    let superclassTokens: TokenRanges
    /// The byte range between the declaration's braces, unless one of them is missing.
    let bodyRange: Range<Int>?

    /// The type's own name: the last part of `path`, without backticks.
    package var name: String { (path.split(separator: ".").last ?? "").filter { $0 != "`" } }

    /// The first name after a class's colon. Only the compiler can tell whether that is a protocol instead.
    package var superclass: String? { kind == .class ? inheritedTypes.first?.name : nil }
}

extension TypeDeclaration {
    /// The length of path past which nested types are not read. Each repeats the path of the one around it, so without
    /// a limit they could fill the memory.
    private static let longestPathWithNestedTypes = 500

    /// The types among these items, then those nested in them, and so on.
    static func all(among items: [ListItem], lines: LineTable) -> [TypeDeclaration] {
        var types: [TypeDeclaration] = []
        var pending = [(items: items, prefix: "")][...]
        while let (siblings, prefix) = pending.popFirst() {
            for item in siblings {
                guard let group = item.node.asProtocol(DeclGroupSyntax.self), let heading = heading(of: item.node)
                else { continue }
                let inner = ListItem.all(in: group.memberBlock.members, isConditional: item.isConditional)
                let type = TypeDeclaration(
                    kind: heading.kind, path: prefix + heading.name, annotations: Annotations(of: item.node),
                    genericParameters: genericParameters(of: item.node),
                    inheritedTypes: group.inheritanceClause?.inheritedTypes.map { WrittenType($0.type) } ?? [],
                    hasWhereClause: group.genericWhereClause != nil,
                    members: inner.flatMap { Member.all(declaredBy: $0.node, lines: lines) },
                    isConditional: item.isConditional, line: lines.line(at: group.introducer.byteRange.lowerBound),
                    superclassTokens: group.inheritanceClause?.inheritedTypes.first?.type.tokenRanges ?? [],
                    bodyRange: group.memberBlock.bodyRange)
                types.append(type)
                if type.path.utf8.count < longestPathWithNestedTypes { pending.append((inner, type.path + ".")) }
            }
        }
        return types
    }

    private static func heading(of node: Syntax) -> (kind: Kind, name: String)? {
        switch node.as(SyntaxEnum.self) {
        case .classDecl(let type): (.class, type.name.text)
        case .structDecl(let type): (.struct, type.name.text)
        case .enumDecl(let type): (.enum, type.name.text)
        case .actorDecl(let type): (.actor, type.name.text)
        case .extensionDecl(let type): WrittenType(type.extendedType).name.map { (.extension, $0) }
        default: nil
        }
    }

    private static func genericParameters(of node: Syntax) -> [GenericParameter] {
        guard let type = node.asProtocol(WithGenericParametersSyntax.self) else { return [] }
        var required: [String: [WrittenType]] = [:]
        for clause in type.genericWhereClause?.requirements ?? [] {
            guard let conformance = clause.requirement.as(ConformanceRequirementSyntax.self) else { continue }
            required[Spelling(conformance.leftType).text, default: []].append(WrittenType(conformance.rightType))
        }
        return (type.genericParameterClause?.parameters ?? []).map { parameter in
            var constraints = required.removeValue(forKey: parameter.name.text) ?? []
            if let inherited = parameter.inheritedType { constraints.append(WrittenType(inherited)) }
            return GenericParameter(name: parameter.name.text, constraints: constraints)
        }
    }
}
