import SwiftSyntax

/// What a function or an initializer takes and gives.
package struct Signature: Sendable {
    package struct Parameter: Sendable {
        /// The argument label, or nil for `_`.
        package let label: String?
        /// The name that the body uses, which may be `_`.
        package let name: String
        package let type: WrittenType
        package let hasDefault: Bool
        /// Whether `...` follows the parameter's type.
        package let isVariadic: Bool
    }

    package let parameters: [Parameter]
    package let isAsync: Bool
    package let canThrow: Bool
    /// The return type, or nil if none is written.
    package let result: WrittenType?
    /// What stands before the parameters, such as `<Value: Sendable>`.
    package let genericClause: Spelling
    /// What stands between the parameters and the body, such as `async throws -> Int`.
    package let ending: Spelling

    init(_ signature: FunctionSignatureSyntax, of function: some WithGenericParametersSyntax) {
        parameters = signature.parameterClause.parameters.map { parameter in
            Parameter(
                label: parameter.firstName.tokenKind == .wildcard ? nil : parameter.firstName.text,
                name: (parameter.secondName ?? parameter.firstName).text,
                type: WrittenType(parameter.type), hasDefault: parameter.defaultValue != nil,
                isVariadic: parameter.ellipsis != nil)
        }
        isAsync = signature.effectSpecifiers?.asyncSpecifier != nil
        result = signature.returnClause.map { WrittenType($0.type) }
        genericClause = Spelling(function.genericParameterClause)
        ending = Spelling(signature.effectSpecifiers, signature.returnClause, function.genericWhereClause)
        canThrow = signature.effectSpecifiers?.throwsClause != nil
    }

    init(_ clause: EnumCaseParameterClauseSyntax) {
        parameters = clause.parameters.map { parameter in
            Parameter(
                label: parameter.firstName.flatMap { $0.tokenKind == .wildcard ? nil : $0.text }, name: "_",
                type: WrittenType(parameter.type), hasDefault: parameter.defaultValue != nil, isVariadic: false)
        }
        isAsync = false
        canThrow = false
        result = nil
        genericClause = Spelling()
        ending = Spelling()
    }
}
