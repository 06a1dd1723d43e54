import SwiftSource

// Reading a class's conventions off its declarations. These are guesses, which is why they are printed and can be
// overridden; the verdicts come from running it.
extension BaseClass {
    struct ClosureParameter {
        let initializer: Signature
        let index: Int
        let parameters: [TypeText]
        let isAsync: Bool
        let result: TypeText?
        /// It looks like the work itself, as opposed to a handler for the result.
        let isWork: Bool
    }

    private var initializers: [Signature] {
        let all = members.filter { $0.item.keyword == "init" && !$0.isHidden }
        return all.filter { $0.owner == all.first?.owner }.compactMap(\.signature)
    }

    var initializerArguments: String? {
        initializers.isEmpty ? "" : initializers.compactMap { arguments(for: $0) }.min { $0.count < $1.count }
    }

    var closureParameter: ClosureParameter? {
        let found = initializers.flatMap { initializer in
            initializer.parameters.enumerated().compactMap { index, parameter -> ClosureParameter? in
                let type = resolve(parameter.type)
                guard let (parameters, isAsync) = type.function else { return nil }
                let isWork = isAsync || parameters.contains { resolve($0).function != nil || $0.text.contains(name) }
                let result = type.text.components(separatedBy: "->").last.map { $0.filter { !" )?".contains($0) } }
                return ClosureParameter(
                    initializer: initializer, index: index, parameters: parameters, isAsync: isAsync,
                    result: result.flatMap { ["Void", "("].contains($0) ? nil : TypeText($0) }, isWork: isWork)
            }
        }
        return found.first(where: \.isWork) ?? found.first
    }

    /// The placeholder that `start()` leads to, and otherwise `main`.
    var workMethod: String {
        var reached = method("start") == nil ? ["main"] : ["start"]
        var position = 0
        while position < reached.count {
            for name in method(reached[position])?.calls ?? []
            where !reached.contains(name) && (name == "main" || method(name) != nil) {
                reached.append(name)
            }
            position += 1
        }
        let hooks = reached.compactMap(method).filter { member in
            !["start", "main"].contains(member.name) && !member.isHidden && !member.item.preamble.contains("final")
                && isPlaceholder(member) && Self.rank(member.name, among: Self.finishingWords) == nil
        }
        let likely = hooks.filter { Self.rank($0.name, among: Self.workingWords) != nil }
        if let hook = likely.first { return hook.name }
        if reached.contains("main"), method("main").map(isPlaceholder) != false { return "main" }
        return hooks.first?.name ?? (reached.contains("main") ? "main" : "start")
    }

    /// A body that is there to be replaced: empty, a trap, or no more than finishing.
    func isPlaceholder(_ member: Member) -> Bool {
        let words = member.bodyWords
        if words.contains(where: { ["fatalError", "preconditionFailure", "assertionFailure", "assert"].contains($0) }) {
            return words.count < 24
        }
        let leadsOn = member.calls.contains { method($0) != nil && Self.rank($0, among: Self.finishingWords) == nil }
        return words.count < 12 && !leadsOn && !words.contains { $0.lowercased().contains("executing") }
    }

    /// Whether the class finishes by itself once the async method of this name has returned.
    func finishes(after name: String) -> Bool {
        let callers = members.filter { $0.name != name && $0.calls.contains(name) }.map(\.bodyWords)
        return callers.isEmpty
            || callers.contains { words in
                words.drop { $0 != name && $0 != "defer" }.contains { Self.rank($0, among: Self.finishingWords) != nil }
            }
    }

    var finishingStatement: String? {
        let methods = members.filter {
            $0.item.keyword == "func" && !$0.isHidden && !$0.item.preamble.contains("override")
        }
        let trapping = members.filter { $0.item.keyword == "func" && $0.bodyWords.first == "fatalError" }
        let calls = methods.compactMap { member -> (rank: Int, call: String)? in
            // A subclass may have replaced it with a trap, to insist on another.
            let labels = member.signature?.parameters.map(\.label)
            guard
                !trapping.contains(where: { $0.name == member.name && $0.signature?.parameters.map(\.label) == labels })
            else { return nil }
            guard let rank = Self.rank(member.name, among: Self.finishingWords), !member.bodyWords.isEmpty,
                let arguments = member.signature.flatMap({ self.arguments(for: $0) })
            else { return nil }
            return (rank * 100 + arguments.count, "\(member.name)(\(arguments))")
        }
        if let call = calls.min(by: { $0.rank < $1.rank })?.call {
            // Some classes have a setter method for each flag.
            let stop = methods.first {
                $0.name.lowercased().contains("executing") && $0.signature?.parameters.first?.type.text == "Bool"
            }
            let stopping = stop?.signature.flatMap { arguments(for: $0, given: [0: "false"]) }.map {
                "\(stop?.name ?? "")(\($0)); "
            }
            return (call.contains("true") ? stopping ?? "" : "") + call
        }
        let variables = members.filter {
            $0.item.keyword == "var" && !$0.isHidden && !$0.hasHiddenSetter && isSettable($0)
        }
        .sorted { !$0.name.hasPrefix("_") && $1.name.hasPrefix("_") }
        for variable in variables {
            let mentioned = (variable.item.head..<(variable.item.body?.lowerBound ?? variable.item.range.upperBound))
                .map { variable.outline[$0] }
            let cases = mentioned.compactMap { enumCases[$0] }.first ?? []
            if let end = cases.first(where: { Self.rank($0, among: Self.finishingWords) != nil }) {
                return "\(variable.name) = .\(end)"
            }
        }
        guard let finished = variables.first(where: { $0.name.lowercased().hasSuffix("finished") }) else { return nil }
        let executing = variables.first { $0.name.lowercased().hasSuffix("executing") }
        return (executing.map { "\($0.name) = false; " } ?? "") + "\(finished.name) = true"
    }

    private func isSettable(_ variable: Member) -> Bool {
        variable.item.body == nil || variable.bodyWords.contains { ["set", "willSet", "didSet"].contains($0) }
    }

    private static let finishingWords = ["finish", "complete", "done", "end", "stop"]
    private static let workingWords = ["execute", "run", "perform", "work", "main", "start", "begin", "process"]

    /// Lower for a better match, and nil for none. `willFinish` and the like are hooks, not actions.
    private static func rank(_ name: String, among words: [String]) -> Int? {
        let lower = name.lowercased()
        guard
            !["will", "did", "on", "should"].contains(where: {
                name.hasPrefix($0) && name.dropFirst($0.count).first?.isUppercase == true
            })
        else { return nil }
        return words.firstIndex(of: lower)
            ?? words.firstIndex { lower.hasPrefix($0) || name.contains($0.prefix(1).uppercased() + $0.dropFirst()) }.map
        { $0 + words.count }
    }
}
