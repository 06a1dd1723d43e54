import Course
import Messages
import Platform
import Runner

/// Any error as lines for a person.
package func describe(_ error: any Error, in layout: Layout) -> [Text] {
    switch error {
    case let failure as Failure: failure.render(in: layout)
    case let fault as LessonFault:
        Failure("\(fault.path):\(fault.line): \(fault.cause)", fix: fault.fix).render(in: layout)
    case let failure as CompileFailure: failure.render(in: layout)
    case is Interruption: [Text(tr("Interrupted."), .warning)]
    default: Failure("\(error)").render(in: layout)
    }
}

extension Failure {
    fileprivate func render(in layout: Layout) -> [Text] {
        let lines = cause.split(separator: "\n").map { Text($0) }
        // A path or a command is of no use once it is broken across lines.
        func wrap(_ text: Text) -> [Text] { text.string.contains("/") ? [text] : text.wrapped(to: layout.proseWidth) }
        return wrap(Text("\(tr("error")): ", .bad) + (lines.first ?? "")) + lines.dropFirst()
            + (fix.map { wrap(Text("\(tr("fix")): ", .good) + Text($0)) } ?? [])
    }
}

extension CompileFailure {
    fileprivate func render(in layout: Layout) -> [Text] {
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
