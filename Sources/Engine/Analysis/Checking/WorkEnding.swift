import Messages
import SwiftSource

/// How the work tells its operation that it is over.
enum WorkEnding: Equatable {
    /// By making this call of a closure that it was passed.
    case callback(String)
    /// By returning from an async function.
    case returning
    /// By doing this to the operation. Several statements are separated by semicolons.
    case statement(String)

    /// Works it out, unless `override` gives a statement or says `callback`.
    ///
    /// `parameters` are those that the work is passed, and `canReturn` says that returning would end it.
    init(of base: BaseClass, parameters: [WrittenType], canReturn: Bool, override: String?) throws(Failure) {
        if let override, override != "callback" {
            self = .statement(override)
        } else if let call = Self.callOfCallback(among: parameters, with: base.samples) {
            self = .callback(call)
        } else if canReturn {
            self = .returning
        } else if override == nil, let statement = base.finishingStatement {
            self = .statement(statement)
        } else {
            throw Failure(
                tr("Cannot tell how a subclass of \(base.name) finishes."),
                fix: tr("Say how, as in --finish 'state = .finished'. What it uses must not be private."))
        }
    }

    /// In words for the user.
    var description: Message {
        switch self {
        case .callback: Message("the callback")
        case .returning: Message("returning")
        case .statement(let statement): Message(verbatim: statement)
        }
    }

    /// Swift that begins the scenario's work and hands it a way to finish the operation named `subject`.
    func statements(on subject: String) -> String {
        let begin = "noteWorkBegins(\(subject)); "
        switch self {
        case .callback(let call):
            return begin + "work { \(call) }"
        case .returning:
            return begin + "await withUnsafeContinuation { continuation in work { continuation.resume() } }"
        case .statement(let statement):
            let steps = statement.split(separator: ";").map { step in
                "_ = (\(subject).\(step.trimmed.trimmingPrefix("self.")))"
            }
            return begin + "work { \(steps.joined(separator: "; ")) }"
        }
    }

    private static func callOfCallback(among parameters: [WrittenType], with samples: Samples) -> String? {
        for (index, type) in parameters.enumerated() {
            guard let closure = samples.closure(type) else { continue }
            let callee = Subject.parameterName(at: index) + (samples.isOptional(type) ? "?" : "")
            let arguments = closure.parameters.map { samples.value(of: $0) ?? "nil" }
            return "\(callee)(\(arguments.joined(separator: ", ")))"
        }
        return nil
    }
}
