import Messages
import SwiftSource

/// Swift that makes an operation of a base class, with work that a scenario supplies.
struct Subject {
    /// Where the work starts, in words for the user.
    let start: Message
    let ending: WorkEnding
    /// Defines `makeSubject(_:)`.
    let source: String

    /// A subclass that does the work in an override of this method.
    init(overriding name: String, of base: BaseClass, overrides: Convention.Overrides) throws(Failure) {
        let method = base.method(name)
        guard method != nil || name == "main" || name == "start" else {
            throw Failure(
                tr("\(base.name) has no method \(name)."), fix: tr("Name the method to override with --start."))
        }
        let signature = method?.signature
        start = Message(verbatim: method?.fullName ?? "\(name)()")
        ending = try WorkEnding(
            of: base, parameters: signature?.parameters.map(\.type) ?? [],
            canReturn: signature?.isAsync == true && (base.finishes(after: name) || base.finishingStatement == nil),
            override: overrides.finish)
        guard let arguments = overrides.arguments ?? base.initializerArguments else { throw Self.needsArguments(base) }
        source = """
            import Foundation
            final class Subject: \(base.specialised), @unchecked Sendable {
                var checkedWork: CheckedWork!
                override func \(name)\(signature.map { Self.declare($0, with: base.samples) } ?? "()") {
                    \(Self.mustCallSuper(in: name, of: base) ? "super.\(name)(); if isFinished { return }" : "")
                    let work: CheckedWork = checkedWork
                    \(ending.statements(on: "self"))
                    \(base.samples.returnStatement(for: signature?.result))
                }
            }
            func makeSubject(_ work: @escaping CheckedWork) -> Foundation.Operation {
                let subject = Subject(\(arguments))
                subject.checkedWork = work
                return subject
            }
            """
    }

    /// An instance of the class itself, whose initializer is given the work.
    init(passing parameter: BaseClass.ClosureParameter, to base: BaseClass, overrides: Convention.Overrides)
        throws(Failure)
    {
        let closure = parameter.closure
        start = Message("a closure")
        ending = try WorkEnding(
            of: base, parameters: closure.parameters, canReturn: closure.isAsync, override: overrides.finish)
        let names = closure.parameters.indices.map(Self.parameterName).joined(separator: ", ")
        let block = """
            { \(names.isEmpty ? "" : names + " in")
                    \(ending.statements(on: "subject!"))
                    \(base.samples.returnStatement(for: closure.result))
                }
            """
        guard let arguments = base.samples.arguments(for: parameter.initializer, given: [parameter.index: block])
        else { throw Self.needsArguments(base) }
        source = """
            import Foundation
            func makeSubject(_ work: @escaping CheckedWork) -> Foundation.Operation {
                var subject: \(base.specialised)?
                subject = \(base.specialised)(\(arguments))
                return subject!
            }
            """
    }

    /// What the override or the closure calls its parameter at this position.
    static func parameterName(at index: Int) -> String { "argument\(index)" }

    /// All that follows the name in an override of a method with this signature.
    private static func declare(_ signature: Signature, with samples: Samples) -> String {
        let parameters = signature.parameters.enumerated().map { index, parameter in
            let type = samples.concrete(parameter.type.spelling) + (parameter.isVariadic ? "..." : "")
            return "\(parameter.label ?? "_") \(parameterName(at: index)): \(type)"
        }
        let parts = [
            samples.concrete(signature.genericClause) + "(\(parameters.joined(separator: ", ")))",
            samples.concrete(signature.ending),
        ]
        return parts.filter { !$0.isEmpty }.joined(separator: " ")
    }

    /// A class with no `start()` of its own moves to executing in the `main()` that subclasses extend.
    private static func mustCallSuper(in name: String, of base: BaseClass) -> Bool {
        guard name == "main" else { return name == "start" }
        return base.method("start") == nil && base.method("main").map(base.isPlaceholder) == false
    }

    private static func needsArguments(_ base: BaseClass) -> Failure {
        Failure(
            tr("Cannot make up arguments for the initializer of \(base.name)."),
            fix: tr("Give them, as in --init 'id: 1'."))
    }
}
