import SwiftSource

// Reading off a class's declarations how it is told that the work is over. Like the start, this is a guess.
extension BaseClass {
    /// Whether the class finishes by itself once the async method of this name has returned.
    func finishes(after name: String) -> Bool {
        let callers = members.map(\.member).filter { $0.name != name && $0.callsOnSelf.contains(name) }
        return callers.isEmpty
            || callers.contains { caller in
                let wordsThatRunLater = (caller.body?.words ?? []).drop { $0 != name && $0 != "defer" }
                return wordsThatRunLater.contains(where: Vocabulary.finishing.matches)
            }
    }

    /// What a subclass would write to finish. Several statements are separated by semicolons.
    var finishingStatement: String? { finishingCall ?? stateAssignment ?? flagAssignments }

    /// As in `finish()`.
    private var finishingCall: String? {
        let methods = visible(.function).filter { !$0.annotations.contains("override") }
        // A subclass may have replaced one with a trap, to insist on another.
        let trapping = Set(members.map(\.member).filter { $0.body?.words.first == "fatalError" }.map(\.fullName))
        let candidates = methods.compactMap { method -> (rank: Int, arguments: String, name: String)? in
            guard let rank = Vocabulary.finishing.rank(of: method.name), !trapping.contains(method.fullName),
                let body = method.body, body.tokenCount > 0, let signature = method.signature,
                let arguments = samples.arguments(for: signature)
            else { return nil }
            return (rank, arguments, method.name)
        }
        guard let best = candidates.min(by: { ($0.rank, $0.arguments.count) < ($1.rank, $1.arguments.count) }) else {
            return nil
        }
        let call = "\(best.name)(\(best.arguments))"
        // Some classes have a setter method for each flag, as in `setExecuting(false); setFinished(true)`.
        guard best.arguments.contains("true"), let stop = callThatStopsExecuting(among: methods) else { return call }
        return "\(stop); \(call)"
    }

    private func callThatStopsExecuting(among methods: [Member]) -> String? {
        let setter = methods.first { method in
            method.name.lowercased().contains("executing") && method.signature?.parameters.first?.type.name == "Bool"
        }
        guard let setter, let signature = setter.signature else { return nil }
        return samples.arguments(for: signature, given: [0: "false"]).map { "\(setter.name)(\($0))" }
    }

    /// As in `state = .finished`.
    private var stateAssignment: String? {
        let finalCases = enumCases.compactMapValues { $0.first(where: Vocabulary.finishing.matches) }
        for variable in settableVariables {
            let mentioned = (variable.type?.spelling.parts ?? []) + (variable.initialValue?.words ?? [])
            if let finalCase = mentioned.compactMap({ finalCases[$0] }).first {
                return "\(variable.name) = .\(finalCase)"
            }
        }
        return nil
    }

    /// As in `isExecuting = false; isFinished = true`.
    private var flagAssignments: String? {
        let names = settableVariables.map(\.name)
        guard let finished = names.first(where: { $0.lowercased().hasSuffix("finished") }) else { return nil }
        guard let executing = names.first(where: { $0.lowercased().hasSuffix("executing") }) else {
            return "\(finished) = true"
        }
        return "\(executing) = false; \(finished) = true"
    }

    /// Those that begin with an underscore come last, since they tend to be the storage behind another.
    private var settableVariables: [Member] {
        let settable = visible(.variable).filter { variable in
            let isReadOnly = variable.accessors.contains("get") && !variable.accessors.contains("set")
            return !isReadOnly && !variable.annotations.contains("private(set)", "fileprivate(set)")
        }
        return settable.filter { !$0.name.hasPrefix("_") } + settable.filter { $0.name.hasPrefix("_") }
    }
}

extension Member {
    /// With its argument labels, as in `finish(with:)`.
    var fullName: String {
        let labels = (signature?.parameters ?? []).map { "\($0.label ?? "_"):" }
        return "\(name)(\(labels.joined()))"
    }
}
