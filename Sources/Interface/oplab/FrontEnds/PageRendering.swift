import Building
import Course
import TerminalUI
import Tutorial
import Views
import Web

// How updates, results and failures are drawn on the page of `oplab serve`.
extension PageFrontEnd: Renderer {
    func render(_ update: Update) {
        if case .run(.tick, _) = update { passOnScrolling() }
        page.render(update)
    }

    /// Always true, since on a page the explanation stands beside the run.
    func hasRoom(for explanation: [Block]) -> Bool { true }

    func show(_ result: some Printable) { page.show(Console.lines(in: .flowing, result.print)) }

    func report(_ error: any Error) {
        let failure = error as? CompileFailure
        if failure != nil { page.removeRun() }
        page.show(
            describe(error, in: .flowing), marks: failure?.messages.map { ($0.text, $0.place) } ?? [],
            in: failure?.program.sources ?? [])
    }

    func warn(_ text: String) { page.render(.message(.notice(text, .warning))) }
}
