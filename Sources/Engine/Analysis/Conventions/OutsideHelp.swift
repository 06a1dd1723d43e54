import SwiftSource

// What a class may be waiting for that only its app would do, and that a check must therefore not blame it for.
extension OperationClass {
    /// Whether the class's `isReady` reads something that other code can change, by setting it or by calling a method.
    var readinessComesFromOutside: Bool {
        let read = Set(names(reachedFrom: ["isReady"]))
        let lifecycle = Set(names(reachedFrom: ["start", "cancel", "isReady"]))
        let isSettable = visible(.variable).contains { read.contains($0.name) && !$0.annotations.contains("override") }
        return declaration(of: "isReady") != nil
            && (isSettable
                || visible(.function).contains { method in
                    !lifecycle.contains(method.name) && !read.isDisjoint(with: names(reachedFrom: [method.name]))
                })
    }

    /// The method by which outside code would finish the operation, such as a delegate's, if its own work never does.
    var outsideTrigger: Member? {
        let reached = names(reachedFrom: ["start", "urlSession"])
        let holder = reached.first(where: fillsInHook).flatMap { declaration(of: $0)?.owner } ?? name
        func finishes(_ names: [String]) -> Bool {
            names.flatMap(bodies).contains { $0.owner == holder && $0.member.asksToFinish }
        }
        guard !finishes(reached.filter { $0 != "start" }) else { return nil }
        return members.filter { $0.owner == holder && !$0.isHidden }.map(\.member).first { method in
            method.kind == .function && !reached.contains(method.name) && !method.annotations.contains("override")
                && finishes(names(reachedFrom: [method.name]))
        }
    }
}

extension Member {
    fileprivate var asksToFinish: Bool {
        kind == .function
            && ((body?.calls ?? []).contains { isOnSelf($0) && Vocabulary.finishing.matches($0.name) }
                || body?.words.contains("finished") == true)
    }
}
