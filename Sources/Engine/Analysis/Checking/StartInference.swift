import SwiftSource

// Reading off a class's declarations how it is given work. These are guesses, which is why they are printed and can be
// overridden; the verdicts come from running it.
extension BaseClass {
    /// A parameter of an initializer that takes a closure.
    struct ClosureParameter {
        let initializer: Signature
        let index: Int
        let closure: WrittenType.Function
        /// It looks like the work itself, as opposed to a handler for the result.
        let isWork: Bool
    }

    private static let traps: Set<String> = ["fatalError", "preconditionFailure", "assertionFailure", "assert"]
    /// A placeholder has fewer tokens than this: room for a statement or two.
    private static let placeholderTokens = 12
    /// One that traps may also build a message.
    private static let trappingPlaceholderTokens = 24

    /// Those of the nearest class that has any, since a class with initializers of its own inherits none.
    private var initializers: [Signature] {
        let all = members.filter { $0.member.kind == .initializer && !$0.isHidden }
        return all.filter { $0.owner == all.first?.owner }.compactMap(\.member.signature)
    }

    /// The shortest arguments that can be made up for an initializer.
    var initializerArguments: String? {
        if initializers.isEmpty { return "" }
        return initializers.compactMap { samples.arguments(for: $0) }.min { $0.count < $1.count }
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

    /// Work needs a way to say that it is over: by returning, through a callback, or through the operation.
    private func isWork(_ closure: WrittenType.Function) -> Bool {
        closure.isAsync || closure.parameters.contains { samples.closure($0) != nil || $0.spelling.text.contains(name) }
    }

    /// The placeholder that `start()` leads to, and otherwise `main`.
    var workMethod: String {
        let reached = methodsReachedFromStart
        let hooks = reached.filter { name in
            name != "start" && name != "main" && canOverride(name) && !Vocabulary.finishing.matches(name)
                && method(name).map(isPlaceholder) == true
        }
        if let hook = hooks.first(where: Vocabulary.working.matches) { return hook }
        guard reached.contains("main") else { return hooks.first ?? "start" }
        let mainDoesSomething = method("main").map(isPlaceholder) == false
        return mainDoesSomething ? hooks.first ?? "main" : "main"
    }

    /// The nearest first. Foundation's own `start()` calls `main()`.
    private var methodsReachedFromStart: [String] {
        var reached = method("start") == nil ? ["main"] : ["start"]
        var seen = Set(reached)
        var position = 0
        while position < reached.count {
            for name in method(reached[position])?.callsOnSelf ?? [] where name == "main" || method(name) != nil {
                if seen.insert(name).inserted { reached.append(name) }
            }
            position += 1
        }
        return reached
    }

    /// Whether a method's body is there to be replaced: empty, a trap, or no more than finishing.
    func isPlaceholder(_ member: Member) -> Bool {
        guard let body = member.body else { return true }
        if body.words.contains(where: Self.traps.contains) { return body.tokenCount < Self.trappingPlaceholderTokens }
        let leadsOn = member.callsOnSelf.contains { method($0) != nil && !Vocabulary.finishing.matches($0) }
        let changesState = body.words.contains { $0.lowercased().contains("executing") }
        return body.tokenCount < Self.placeholderTokens && !leadsOn && !changesState
    }
}

extension Member {
    /// The names that its body calls on what may be `self`, which a closure often holds weakly under another name.
    var callsOnSelf: [String] {
        (body?.calls ?? []).filter { call in
            switch call.receiver {
            case .implicit, .optional: true
            case .named(let name): name.lowercased().hasSuffix("self")
            case .other: false
            }
        }.map(\.name)
    }
}
