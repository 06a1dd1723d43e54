import SwiftSource

// Reading off a class's declarations how it is told that the work is over. Like the start, this is a guess.
extension OperationClass {
    /// Whether the class finishes by itself once the async method of this name has returned.
    func finishes(after name: String) -> Bool {
        let callers = members.map(\.member).filter { $0.name != name && $0.callsOnSelf.contains(name) }
        return callers.isEmpty
            || callers.contains { caller in
                let wordsThatRunLater = (caller.body?.words ?? []).drop { $0 != name && $0 != "defer" }
                return wordsThatRunLater.contains(where: Vocabulary.finishing.matches)
            }
    }

    /// Whether a method that calls this method or closure has a call that finishes further down.
    func mayFinish(straightAfter name: String) -> Bool {
        members.compactMap(\.member.body).contains { body in
            body.calls.drop { $0.name != name }.dropFirst().contains { Vocabulary.finishing.matches($0.name) }
        }
    }

    /// What a subclass might write to finish, the likeliest first. Several statements are separated by semicolons.
    var finishingStatements: [String] { finishingCalls + [stateAssignment, flagAssignments].compactMap(\.self) }

    /// Methods that change the state, although their names do not say how.
    var unnamedFinishers: [String] {
        visible(.function).filter { !$0.annotations.contains("override") && changesState($0.name) }.map(\.fullName)
    }

    /// Whether a method leads to a notification.
    func changesState(_ name: String) -> Bool {
        names(reachedFrom: [name]).flatMap(bodies).map(\.member).contains {
            $0.body?.words.contains("didChangeValue") == true || $0.annotations.contains("dynamic")
        }
    }

    /// Each assignment that may make `isExecuting` true: of a Bool, or of any case but the first of a state.
    var executingAssignments: [String] {
        settableVariables.filter { changesState($0.name) }.flatMap { variable in
            let mentioned = (variable.type?.spelling.parts ?? []) + (variable.initialValue?.words ?? [])
            let cases = mentioned.compactMap { samples.enumCases[$0] }.first { !$0.isEmpty }
            return (cases?.dropFirst().map { ".\($0)" } ?? ["true"]).map { "\(variable.name) = \($0)" }
        }
    }

    /// The call that finishes through an object which the work is handed, such as `finish()` for `context.finish()`.
    func finishingCall(on type: WrittenType) -> String? {
        guard let name = samples.unwrapped(type).name, !lineage.contains(name) else { return nil }
        return Self.calls(among: samples.members(of: name), with: samples).first?.text
    }

    func needsMainThread(for ending: WorkEnding) -> Bool {
        let isolated = ending.names.contains { declaration(of: $0)?.member.annotations.contains("@MainActor") == true }
        // A callback is the class's own closure, which may lead to any of its ways to finish.
        let finishers = members.map(\.member.name).filter(Vocabulary.finishing.matches)
        return isOnMainActor || isolated || insistsOnMainThread(from: ending.names + finishers)
    }

    /// Whether these methods, or what they lead to, trap anywhere but on the main thread.
    func insistsOnMainThread(from names: [String]) -> Bool {
        self.names(reachedFrom: names).flatMap(bodies).contains(where: \.member.insistsOnMainThread)
    }

    /// The method calls that may finish the operation, such as `finish()`.
    private var finishingCalls: [String] {
        // A subclass may have replaced one with a trap, to insist on another.
        let traps = members.map(\.member).filter { method in
            let words = method.body?.words ?? []
            return method.annotations.contains("override") ? words.contains("fatalError") : words.first == "fatalError"
        }
        let trapping = Set(traps.map(\.fullName))
        let methods = visible(.function).filter { !$0.annotations.contains("override") }
        return Self.calls(among: methods.filter { !trapping.contains($0.fullName) }, with: samples).map { call in
            // Some classes have a setter method for each flag, as in `setExecuting(false); setFinished(true)`.
            guard call.text.contains("true"), let stop = callThatStopsExecuting(among: methods) else {
                return call.text
            }
            return "\(stop); \(call.text)"
        }
    }

    /// The calls that can be made of the methods whose names speak of finishing, the best first.
    private static func calls(among members: [Member], with samples: Samples) -> [(rank: Int, text: String)] {
        let calls = members.compactMap { method -> (rank: Int, text: String)? in
            guard method.kind == .function, !method.annotations.isPrivate,
                let rank = Vocabulary.finishing.rank(of: method.name), let body = method.body, body.tokenCount > 0,
                let signature = method.signature, let arguments = samples.arguments(for: signature)
            else { return nil }
            let effects = (signature.canThrow ? "try " : "") + (signature.isAsync ? "await " : "")
            return (rank, "\(effects)\(method.name)(\(arguments))")
        }
        return calls.sorted { ($0.rank, $0.text.count) < ($1.rank, $1.text.count) }
    }

    private func callThatStopsExecuting(among methods: [Member]) -> String? {
        let setter = methods.first { method in
            method.name.lowercased().contains("executing") && method.signature?.parameters.first?.type.name == "Bool"
        }
        guard let setter, let signature = setter.signature else { return nil }
        return samples.arguments(for: signature, given: [0: "false"]).map { "\(setter.name)(\($0))" }
    }

    /// An assignment of a final state, such as `state = .finished`.
    private var stateAssignment: String? {
        let finalCases = samples.enumCases.compactMapValues { $0.first(where: Vocabulary.finishing.matches) }
        for variable in settableVariables {
            let mentioned = (variable.type?.spelling.parts ?? []) + (variable.initialValue?.words ?? [])
            if let finalCase = mentioned.compactMap({ finalCases[$0] }).first {
                return "\(variable.name) = .\(finalCase)"
            }
        }
        return nil
    }

    /// The assignments that set the flags, such as `isExecuting = false; isFinished = true`.
    private var flagAssignments: String? {
        let names = settableVariables.map(\.name)
        guard let finished = names.first(where: { $0.lowercased().hasSuffix("finished") }) else { return nil }
        guard let executing = names.first(where: { $0.lowercased().hasSuffix("executing") }) else {
            return "\(finished) = true"
        }
        return "\(executing) = false; \(finished) = true"
    }

    /// The variables that a subclass can set. Names with a leading underscore come last, since they tend to be the
    /// storage behind another.
    private var settableVariables: [Member] {
        let settable = visible(.variable).filter { variable in
            let isReadOnly = variable.accessors.contains("get") && !variable.accessors.contains("set")
            return !isReadOnly && !variable.annotations.contains("private(set)", "fileprivate(set)")
        }
        return settable.filter { !$0.name.hasPrefix("_") } + settable.filter { $0.name.hasPrefix("_") }
    }
}

extension Member {
    var insistsOnMainThread: Bool {
        let words = body?.words ?? []
        let traps = ["precondition", "assert", "fatalError", "preconditionFailure"].contains(where: words.contains)
        let checks = [["onQueue", "main"], ["onQueue", "DispatchQueue", "main"], ["MainActor", "assumeIsolated"]]
        return traps && words.contains("isMainThread") || checks.contains { words.contains($0) }
    }
}
