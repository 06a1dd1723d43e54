import SwiftSource

// Reading off a class's declarations how it is given work. These are guesses, which is why they are printed and can be
// overridden; the verdicts come from running it.
extension OperationClass {
    /// A parameter of an initializer that takes a closure.
    struct ClosureParameter {
        let initializer: Signature
        let index: Int
        let closure: WrittenType.Function
        /// Whether the closure looks like the work itself, as opposed to a handler for the result.
        let isWork: Bool

        var parameter: Signature.Parameter { initializer.parameters[index] }
    }

    private static let traps: Set<String> = ["fatalError", "preconditionFailure", "assertionFailure", "assert"]
    private static let complaints: Set<String> = ["print", "debugPrint", "NSLog"]
    /// A placeholder has fewer tokens than this: room for a statement or two.
    private static let placeholderTokens = 12
    /// The limit on tokens for a placeholder that traps or prints, which is higher since it may build a message.
    private static let trappingPlaceholderTokens = 24

    /// The initializers of the nearest class that has any, since a class with initializers of its own inherits none.
    var initializers: [Signature] {
        let all = members.filter { $0.member.kind == .initializer }
        // Convenience initializers add to those that are inherited.
        let nearest = all.firstIndex { !$0.member.annotations.contains("convenience") }.map { all[$0].owner }
        let owners = lineage.prefix { $0 != nearest } + [nearest].compactMap(\.self)
        let usable = all.filter {
            owners.contains($0.owner) && !$0.isHidden && $0.member.body?.words.first != "fatalError"
        }
        return usable.compactMap(\.member.signature)
    }

    /// The shortest arguments that can be made up for an initializer.
    func initializerArguments(from samples: Samples) -> String? {
        if initializers.isEmpty { return "" }
        let usable = initializers.filter { !$0.isAsync }
        return usable.compactMap { samples.arguments(for: $0) }.min { $0.count < $1.count }
    }

    /// The closure that is most likely to be the work, among those that the initializers take.
    var closureParameter: ClosureParameter? {
        let found = initializers.flatMap { initializer in
            initializer.parameters.enumerated().compactMap { index, parameter in
                samples.closure(parameter.type).map { closure in
                    ClosureParameter(initializer: initializer, index: index, closure: closure, isWork: isWork(closure))
                }
            }
        }
        return found.first(where: \.isWork) ?? found.first
    }

    /// Whether a closure has a way to say that it is over, as work must: by returning, through a callback, or through
    /// the operation.
    private func isWork(_ closure: WrittenType.Function) -> Bool {
        let ownNames = lineage.compactMap { $0.split(separator: ".").last.map(String.init) }
        return closure.isAsync
            || closure.parameters.contains {
                samples.closure($0) != nil || $0.spelling.parts.contains(where: ownNames.contains)
                    || finishingCall(on: $0) != nil
            }
    }

    /// The placeholders that `start()` leads to, the likeliest to hold the work first. It is never empty.
    var workMethods: [String] {
        let reached = names(reachedFrom: ["start"])
        let hooks = reached.filter(isHook)
        let working = hooks.filter(Vocabulary.working.matches)
        let others = hooks.filter { !working.contains($0) }
        guard reached.contains("main") else {
            // One that is there to be replaced was meant to be called.
            let forgotten = working.isEmpty && method("main").map(isPlaceholder) == true
            return forgotten ? ["main"] + others : working + others + ["start"]
        }
        let mainDoesSomething = method("main").map(isPlaceholder) == false
        return working + (mainDoesSomething ? others + ["main"] : ["main"] + others)
    }

    /// What a subclass might write to make `isExecuting` true, where the class leaves that to it. A run tells which does.
    var startingStatements: [String] {
        let started = names(reachedFrom: ["start"])
        let calls = visible(.function).filter { changesState($0.name) && !Vocabulary.finishing.matches($0.name) }
            .compactMap { method in
                guard let arguments = method.signature.flatMap({ samples.arguments(for: $0) }) else {
                    return String?.none
                }
                // One that start() leads to does its part only if an override calls it.
                if started.contains(method.name) {
                    return method.name == "start" ? nil : "super.\(method.name)(\(arguments))"
                }
                return method.annotations.contains("override") ? nil : "\(method.name)(\(arguments))"
            }
        return calls + (onlyHoldsFlags ? executingAssignments : [])
    }

    /// Whether it is beyond doubt that the work belongs in this method.
    func isSurelyForWork(_ name: String) -> Bool {
        let rivals = workMethods.filter {
            $0 != name && Vocabulary.working.matches($0) && $0 != "start" && $0 != "main"
        }
        return rivals.isEmpty && name != "start" && Vocabulary.working.matches(name)
    }

    func isHook(_ name: String) -> Bool {
        name != "start" && name != "main" && canOverride(name) && !Vocabulary.finishing.matches(name)
            && method(name).map(isPlaceholder) == true
    }

    /// Whether a method's body is there to be replaced: empty, a trap, or no more than finishing.
    func isPlaceholder(_ member: Member) -> Bool {
        guard let body = member.body else { return true }
        if body.words.contains(where: Self.traps.contains) { return body.tokenCount < Self.trappingPlaceholderTokens }
        let leadsOn = member.callsOnSelf.contains { method($0) != nil && !Vocabulary.finishing.matches($0) }
        let changesState = body.words.contains { $0.lowercased().contains("executing") }
        return body.tokenCount < (complains(member) ? Self.trappingPlaceholderTokens : Self.placeholderTokens)
            && !leadsOn
            && !changesState
    }

    /// Whether a method begins by printing, as one does to say that it should have been overridden.
    func complains(_ member: Member) -> Bool {
        member.body?.calls.first.map { Self.complaints.contains($0.name) } == true
    }

    /// Whether a method's body does nothing at all, but for a trap or finishing.
    func isBlank(_ member: Member) -> Bool {
        guard let body = member.body, isPlaceholder(member) else { return member.body == nil }
        return body.words.contains(where: Self.traps.contains)
            || body.words.allSatisfy { word in
                Vocabulary.finishing.matches(word) || ["self", "super", "state", member.name].contains(word)
            }
    }

    /// A call by which a queue of the program's own tells an operation that it is being added.
    var enqueueCall: String? {
        let method = visible(.function).first { ["willenqueue", "didenqueue"].contains($0.name.lowercased()) }
        return method?.signature.flatMap { samples.arguments(for: $0) }.map { "\(method?.name ?? "")(\($0))" }
    }
}
