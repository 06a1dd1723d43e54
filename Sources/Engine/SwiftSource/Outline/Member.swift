import SwiftSyntax

/// One thing that a type or a file declares. `var a, b` and `case a, b` each declare two.
package struct Member: Sendable {
    package enum Kind: Sendable {
        case function, initializer, variable, constant, typeAlias, enumCase
        /// A nested type, a subscript or anything else, of which only the annotations are read.
        case other
    }

    package let kind: Kind
    /// The member's name, without backticks. It is empty where there is no single name, as in `let (a, b)`.
    package let name: String
    package let annotations: Annotations
    /// The line of the member's name.
    package let line: Int
    /// The signature of a function, an initializer, or a case with associated values.
    package private(set) var signature: Signature?
    /// The type that is written for a variable, or that an alias with no generic parameters stands for.
    package private(set) var type: WrittenType?
    package private(set) var initialValue: Code?
    /// A function's statements, or all of a variable's accessors.
    package private(set) var body: Code?
    /// The lines of a function's calls and returns that stand as statements.
    package private(set) var statementLines: [Int] = []
    /// The keywords of a variable's accessors, such as `get` and `didSet`. A body with no keyword counts as `get`.
    package private(set) var accessors: Set<String> = []

    /// Where the declaration begins, attributes and all.
    let start: Int
    /// The byte range between the braces of the member's body.
    private(set) var bodyRange: Range<Int>?
    private(set) var binding: Binding?

    package var isStatic: Bool { annotations.contains("static", "class") }
}

/// Where the parts of one variable are, in a declaration that may have several.
struct Binding: Sendable {
    /// The position after the variable's initial value and accessors.
    let end: Int
    /// The comma between this variable and the next variable.
    let comma: Range<Int>?
    /// Whether the variable's type is written after a later variable, as that of `a` is in `var a, b: Int`.
    let borrowsType: Bool
    /// How many variables the declaration has.
    let countInDeclaration: Int
    /// The position after each accessor's opening brace, by its keyword.
    let accessorStarts: [String: Int]
}

extension Member {
    /// What a declaration declares, and nothing for a statement.
    static func all(declaredBy node: Syntax, lines: LineTable) -> [Member] {
        guard node.is(DeclSyntax.self) else { return [] }
        let annotations = Annotations(of: node)
        let start = node.byteRange.lowerBound
        func member(_ kind: Kind, named name: TokenSyntax?) -> Member {
            Member(
                kind: kind, name: name?.name ?? "", annotations: annotations,
                line: lines.line(at: name?.byteRange.lowerBound ?? start), start: start)
        }

        switch node.as(SyntaxEnum.self) {
        case .functionDecl(let function):
            var method = member(.function, named: function.name).with(function.signature, of: function)
            method.statementLines = method.body?.statementStarts.map(lines.line) ?? []
            return [method]
        case .initializerDecl(let initializer):
            return [member(.initializer, named: initializer.initKeyword).with(initializer.signature, of: initializer)]
        case .variableDecl(let declaration):
            let kind: Kind = declaration.bindingSpecifier.text == "var" ? .variable : .constant
            return variables(of: declaration) { member(kind, named: $0) }
        case .typeAliasDecl(let declaration):
            var alias = member(.typeAlias, named: declaration.name)
            if declaration.genericParameterClause == nil { alias.type = WrittenType(declaration.initializer.value) }
            return [alias]
        case .enumCaseDecl(let declaration):
            return declaration.elements.map { element in
                var enumCase = member(.enumCase, named: element.name)
                enumCase.signature = element.parameterClause.map(Signature.init)
                return enumCase
            }
        default:
            return [member(.other, named: node.asProtocol(NamedDeclSyntax.self)?.name)]
        }
    }

    private func with(
        _ signature: FunctionSignatureSyntax,
        of function: some WithGenericParametersSyntax & WithOptionalCodeBlockSyntax
    ) -> Member {
        var member = self
        member.signature = Signature(signature, of: function)
        member.body = function.body.map { Code($0.statements) }
        member.bodyRange = function.body?.bodyRange
        return member
    }

    private static func variables(of declaration: VariableDeclSyntax, named: (TokenSyntax?) -> Member) -> [Member] {
        let bindings = Array(declaration.bindings)
        var variables: [Member] = []
        // Backwards, since a variable with neither type nor value has the type of the next.
        for binding in bindings.reversed() {
            var variable = named(binding.pattern.as(IdentifierPatternSyntax.self)?.identifier)
            let borrowsType = binding.typeAnnotation == nil && binding.initializer == nil
            variable.type = borrowsType ? variables.last?.type : binding.typeAnnotation.map { WrittenType($0.type) }
            variable.initialValue = binding.initializer.map { Code($0.value) }

            var accessorStarts: [String: Int] = [:]
            if let block = binding.accessorBlock {
                variable.body = Code(block.accessors)
                variable.bodyRange = block.bodyRange
                let accessors = block.accessors.as(AccessorDeclListSyntax.self)
                variable.accessors = Set(accessors?.map(\.accessorSpecifier.text) ?? ["get"])
                for accessor in accessors ?? [] {
                    accessorStarts[accessor.accessorSpecifier.text] = accessor.body?.bodyRange?.lowerBound
                }
            }
            let parts = binding.children(viewMode: .sourceAccurate).filter { !$0.is(TokenSyntax.self) }
            variable.binding = Binding(
                end: (parts.last ?? Syntax(binding)).byteRange.upperBound, comma: binding.trailingComma?.byteRange,
                borrowsType: borrowsType, countInDeclaration: bindings.count, accessorStarts: accessorStarts)
            variables.append(variable)
        }
        return variables.reversed()
    }
}
