import Messages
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
        /// For the initializer.
        package var arguments: String?

        package init(className: String? = nil, start: String? = nil, finish: String? = nil, arguments: String? = nil) {
            self.className = className
            self.start = start
            self.finish = finish
            self.arguments = arguments
        }
    }

    package let className: String
    /// Where the work starts, in words for the user.
    package let start: Message
    /// How it finishes, in words for the user.
    package let finish: Message
    /// Returning from an async function cannot be done twice.
    let canFinishTwice: Bool
    /// Defines `makeSubject(_:)` for the scenarios.
    package let source: String

    package init(of sources: [SourceFile], overrides: Overrides = Overrides()) throws(Failure) {
        let base = try BaseClass(named: overrides.className, in: sources)
        let subject = try Self.subject(of: base, overrides: overrides)
        className = base.name
        start = subject.start
        finish = subject.ending.description
        canFinishTwice = subject.ending != .returning
        source = subject.source
    }

    /// Chooses between passing the class a closure and overriding one of its methods.
    private static func subject(of base: BaseClass, overrides: Overrides) throws(Failure) -> Subject {
        let named = overrides.start.map { String($0.prefix { $0 != "(" }) }
        let closure = base.closureParameter
        if named == "closure" {
            guard let closure else {
                throw Failure(
                    tr("\(base.name) has no initializer that takes a closure."),
                    fix: tr("Name the method to override with --start."))
            }
            return try Subject(passing: closure, to: base, overrides: overrides)
        }
        if named == nil, let closure, base.isFinal || closure.isWork {
            return try Subject(passing: closure, to: base, overrides: overrides)
        }
        guard !base.isFinal else {
            throw Failure(
                tr("\(base.name) is final and takes no closure, so it cannot be given work."),
                fix: tr("Check its base class, or use oplab run on a program that uses it."))
        }
        return try Subject(overriding: named ?? base.workMethod, of: base, overrides: overrides)
    }
}
