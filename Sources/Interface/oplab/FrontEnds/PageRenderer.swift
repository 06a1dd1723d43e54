import Building
import Course
import TerminalUI
import Tutorial
import Views
import Web

/// Draws updates on the page of `oplab serve`.
final class PageRenderer: Renderer {
    private let frontEnd: PageFrontEnd

    init(for frontEnd: PageFrontEnd) { self.frontEnd = frontEnd }

    func render(_ update: Update) {
        if case .run(.tick, _) = update { frontEnd.passOnScrolling() }
        frontEnd.page.render(update)
    }

    /// Always true, since on a page the explanation stands beside the run.
    func hasRoom(for explanation: [Block]) -> Bool { true }

    func show(_ result: some Printable) { frontEnd.page.show(Console.lines(in: .flowing, result.print)) }

    func report(_ error: any Error) {
        let failure = error as? CompileFailure
        if failure != nil { frontEnd.page.removeRun() }
        frontEnd.page.show(
            describe(error, in: .flowing), pins: failure?.messages.map { ($0.text, $0.place) } ?? [],
            in: failure?.program.sources ?? [])
    }

    func warn(_ text: String) { frontEnd.page.render(.message(.notice(text, .warning))) }
}
