import Course
import Runner
import TerminalUI
import Tutorial
import Views
import Web

/// Draws updates on the page of `oplab serve`.
final class PageRenderer: Renderer {
    private let worker: PageWorker

    init(for worker: PageWorker) { self.worker = worker }

    func render(_ update: Update) {
        if case .run(.tick, _) = update { worker.passOnScrolling() }
        worker.page.render(update)
    }

    /// The explanation stands beside the run.
    func hasRoom(for explanation: [Block]) -> Bool { true }

    func show(_ result: some Printable) { worker.page.show(Console.lines(in: .flowing, result.print)) }

    func report(_ error: any Error) {
        let failure = error as? CompileFailure
        if failure != nil { worker.page.removeRun() }
        worker.page.show(
            describe(error, in: .flowing), pins: failure?.messages.map { ($0.text, $0.place) } ?? [],
            in: failure?.program.sources ?? [])
    }

    func warn(_ text: String) { worker.page.render(.message(.notice(text, .warning))) }
}
