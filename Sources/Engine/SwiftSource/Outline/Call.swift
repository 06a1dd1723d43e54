import SwiftSyntax

/// A call of something that has a name.
package struct Call: Sendable {
    /// What stands before the dot.
    package enum Receiver: Sendable, Equatable {
        /// No receiver, as in `finish()`.
        case implicit
        /// One name, as in `self.finish()`, `super.start()` and `queue!.cancel()`.
        case named(String)
        /// An optional chain, as in `self?.finish()`.
        case optional
        case other
    }

    package let name: String
    package let receiver: Receiver
    /// The position of the called name.
    let position: Int
    /// The byte ranges of the closures that are passed to the call.
    let closures: [Range<Int>]

    /// A method that is handed over to be called, as in `#selector(main)` and `async(execute: self.main)`.
    init?(passedAs argument: LabeledExprSyntax) {
        guard let (nameToken, receiver) = Self.callee(argument.expression) else { return nil }
        let isSelector = argument.parent?.parent?.is(MacroExpansionExprSyntax.self) == true
        name = nameToken.name
        self.receiver = isSelector ? .implicit : receiver
        position = nameToken.byteRange.lowerBound
        closures = []
    }

    init?(_ call: FunctionCallExprSyntax) {
        guard let (nameToken, receiver) = Self.callee(call.calledExpression) else { return nil }
        self.receiver = receiver
        name = nameToken.name
        position = nameToken.byteRange.lowerBound
        let written = call.arguments.compactMap { $0.expression.as(ClosureExprSyntax.self) }
        closures = (written + [call.trailingClosure].compactMap(\.self)).map(\.byteRange)
    }

    private static func callee(_ expression: ExprSyntax) -> (TokenSyntax, Receiver)? {
        let unwrapped = expression.as(OptionalChainingExprSyntax.self)?.expression ?? expression
        if let reference = unwrapped.as(DeclReferenceExprSyntax.self) { return (reference.baseName, .implicit) }
        guard let access = unwrapped.as(MemberAccessExprSyntax.self) else { return nil }
        return (access.declName.baseName, access.base.map(receiver) ?? .other)
    }

    private static func receiver(_ base: ExprSyntax) -> Receiver {
        if base.is(OptionalChainingExprSyntax.self) { return .optional }
        if base.is(SuperExprSyntax.self) { return .named("super") }
        let unwrapped = base.as(ForceUnwrapExprSyntax.self)?.expression ?? base
        return unwrapped.as(DeclReferenceExprSyntax.self).map { .named($0.baseName.name) } ?? .other
    }
}
