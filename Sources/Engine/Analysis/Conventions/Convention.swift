import Course
import Messages
import Trace

/// How a class expects to be given work and told that the work is over, and Swift that does so.
package struct Convention: Sendable {
    /// The most guesses to make. It is small, since each is tried with a run.
    private static let mostGuesses = 6

    package let operationClass: OperationClass
    /// Where the work starts, in words for the user.
    package let start: Message
    /// How the work says that it is over, or nil for a class that does its own work.
    let ending: WorkEnding?
    /// Whether the user or the class leaves no doubt. A run that fails is then the class's fault, and not the guess's.
    let isSure: Bool
    /// The Swift that defines `makeSubject(_:)` for the scenarios.
    package let source: String
    /// The guess to take instead if the operation finishes before its work, where that looks to be by design.
    var ifFinishedEarly: [Convention] = []

    package var className: String { operationClass.name }
    package var runsOwnWork: Bool { ending == nil }
    /// How the work finishes, in words for the user.
    package var finish: Message { ending?.description ?? Message(verbatim: "") }
}

extension Convention {
    /// Guesses the convention of an exercise's answer, which has to be an asynchronous base class whatever it looks
    /// like.
    package init(ofBaseClassIn sources: [SourceFile], usedAs usage: ClassUsage = ClassUsage()) throws(Failure) {
        let base = try ClassHierarchy(sources).operationClass(named: usage.className)
        self = try Self.guesses(givingWorkTo: base, overrides: usage, mayEndByReturning: false)[0]
    }

    /// The ways in which a class may be meant to be used, the likeliest first. It is never empty.
    package static func guesses(about subject: OperationClass, overrides: ClassUsage = ClassUsage()) throws(Failure)
        -> [Convention]
    {
        guard !subject.isPrivate else {
            throw Failure(
                tr("\(subject.name) is private, so the check cannot reach it."),
                fix: tr("Remove private or fileprivate from the class."))
        }
        guard subject.hasOwnWork, overrides.start == nil, overrides.finish == nil else {
            return try guesses(givingWorkTo: subject, overrides: overrides, mayEndByReturning: true)
        }
        let source = try Subject(base: subject, arguments: overrides.arguments).asWritten()
        return [
            Convention(operationClass: subject, start: Message(verbatim: ""), ending: nil, isSure: true, source: source)
        ]
    }

    /// Chooses between passing the class a closure and overriding one of its methods.
    private static func guesses(givingWorkTo base: OperationClass, overrides: ClassUsage, mayEndByReturning: Bool)
        throws(Failure) -> [Convention]
    {
        let guesser = Guesser(base: base, overrides: overrides, mayEndByReturning: mayEndByReturning)
        let named = overrides.start.map { String($0.prefix { $0 != "(" }) }
        let closure = base.closureParameter
        if named == "closure" {
            guard let closure else {
                throw Failure(
                    tr("\(base.name) has no initializer that takes a closure."),
                    fix: tr("Name the method to override with --start."))
            }
            return try guesser.passing(closure)
        }
        if named == nil, let closure, base.isFinal || closure.isWork { return try guesser.passing(closure) }
        guard !base.isFinal else {
            throw Failure(
                tr("\(base.name) is final and takes no closure, so it cannot be given work."),
                fix: tr("Leave out --start and --finish to run its own work."))
        }
        let methods = named.map { [$0] } ?? base.workMethods
        let likeliest = try guesser.overriding(methods[0])
        let others =
            base.isSurelyForWork(methods[0]) ? [] : methods.dropFirst().flatMap { (try? guesser.overriding($0)) ?? [] }
        return Array((likeliest + others).prefix(mostGuesses))
    }

    /// This convention with each statement by which the class may expect a subclass to mark the start of its work.
    var markingTheStart: [Convention] {
        guard !runsOwnWork else { return [] }
        return operationClass.startingStatements.prefix(Self.mostGuesses).map { statement in
            Convention(
                operationClass: operationClass, start: Message("\(start) with \(statement)"), ending: ending,
                isSure: true,
                source: source.replacing(WorkEnding.opening, with: "\(statement); \(WorkEnding.opening)"))
        }
    }
}
