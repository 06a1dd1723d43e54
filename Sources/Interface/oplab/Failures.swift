import Analysis
import Course
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Views
import Web

extension App {
    /// Tells the user what went wrong, and gives the exit status for it.
    func reportingFailures(_ body: () throws -> Int32) -> Int32 {
        do {
            return try body()
        } catch {
            console.show(status: nil)
            let output = isAtPrompt && !printsJSON ? console : errors
            output.show(status: nil)
            output.write(describe(error, in: output.layout))
            return error is Interruption ? 130 : 2
        }
    }

    func describe(_ error: any Error, in layout: Layout) -> [Text] {
        switch error {
        case let failure as Failure: failure.render(in: layout)
        case let fault as LessonFault:
            Failure("\(fault.path):\(fault.line): \(fault.cause)", fix: fault.fix).render(in: layout)
        case let failure as CompileFailure: failure.render(in: layout)
        case is Interruption: [Text(tr("Interrupted."), .warning)]
        default: Failure("\(error)").render(in: layout)
        }
    }

    func warn(_ failure: Failure) {
        (isAtPrompt ? remarks : errors).say(
            [failure.cause, failure.fix].compactMap(\.self).joined(separator: " "), .warning)
    }
}

extension CompileFailure {
    func render(in layout: Layout) -> [Text] {
        let shown = messages.prefix(obstacle == nil ? 5 : 1)
        let errors = shown.flatMap { message -> [Text] in
            guard let place = message.place else { return Failure(message.text).render(in: layout) }
            let source = program.sources[place.file]
            let label =
                Text("\(source.name):\(place.line):\(message.column): ", .strong) + Text("\(tr("error")): ", .bad)
            return (label + Text(message.text)).wrapped(to: layout.proseWidth - 2, rest: "  ")
                + CodeView(source.text).render([place.line...place.line], in: layout).prefix(3)
        }
        if let obstacle { return errors + obstacle.render(in: layout) }
        return errors
            + (messages.count > shown.count ? [Text(tr("There are \(messages.count - shown.count) more errors."))] : [])
    }
}
