import SwiftSyntax

/// A type as the source gives it, with no aliases followed.
package struct WrittenType: Sendable, Equatable {
    /// What kind of type it is, once attributes, parentheses and `any` are set aside.
    package indirect enum Form: Sendable, Equatable {
        /// A named type. The name keeps its dots, as in `Swift.Result`. `()` is named `Void`.
        case named(String, arguments: [WrittenType])
        /// An optional, written with `?` or `!`.
        case optional(WrittenType)
        case array(WrittenType)
        case dictionary(key: WrittenType, value: WrittenType)
        case tuple([WrittenType])
        case function(Function)
        case other
    }

    /// The type of a closure.
    package struct Function: Sendable, Equatable {
        package let parameters: [WrittenType]
        package let isAsync: Bool
        package let canThrow: Bool
        package let result: WrittenType
    }

    package let form: Form
    /// The whole type as written, with attributes such as `@escaping`.
    package let spelling: Spelling

    /// The type's name without its generic arguments, or nil for a type that is not written as a name.
    package var name: String? {
        guard case .named(let name, _) = form else { return nil }
        return name
    }
}

extension WrittenType {
    /// The depth past which a type is `.other`, so that these values can be walked and freed on any stack.
    private static let deepestNesting = 12

    init(_ type: TypeSyntax) { self.init(type, depth: 0) }

    private init(_ type: TypeSyntax, depth: Int) {
        self.init(form: Self.form(of: type, depth: depth), spelling: Spelling(type))
    }

    private static func form(of type: TypeSyntax, depth: Int) -> Form {
        guard depth < deepestNesting else { return .other }
        func inner(_ type: TypeSyntax) -> WrittenType { WrittenType(type, depth: depth + 1) }
        func arguments(_ clause: GenericArgumentClauseSyntax?) -> [WrittenType] {
            // From Swift 6.1 on an argument may be a value, and has another type in SwiftSyntax.
            clause?.arguments.compactMap { Syntax($0.argument).as(TypeSyntax.self) }.map(inner) ?? []
        }

        switch type.as(TypeSyntaxEnum.self) {
        case .identifierType(let type):
            return .named(type.name.text, arguments: arguments(type.genericArgumentClause))
        case .memberType(let type):
            guard case .named(let outer, _) = form(of: type.baseType, depth: depth + 1) else { return .other }
            return .named("\(outer).\(type.name.text)", arguments: arguments(type.genericArgumentClause))
        case .optionalType(let type):
            return .optional(inner(type.wrappedType))
        case .implicitlyUnwrappedOptionalType(let type):
            return .optional(inner(type.wrappedType))
        case .arrayType(let type):
            return .array(inner(type.element))
        case .dictionaryType(let type):
            return .dictionary(key: inner(type.key), value: inner(type.value))
        case .functionType(let type):
            let parameters = type.parameters.map { inner($0.type) }.filter { $0.name != "Void" }
            let isAsync = type.effectSpecifiers?.asyncSpecifier != nil
            return .function(
                Function(
                    parameters: parameters, isAsync: isAsync, canThrow: type.effectSpecifiers?.throwsClause != nil,
                    result: inner(type.returnClause.type)))
        case .attributedType(let type) where !Spelling(type.specifiers).parts.contains("inout"):
            return form(of: type.baseType, depth: depth + 1)
        case .someOrAnyType(let type) where type.someOrAnySpecifier.text == "any":
            return form(of: type.constraint, depth: depth + 1)
        case .tupleType(let type) where type.elements.count <= 1:
            return type.elements.first.map { form(of: $0.type, depth: depth + 1) } ?? .named("Void", arguments: [])
        case .tupleType(let type):
            return .tuple(type.elements.map { inner($0.type) })
        default:
            return .other
        }
    }
}
