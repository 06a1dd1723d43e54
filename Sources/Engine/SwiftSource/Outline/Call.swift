import SwiftSyntax

/// A call of something that has a name.
package struct Call: Sendable {
    /// What stands before the dot.
    package enum Receiver: Sendable, Equatable {
        /// There is no dot, as in `finish()`.
        case implicit
        /// One name, as in `self.finish()`, `super.start()` and `queue!.cancel()`.
        case named(String)
        /// As in `self?.finish()`.
        case optional
        case other
    }

    package let name: String
    package let receiver: Receiver
    /// Where its name is.
    let position: Int
    /// Where the closures are that it is passed.
    let closures: [Range<Int>]

    init?(_ call: FunctionCallExprSyntax) {
        let nameToken: TokenSyntax
        if let reference = call.calledExpression.as(DeclReferenceExprSyntax.self) {
            nameToken = reference.baseName
            receiver = .implicit
        } else if let access = call.calledExpression.as(MemberAccessExprSyntax.self) {
            nameToken = access.declName.baseName
            receiver = access.base.map(Self.receiver) ?? .other
        } else {
            return nil
        }
        name = nameToken.name
        position = nameToken.byteRange.lowerBound
        let written = call.arguments.compactMap { $0.expression.as(ClosureExprSyntax.self) }
        closures = (written + [call.trailingClosure].compactMap(\.self)).map(\.byteRange)
    }

    private static func receiver(_ base: ExprSyntax) -> Receiver {
        if base.is(OptionalChainingExprSyntax.self) { return .optional }
        if base.is(SuperExprSyntax.self) { return .named("super") }
        let unwrapped = base.as(ForceUnwrapExprSyntax.self)?.expression ?? base
        return unwrapped.as(DeclReferenceExprSyntax.self).map { .named($0.baseName.name) } ?? .other
    }
}
