import Messages
import SwiftSource

/// How the work tells its operation that it is over.
enum WorkEnding: Equatable {
    /// The work ends by making this call of something that it was passed.
    case callback(String)
    /// The work ends by returning. `canFail` says that it may throw instead.
    case returning(isAsync: Bool, canFail: Bool = false)
    /// The work ends by running this code as a method of the operation would.
    case statement(String)

    /// The statement with which the Swift for any work begins.
    static let opening: String = "noteWorkBegins(self); "

    /// The ways in which the work may end, the likeliest first, unless `override` gives a statement or says `callback`.
    ///
    /// `parameters` are those that the work is passed, and `byReturning` is set if returning would end it.
    static func guesses(
        for base: OperationClass, parameters: [(name: String, type: WrittenType)], byReturning: WorkEnding?,
        override: String?
    ) throws(Failure) -> [WorkEnding] {
        if let override, override != "callback" { return [.statement(override)] }
        if let call = callOfCallback(among: parameters, of: base) { return [.callback(call)] }
        if let byReturning { return [byReturning] }
        let statements = override == nil ? base.finishingStatements : []
        guard statements.isEmpty else { return statements.map(WorkEnding.statement) }
        let candidates = base.unnamedFinishers
        throw Failure(
            tr("Cannot tell how a subclass of \(base.name) finishes.")
                + (candidates.isEmpty ? "" : " " + tr("The candidates are \(list(candidates)).")),
            fix: tr("Say how, as in --finish 'state = .finished'. What it uses must not be private."))
    }

    /// Whether the ending has a way to say that the work has failed.
    var canFail: Bool {
        if case .returning(_, let canFail) = self { canFail } else { names.contains("checkWorkFails") }
    }

    /// The ending, in words for the user.
    var description: Message {
        switch self {
        case .callback: Message("the callback")
        case .returning: Message("returning")
        case .statement(let statement): Message(verbatim: statement)
        }
    }

    /// The identifiers in the ending's code.
    var names: [String] {
        switch self {
        case .callback(let code), .statement(let code): code.split { !isInName($0) }.map(String.init)
        case .returning: []
        }
    }

    /// Swift for a method of the operation, which begins `work` and hands it a way to finish.
    func statements(onMainThread: Bool) -> String {
        let begin = Self.opening
        let throwing = canFail ? "; if checkWorkFails() { throw CheckFailure() }" : ""
        switch self {
        case .returning(isAsync: true, _):
            return begin + "await withUnsafeContinuation { continuation in work { continuation.resume() } }" + throwing
        case .returning(isAsync: false, _):
            return begin + "let over = DispatchSemaphore(value: 0); work { over.signal() }; over.wait()" + throwing
        case .callback(let written), .statement(let written):
            // The line break ends any comment.
            var code = names.contains("try") ? "do { \(written)\n} catch {}" : written + "\n"
            if names.contains("await") {
                code = "Task { [self] in \(code) }"
            } else if onMainThread {
                code = "checkOnMainThread { [self] in \(code) }"
            }
            return begin + "work { [self] in checkWorkEnds(); \(code) }"
        }
    }

    private static func callOfCallback(among parameters: [(name: String, type: WrittenType)], of base: OperationClass)
        -> String?
    {
        let samples = base.samples
        let calls = parameters.compactMap { name, type -> String? in
            let callee = name + (samples.isOptional(type) ? "?" : "")
            guard let closure = samples.closure(type) else {
                return base.finishingCall(on: type).map { call in
                    let effects = call.split(separator: " ").prefix { $0 == "try" || $0 == "await" }.map { $0 + " " }
                    return "\(effects.joined())\(callee).\(call.dropFirst(effects.joined().count))"
                }
            }
            // One that gives an answer is there to be asked, as whether to stop.
            guard closure.result.name == "Void" else { return nil }
            let success = closure.parameters.map { samples.value(of: $0) ?? "nil" }
            let failure = zip(closure.parameters, success).map { samples.failure(of: $0) ?? $1 }
            let arguments = zip(success, failure).map { $0 == $1 ? $0 : "checkWorkFails() ? \($1) : \($0)" }
            return "\(callee)(\(arguments.joined(separator: ", ")))"
        }
        // One that reports progress often comes first.
        return calls.first { Vocabulary.finishing.matches(String($0.prefix(while: isInName))) }
            ?? calls.first { !$0.lowercased().contains("progress") } ?? calls.first
    }
}
