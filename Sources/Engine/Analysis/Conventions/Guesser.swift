import Course
import Messages
import SwiftSource

/// Makes the conventions that begin in one place: one for each way in which the work might end.
struct Guesser {
    /// The method or the closure that holds the work.
    private struct Entry {
        let description: Message
        let isSure: Bool
        let parameters: [(name: String, type: WrittenType)]
        /// The ending by returning, if returning is known to end the work.
        let ending: WorkEnding?
        let mayEndOnReturn: Bool
    }

    let base: OperationClass
    let overrides: ClassUsage
    let mayEndByReturning: Bool

    private var isSynchronous: Bool { mayEndByReturning && base.isSynchronous }
    private var subject: Subject { Subject(base: base, arguments: overrides.arguments) }

    func overriding(_ name: String) throws(Failure) -> [Convention] {
        let method = base.method(name)
        guard method != nil || name == "main" || name == "start" else {
            throw Failure(
                tr("\(base.name) has no method \(name)."), fix: tr("Name the method to override with --start."))
        }
        let isAsync = method?.signature?.isAsync == true
        // It throws an error of its own, which a typed throw would not take.
        let canFail = method?.signature.map { $0.canThrow && !$0.ending.text.contains("throws(") } == true
        let returns = isAsync ? base.finishes(after: name) || base.finishingStatements.isEmpty : isSynchronous
        // Finishing straight after main() is the usual mistake of an asynchronous class, and no convention.
        let entry = Entry(
            description: Message(verbatim: method?.fullName ?? "\(name)()"),
            isSure: overrides.start != nil || base.isSurelyForWork(name),
            parameters: Subject.parameters(of: method?.signature),
            ending: returns ? .returning(isAsync: isAsync, canFail: canFail) : nil,
            mayEndOnReturn: !isAsync && name != "main" && base.mayFinish(straightAfter: name))
        return try conventions(from: entry) { work throws(Failure) in try subject.overriding(name, work: work) }
    }

    func passing(_ parameter: OperationClass.ClosureParameter) throws(Failure) -> [Convention] {
        let isAsync = parameter.closure.isAsync
        let properties = base.members.map(\.member).filter { $0.type.flatMap(base.samples.closure) != nil }
        let entry = Entry(
            description: Message("a closure"), isSure: overrides.start != nil || parameter.isWork,
            parameters: Subject.parameters(of: parameter.closure),
            ending: isAsync || isSynchronous ? .returning(isAsync: isAsync, canFail: parameter.closure.canThrow) : nil,
            mayEndOnReturn: properties.contains { base.mayFinish(straightAfter: $0.name) })
        return try conventions(from: entry) { work throws(Failure) in try subject.passing(parameter, work: work) }
    }

    private func conventions(from entry: Entry, source: (_ work: String) throws(Failure) -> String) throws(Failure)
        -> [Convention]
    {
        let endings = try WorkEnding.guesses(
            for: base, parameters: entry.parameters, byReturning: entry.ending, override: overrides.finish)
        func convention(endingBy ending: WorkEnding, isSure: Bool) throws(Failure) -> Convention {
            Convention(
                operationClass: base, start: entry.description, ending: ending, isSure: entry.isSure && isSure,
                source: try source(ending.statements(onMainThread: base.needsMainThread(for: ending))))
        }
        var conventions: [Convention] = []
        for ending in endings {
            conventions.append(
                try convention(
                    endingBy: ending, isSure: endings.count == 1 || ["finish", "complete"].contains(ending.names.first))
            )
        }
        if case .statement = endings[0], mayEndByReturning, entry.mayEndOnReturn, overrides.finish == nil {
            conventions[0].ifFinishedEarly = [try convention(endingBy: .returning(isAsync: false), isSure: true)]
        }
        return conventions
    }
}
