import Diagnosis
import SwiftSource

/// The moves of a play, written as a Swift program that makes them again.
struct Transcript {
    private var statements: [String] = []
    private var variables: [String: String] = [:]
    /// The condition that the program last waited for, by the operation's name.
    private var awaited: [String: String] = [:]

    /// Adds a move, after a wait for whatever had happened when it was typed, so that the program needs no pauses.
    mutating func add(_ command: PlayMove, after runState: RunState) {
        if case .new = command {} else { catchUp(with: runState) }
        let names = command.subjects.map { variables[$0] ?? "" }
        switch command {
        case .new(let name, let kind, let seconds):
            let variable = Self.isUsable(name) ? name : "operation\(variables.count + 1)"
            variables[name] = variable
            let type = kind == .sync ? "Synchronous" : "Asynchronous"
            statements.append("let \(variable) = \(type)(\"\(name)\", seconds: \(seconds.map { "\($0)" } ?? "nil"))")
        case .after: statements.append("\(names[0]).addDependency(\(names[1]))")
        case .add:
            statements.append("queue.addOperations([\(names.joined(separator: ", "))], waitUntilFinished: false)")
        case .start: statements.append("DispatchQueue.global().async { \(names[0]).start() }")
        case .finish: statements.append("\(names[0]).finish()")
        case .cancel: statements += names.map { "\($0).cancel()" }
        case .priority(_, let priority): statements.append("\(names[0]).queuePriority = .\(priority)")
        case .width(let width): statements.append("queue.maxConcurrentOperationCount = \(width ?? -1)")
        case .suspend, .resume: statements.append("queue.isSuspended = \(command == .suspend)")
        }
    }

    /// The text of the whole program. `drains` says that the queue is bound to become empty by itself.
    func program(after runState: RunState, drains: Bool) -> String {
        var complete = self
        complete.catchUp(with: runState)
        let opening = """

            func wait(until holds: () -> Bool) { while !holds() { Thread.sleep(forTimeInterval: 0.01) } }

            let queue = OperationQueue()
            """
        let closing = drains ? ["queue.waitUntilAllOperationsAreFinished()"] : []
        return ([FreePlay.operationsSource.text + opening] + complete.statements + closing).joined(
            separator: "\n")
            + "\n"
    }

    private mutating func catchUp(with runState: RunState) {
        for operation in runState.operations where operation.start != nil {
            guard let variable = variables[operation.label] else { continue }
            let flags = (operation.finish == nil ? "\(variable).isExecuting || " : "") + "\(variable).isFinished"
            if awaited.updateValue(flags, forKey: operation.label) != flags { statements.append("wait { \(flags) }") }
        }
    }

    private static func isUsable(_ name: String) -> Bool {
        isPlainIdentifier(name) && name.first?.isLowercase == true && name.allSatisfy(\.isASCII)
            && !name.hasPrefix("operat") && !["queue", "wait", "print"].contains(name)
    }
}
