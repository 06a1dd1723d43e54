import SwiftSource

// Telling a concrete operation, whose work is run as it is written, from a base class, which has to be given some.
extension OperationClass {
    /// Calls that a base class makes for its own sake.
    private static let bookkeeping: Set<String> = [
        "willChangeValue", "didChangeValue", "lock", "unlock", "withLock", "withCriticalScope", "sync", "assert",
        "precondition", "fatalError", "assertionFailure", "preconditionFailure", "dispatchPrecondition", "onQueue",
        "Date", "type", "String", "print", "debugPrint", "NSLog", "os_log", "log", "debug", "info",
    ]
    private static let handlerWords = ["completion", "handler", "callback", "progress", "result"]

    /// It leaves its flags to Foundation, and so is over when its `main()` returns.
    var isSynchronous: Bool {
        ["isFinished", "isAsynchronous", "isConcurrent", "start", "finish"].allSatisfy { declaration(of: $0) == nil }
            && !hasUnknownRoot
    }

    package var hasOwnWork: Bool {
        let reached = names(reachedFrom: ["start"])
        if let closure = closureParameter, closure.isWork {
            let label = closure.parameter.name.lowercased()
            let isHandler = Self.handlerWords.contains(where: label.contains)
            return isHandler && reached.contains { fillsInHook($0) && callsOutside(from: $0) }
        }
        if reached.contains(where: isOpenHook) && !isFinal { return false }
        if reached.contains(where: fillsInHook) || method("main").map(mainHoldsWork) == true { return true }
        if isFinal { return closureParameter == nil || callsOutside(from: "start") }
        return startHoldsWork(reaching: reached)
    }

    private var hasUnknownRoot: Bool {
        !["Operation", "BlockOperation"].contains(root.split(separator: ".").last)
    }

    /// A method that every subclass is expected to replace.
    private func isOpenHook(_ name: String) -> Bool {
        guard isHook(name), let method = method(name), isBlank(method) || !method.annotations.contains("override")
        else { return false }
        let takesCallback = method.signature?.parameters.contains { samples.closure($0.type) != nil } == true
        return Vocabulary.working.matches(name) || takesCallback || method.body?.words.contains("fatalError") == true
    }

    /// Whether the nearest method of this name puts work in the place that a class above has left for it.
    private func fillsInHook(_ name: String) -> Bool {
        let declared = methods(named: name)
        guard name != "start", let nearest = declared.first, nearest.member.annotations.contains("override"),
            !isBlank(nearest.member), !Vocabulary.finishing.matches(name)
        else { return false }
        let ownsState = members.contains {
            $0.owner == nearest.owner && ["isFinished", "start"].contains($0.member.name)
        }
        let replacesPlaceholder = declared.dropFirst().contains { isPlaceholder($0.member) }
        let isForWork =
            name == "main"
            ? !ownsState : (replacesPlaceholder || Vocabulary.working.matches(name)) && !Vocabulary.isNotice(name)
        let onlyChangesState = nearest.member.body?.words.contains { $0.lowercased().contains("executing") } == true
        return isForWork && (!onlyChangesState || callsOutside(from: name))
    }

    /// For a class that has both its flags and its work.
    private func mainHoldsWork(_ main: Member) -> Bool { !isPlaceholder(main) && callsOutside(from: "main") }

    private func startHoldsWork(reaching reached: [String]) -> Bool {
        guard let start = methods(named: "start").first else { return false }
        let leadsToMain = start.member.callsSuper ? start.member.callsOnSelf.contains("main") : reached.contains("main")
        let leavesRoomInMain = methods(named: "main").contains { $0.owner == start.owner && isPlaceholder($0.member) }
        guard !leadsToMain, !leavesRoomInMain, closureParameter == nil || callsOutside(from: "start") else {
            return false
        }
        return callsOutside(from: "start", ofOwner: start.owner)
    }

    /// Whether a method, or one of its own class's that it calls, calls something that is not the class's.
    private func callsOutside(from name: String, ofOwner owner: String? = nil) -> Bool {
        let owner = owner ?? methods(named: name).first?.owner
        let steps = names(reachedFrom: [name]).filter { $0 == name || !Vocabulary.finishing.matches($0) }
        let running = steps.flatMap(bodies).filter { $0.owner == owner && $0.member.kind == .function }.map(\.member)
        // A method that notifies only changes the state, by whatever means.
        return running.filter { $0.name == name || $0.body?.words.contains("didChangeValue") != true }.contains {
            method in
            (method.body?.calls ?? []).contains { call in
                let isOwn = method.isOnSelf(call) && (call.name == "main" || declaration(of: call.name) != nil)
                return !isOwn && call.receiver != .named("super") && !Self.bookkeeping.contains(call.name)
            }
        }
    }

    /// Whether its `isReady` reads something that other code can change, by setting it or by calling a method.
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

    /// The methods by which something outside would finish it, such as those of a delegate. `check` calls none of them.
    var outsideTriggers: [Member] {
        let reached = Set(names(reachedFrom: ["start", "cancel", "urlSession"]))
        let holder = names(reachedFrom: ["start"]).first(where: fillsInHook).flatMap { declaration(of: $0)?.owner }
        return members.filter { $0.owner == holder ?? name && !$0.isHidden }.map(\.member).filter { method in
            method.kind == .function && !reached.contains(method.name) && !method.annotations.contains("override")
                && !Vocabulary.finishing.matches(method.name)
                && names(reachedFrom: [method.name]).flatMap(bodies).contains { step in
                    step.member.body?.words.contains(where: Vocabulary.finishing.matches) == true
                }
        }
    }
}
