import Building
import Course
import Messages
import Platform
import Trace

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
        var rendered = wrap(errorLabel + (lines.first ?? "")) + lines.dropFirst()
        if let fix { rendered += wrap(Text("\(tr("fix")): ", .good) + Text(fix)) }
        return rendered
    }
}

extension CompileFailure {
    private static let mostErrors = 5
    /// How many rows a long line of source may wrap to.
    private static let mostQuotedRows = 3

    /// The first few errors, each with its line of source.
    fileprivate func render(in layout: Layout) -> [Text] {
        // An obstacle explains all the errors, so one of them is enough.
        let shown = messages.prefix(obstacle == nil ? Self.mostErrors : 1)
        let errors: [Text] = shown.flatMap { message -> [Text] in
            guard let place = message.place else { return Failure(message.text).render(in: layout) }
            let source = program.sources[place.file]
            let label = Text("\(source.name):\(place.line):\(message.column): ", .strong) + errorLabel
            let quoted = CodeView(source.text).render([place.line...place.line], in: layout)
            let pointer =
                quoted.count == 1
                ? Self.pointer(at: message.column, in: source, line: place.line, under: quoted[0]) : []
            let heading: [Text] = (label + Text(message.text)).hanging(in: layout)
            return heading + Array(quoted.prefix(Self.mostQuotedRows)) + pointer
        }
        if let obstacle { return errors + obstacle.render(in: layout) }
        let omitted = messages.count - shown.count
        return omitted > 0 ? errors + [Text(tr("There are \(omitted) more errors."))] : errors
    }

    /// A caret below the column, which the compiler counts in bytes. The quote ends where the line does.
    private static func pointer(at column: Int, in source: SourceFile, line: Int, under quote: Text) -> [Text] {
        guard let bytes = source.lines.dropFirst(line - 1).first?.utf8, (1...bytes.count + 1).contains(column) else {
            return []
        }
        let rest = Text(String(decoding: bytes.dropFirst(column - 1), as: UTF8.self))
        return [.spaces(quote.width - rest.width) + Text("^", .bad)]
    }
}

private var errorLabel: Text { Text("\(tr("error")): ", .bad) }
