import SwiftSource
import Trace

// Telling a concrete operation, whose work is run as it is written, from a base class, which has to be given some.
extension OperationClass {
    /// Calls that a base class makes for its own sake.
    private static let bookkeeping: Set<String> = [
        "willChangeValue", "didChangeValue", "lock", "unlock", "withLock", "withCriticalScope", "sync", "assert",
        "precondition", "fatalError", "assertionFailure", "preconditionFailure", "dispatchPrecondition", "onQueue",
        "Date", "type", "String", "print", "debugPrint", "NSLog", "os_log", "log", "debug", "info",
    ]
    /// Calls that only move to another thread.
    private static let threadSwitches: Set<String> = [
        "async", "global", "Task", "detached", "Thread", "detachNewThread", "addOperation",
    ]
    private static let handlerWords = ["completion", "handler", "callback", "progress", "result"]

    /// Whether the class leaves its flags to Foundation, and so is over when its `main()` returns.
    var isSynchronous: Bool {
        ["isFinished", "isAsynchronous", "isConcurrent", "start", "finish"].allSatisfy { declaration(of: $0) == nil }
            && !hasUnknownRoot
    }

    package var hasOwnWork: Bool {
        let reached = names(reachedFrom: ["start"])
        if let closure = closureParameter, closure.isWork {
            let label = closure.parameter.name.lowercased()
            let isHandler = Self.handlerWords.contains(where: label.contains)
            let holders = reached.filter { $0 == "start" || $0 == "main" || fillsInHook($0) }
            return isHandler && holders.contains { callsOutside(from: $0, ignoring: Self.threadSwitches) }
        }
        if reached.contains(where: isOpenHook) && !isFinal { return false }
        if reached.contains(where: fillsInHook) || method("main").map(mainHoldsWork) == true { return true }
        if isFinal { return closureParameter == nil || callsOutside(from: "start") }
        return startHoldsWork(reaching: reached)
    }

    /// The statements of the class itself that starting it may lead to.
    var linesOfOwnWork: [Place] {
        let running = names(reachedFrom: ["start", "urlSession"]).flatMap(bodies).filter { $0.owner == name }
        return Set(
            running.flatMap { method in method.member.statementLines.map { Place(file: method.file, line: $0) } }
        ).sorted()
    }

    private var hasUnknownRoot: Bool { !Project.foundationClasses.contains(lastName(root)) }

    /// Whether every subclass is expected to replace the method of this name.
    private func isOpenHook(_ name: String) -> Bool {
        guard isHook(name), let method = method(name), let owner = declaration(of: name)?.owner,
            isBlank(method) || complains(method) && !method.annotations.contains("override")
        else { return false }
        let takesCallback = method.signature?.parameters.contains { samples.closure($0.type) != nil } == true
        // Whatever its name, it is for work if the class's own main() or start() does nothing but get to it.
        let isAllThatIsCalled = ["main", "start"].contains { entry in
            declaration(of: entry).map { $0.owner == owner && $0.member.callsOnSelf.contains(name) } == true
                && !callsOutside(from: entry, ignoring: Self.threadSwitches)
                && !names(reachedFrom: ["start"]).contains(where: fillsInHook)
        }
        return Vocabulary.working.matches(name) || takesCallback || method.body?.words.contains("fatalError") == true
            || isAllThatIsCalled && !Vocabulary.isNotice(name)
    }

    /// Whether the nearest method of this name puts work in the place that a class above has left for it.
    func fillsInHook(_ name: String) -> Bool {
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

    /// Whether `main()` does real work, in a class that has both its flags and its work.
    private func mainHoldsWork(_ main: Member) -> Bool { !isPlaceholder(main) && callsOutside(from: "main") }

    private func startHoldsWork(reaching reached: [String]) -> Bool {
        guard let start = methods(named: "start").first else { return false }
        let leadsToMain = start.member.callsSuper ? start.member.callsOnSelf.contains("main") : reached.contains("main")
        let leavesRoomInMain = methods(named: "main").contains { $0.owner == start.owner && isPlaceholder($0.member) }
        return !leadsToMain && !leavesRoomInMain && callsOutside(from: "start")
    }

    /// Whether a method, or one of its own class's that it calls, calls something that is not the class's.
    private func callsOutside(from name: String, ignoring ignored: Set<String> = []) -> Bool {
        let owner = methods(named: name).first?.owner
        let steps = names(reachedFrom: [name]).filter { $0 == name || !Vocabulary.finishing.matches($0) }
        let running = steps.flatMap(bodies).filter { $0.owner == owner && $0.member.kind == .function }.map(\.member)
        // A method that notifies only changes the state, by whatever means.
        return running.filter { $0.name == name || $0.body?.words.contains("didChangeValue") != true }.contains {
            method in
            (method.body?.calls ?? []).contains { call in
                let isOwn = method.isOnSelf(call) && (call.name == "main" || declaration(of: call.name) != nil)
                return !isOwn && call.receiver != .named("super") && !Self.bookkeeping.contains(call.name)
                    && !ignored.contains(call.name)
            }
        }
    }
}
