import Messages
import SwiftSource

/// Swift that makes an operation for the scenarios. Each function gives the source of `makeSubject(_:)`.
struct Subject {
    let base: OperationClass
    /// The user's arguments for the class's initializer, in place of those that would be made up.
    let arguments: String?

    /// What the work calls the parameters that it is passed. A method's keep their names, for `--finish` to use.
    static func parameters(of signature: Signature?) -> [(name: String, type: WrittenType)] {
        (signature?.parameters ?? []).enumerated().map { index, parameter in
            (["_", "work"].contains(parameter.name) ? "argument\(index)" : parameter.name, parameter.type)
        }
    }

    static func parameters(of closure: WrittenType.Function) -> [(name: String, type: WrittenType)] {
        closure.parameters.enumerated().map { ("argument\($0)", $1) }
    }

    /// Swift that makes the class itself, which does its own work and not the scenario's.
    func asWritten() throws(Failure) -> String {
        let arguments = try initializerArguments(from: base.samples.forRealWork)
        return source(making: "let subject = checkRequire(try? \(base.specialised)(\(arguments)))")
    }

    /// Swift that makes a subclass, which does the work in an override of this method.
    func overriding(_ name: String, work: String) throws(Failure) -> String {
        let signature = base.method(name)?.signature
        let subclass = """
            final class Subject: \(base.specialised), @unchecked Sendable {
                var checkedWork: CheckedWork!
                override func \(name)\(signature.map(declare) ?? "()") {
                    \(mustCallSuper(in: name) ? "super.\(name)(); if isFinished { return }" : "")
                    let work: CheckedWork = checkedWork
                    \(work)
                    \(base.samples.returnStatement(for: signature?.result))
                }
            }
            """
        let arguments = try initializerArguments(from: base.samples)
        return source(
            declaring: subclass,
            making: "let subject = checkRequire(try? Subject(\(arguments)))\n    subject.checkedWork = work")
    }

    /// Swift that makes an instance of the class itself, whose initializer is given the work.
    func passing(_ parameter: OperationClass.ClosureParameter, work: String) throws(Failure) -> String {
        let closure = parameter.closure
        let parameters = Self.parameters(of: closure)
        let declared = parameters.map { ", _ \($0.name): \(base.samples.concrete($0.type.spelling))" }.joined()
        let method = """
            extension \(base.specialised) {
                fileprivate func doCheckedWork(_ work: CheckedWork\(declared))\(closure.isAsync ? " async" : "")\(closure.canThrow ? " throws" : "") {
                    \(work)
                }
            }
            """
        let names = parameters.map(\.name)
        let block = """
            { \(names.isEmpty ? "" : names.joined(separator: ", ") + " in")
                    \(closure.canThrow ? "try " : "")\(closure.isAsync ? "await " : "")subject.doCheckedWork(\((["work"] + names).joined(separator: ", ")))
                    \(base.samples.returnStatement(for: closure.result))
                }
            """
        let madeUp = base.samples.arguments(for: parameter.initializer, given: [parameter.index: block])
        // The user's arguments are all but the closure, which then trails.
        guard let call = arguments.map({ "(\($0)) \(block)" }) ?? madeUp.map({ "(\($0))" }) else {
            throw needsArguments
        }
        return source(
            declaring: method,
            making: "var subject: \(base.specialised)!\n    subject = try? \(base.specialised)\(call)")
    }

    private func source(declaring declaration: String = "", making: String) -> String {
        let announcing = base.enqueueCall.map { "(operation as? \(base.specialised))?.\($0)" } ?? ""
        return """
            import Foundation
            \(declaration)
            @MainActor func makeSubject(_ work: @escaping CheckedWork) -> Foundation.Operation {
                \(making)
                return subject
            }
            func announceEnqueue(of operation: Foundation.Operation) { \(announcing) }
            """
    }

    private func initializerArguments(from samples: Samples) throws(Failure) -> String {
        guard let arguments = arguments ?? base.initializerArguments(from: samples) else { throw needsArguments }
        return arguments
    }

    /// All that follows the name in an override of a method with this signature.
    private func declare(_ signature: Signature) -> String {
        let samples = base.samples
        let parameters = zip(signature.parameters, Self.parameters(of: signature)).map { parameter, inner in
            let type = samples.concrete(parameter.type.spelling) + (parameter.isVariadic ? "..." : "")
            return "\(parameter.label ?? "_") \(inner.name): \(type)"
        }
        let parts = [
            samples.concrete(signature.genericClause) + "(\(parameters.joined(separator: ", ")))",
            samples.concrete(signature.ending),
        ]
        return parts.filter { !$0.isEmpty }.joined(separator: " ")
    }

    /// Whether an override must call `super`. A class with no `start()` of its own moves to executing in the `main()`
    /// that subclasses extend.
    private func mustCallSuper(in name: String) -> Bool {
        guard name == "main" else { return name == "start" }
        return base.method("start") == nil && base.method("main").map(base.isPlaceholder) == false
    }

    private var needsArguments: Failure {
        Failure(
            tr("Cannot make up arguments for the initializer of \(base.name)."),
            fix: tr("Give them, as in --init 'id: 1'."))
    }
}
