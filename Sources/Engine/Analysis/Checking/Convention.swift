import Messages
import SwiftSource
import Trace

/// How a base class expects to be given work and told that the work is over, and Swift that does so.
package struct Convention: Sendable {
    /// What the user said, in place of what would be worked out.
    package struct Overrides: Sendable {
        package var className: String?
        /// A method's name, or `closure`.
        package var start: String?
        /// A statement, or `callback`.
        package var finish: String?
        package var arguments: String?

        package init(className: String? = nil, start: String? = nil, finish: String? = nil, arguments: String? = nil) {
            self.className = className
            self.start = start
            self.finish = finish
            self.arguments = arguments
        }
    }

    package let className: String
    package private(set) var start: String = ""
    package private(set) var finish: String = ""
    /// Returning from an async function cannot be done twice.
    private(set) var canFinishTwice = true
    /// Defines `makeSubject(_:)` for the scenarios.
    package private(set) var source: String = ""

    package init(of sources: [SourceFile], overrides: Overrides = Overrides()) throws(Failure) {
        let base = try BaseClass(named: overrides.className, in: sources)
        className = base.name
        let named = overrides.start.map { String($0.prefix { $0 != "(" }) }
        let closure = base.closureParameter
        if named == "closure" || named == nil && closure != nil && (base.isFinal || closure?.isWork == true) {
            guard let closure else {
                throw Failure(
                    tr("\(base.name) has no initializer that takes a closure."),
                    fix: tr("Name the method to override with --start."))
            }
            try useClosure(closure, of: base, overrides)
        } else {
            guard !base.isFinal else {
                throw Failure(
                    tr("\(base.name) is final and takes no closure, so it cannot be given work."),
                    fix: tr("Check its base class, or use oplab run on a program that uses it."))
            }
            try useOverride(of: named ?? base.workMethod, in: base, overrides)
        }
    }

    private mutating func useOverride(of name: String, in base: BaseClass, _ overrides: Overrides) throws(Failure) {
        let signature = base.method(name)?.signature
        guard signature != nil || ["main", "start"].contains(name) else {
            throw Failure(
                tr("\(base.name) has no method \(name)."), fix: tr("Name the method to override with --start."))
        }
        let parameters = signature?.parameters ?? []
        let declared = parameters.enumerated().map {
            "\($1.label ?? "_") argument\($0): \(base.concrete($1.type.text))"
        }
        start = "\(name)(\(parameters.map { ($0.label ?? "_") + ":" }.joined()))"
        let effects = base.concrete(signature?.effects ?? "")
        let result = effects.components(separatedBy: "->").dropFirst().last.map { TypeText($0) }
        let body = try work(
            on: "self", parameters: parameters.map(\.type),
            finishesOnReturn: effects.contains("async")
                && (base.finishes(after: name) || base.finishingStatement == nil), base, overrides)
        // With no start() of its own, such a class moves to executing in the method that subclasses extend.
        let callsSuper =
            name == "start"
            || name == "main" && base.method("start") == nil && base.method("main").map(base.isPlaceholder) == false
        guard let arguments = overrides.arguments ?? base.initializerArguments else { throw Self.needsArguments(base) }
        source = """
            import Foundation
            final class Subject: \(base.specialised), @unchecked Sendable {
                var checkedWork: CheckedWork!
                override func \(name)(\(declared.joined(separator: ", "))) \(effects) {
                    \(callsSuper ? "super.\(name)(); if isFinished { return }" : "")
                    let work: CheckedWork = checkedWork
                    \(body)
                    \(result.flatMap(base.sample).map { "return \($0)" } ?? "")
                }
            }
            func makeSubject(_ work: @escaping CheckedWork) -> Foundation.Operation {
                let subject = Subject(\(arguments))
                subject.checkedWork = work
                return subject
            }
            """
    }

    private mutating func useClosure(_ closure: BaseClass.ClosureParameter, of base: BaseClass, _ overrides: Overrides)
        throws(Failure)
    {
        start = tr("a closure")
        let body = try work(
            on: "subject!", parameters: closure.parameters, finishesOnReturn: closure.isAsync, base, overrides)
        let names = closure.parameters.indices.map { "argument\($0)" }.joined(separator: ", ")
        let block =
            "{ \(names.isEmpty ? "" : names + " in")\n        \(body)\n        \(closure.result.flatMap(base.sample).map { "return \($0)" } ?? "")\n    }"
        guard let arguments = base.arguments(for: closure.initializer, given: [closure.index: block]) else {
            throw Self.needsArguments(base)
        }
        source = """
            import Foundation
            func makeSubject(_ work: @escaping CheckedWork) -> Foundation.Operation {
                var subject: \(base.specialised)?
                subject = \(base.specialised)(\(arguments))
                return subject!
            }
            """
    }

    /// The statements that hand the scenario a way to finish.
    private mutating func work(
        on subject: String, parameters: [TypeText], finishesOnReturn: Bool, _ base: BaseClass, _ overrides: Overrides
    ) throws(Failure) -> String {
        let begin = "noteWorkBegins(\(subject)); "
        let callback = parameters.firstIndex { base.resolve($0).function != nil }
        let wantsStatement = overrides.finish != nil && overrides.finish != "callback"
        if let callback, !wantsStatement {
            let values = (base.resolve(parameters[callback]).function?.parameters ?? []).map {
                base.sample(of: $0) ?? "nil"
            }
            finish = tr("the callback")
            let optional = parameters[callback].bare.hasSuffix("?") ? "?" : ""
            return begin + "work { argument\(callback)\(optional)(\(values.joined(separator: ", "))) }"
        }
        if finishesOnReturn, !wantsStatement {
            (finish, canFinishTwice) = (tr("returning"), false)
            return begin + "await withUnsafeContinuation { continuation in work { continuation.resume() } }"
        }
        guard overrides.finish != "callback", let statement = overrides.finish ?? base.finishingStatement else {
            throw Failure(
                tr("Cannot tell how a subclass of \(base.name) finishes."),
                fix: tr("Say how, as in --finish 'state = .finished'. What it uses must not be private."))
        }
        finish = statement
        let statements = statement.components(separatedBy: ";").map {
            "\(subject).\($0.drop { $0 == " " }.trimmingPrefix("self."))"
        }
        return begin + "work { _ = (\(statements.joined(separator: "); _ = ("))) }"
    }

    private static func needsArguments(_ base: BaseClass) -> Failure {
        Failure(
            tr("Cannot make up arguments for the initializer of \(base.name)."),
            fix: tr("Give them, as in --init 'id: 1'."))
    }
}
