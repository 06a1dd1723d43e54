import Course
import Dispatch
import Glibc
import Messages
import Platform
import Server
import SwiftSource
import TerminalUI
import Trace
import Tutorial
import Web

/// Stands in for the terminal in a worker of `oplab serve`. The prompt and the commands are the terminal's own: this
/// gives them their lines from the server, and sends what they show back to it.
final class PageWorker {
    /// What the server has sent that has not been dealt with.
    private struct Inbox {
        /// The beginning, files and lines, in order.
        var orders: [Order] = []
        var scrolls: [Order] = []
        var hasTurn = false
        var typedWasKept: Bool?
    }

    let kind: WorkerKind
    private(set) lazy var page: LivePage = LivePage { [unowned self] in report(.patches($0)) }
    private unowned let session: Session
    private let inbox = Monitor(Inbox())
    private let reports: Int32
    private var hasAskedForTurn = false
    private var linesRead = 0

    private init(_ kind: WorkerKind, in session: Session) {
        self.kind = kind
        self.session = session
        // Whatever else is written to standard output must not be taken for a report.
        reports = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
        dup2(STDERR_FILENO, STDOUT_FILENO)
    }

    /// Runs the tutorial until the server goes.
    static func run(_ kind: WorkerKind, in session: Session) throws -> ExitStatus {
        let worker = PageWorker(kind, in: session)
        worker.listen()
        guard case .begin(let language, let progress) = worker.nextOrder(within: 60) else { return .failure }
        session.worker = worker
        session.presentation.language = Language(locale: language) ?? .english
        session.workbench.awaitTurn = worker.awaitTurn
        session.workbench.compilesAhead = kind == .own
        session.workbench.showsPaths = kind == .own
        if kind == .room { session.workbench.handOverTyped = worker.handOver }
        _ = session.attempt {
            worker.page.beginLine()
            if let progress { session.progress.update { $0 = progress } }
            return .success
        }
        return try TutorialPrompt(session: session).run(from: nil)
    }

    /// Tells the server that the last line is over, and waits for the next.
    func read(prompt: String, by rules: PromptRules) -> LineReader.Input {
        while true {
            endLine(prompt: prompt)
            guard let line = nextLine(by: rules) else { return .interrupted(hadText: false) }
            page.beginLine()
            guard line.utf8.count <= LineReader.longestInput else { return .refused(LineReader.tooLong) }
            guard rules.isSwift(line), InputEnding(of: line).isUnfinished else { return .line(line) }
            page.ask(.continueInput)
        }
    }

    /// Passes the learner's scrolling on to the list that is running.
    func passOnScrolling() {
        for order in inbox.change({ inbox in exchange(&inbox.scrolls, with: []) }) {
            if case .scroll(let rows) = order { page.scroller?.scroll(rows: rows) } else { page.scroller?.finish() }
        }
    }

    private func endLine(prompt: String) {
        // A grading that was stopped is no failure.
        let failedStep = session.workbench.failedExercise.take().flatMap { Cancellation.isRequested ? nil : $0 }
        ControlC.forget()
        hasAskedForTurn = false
        inbox.change { $0.scrolls = [] }
        page.endLine(prompt: prompt)
        report(
            .ready(
                linesRead: linesRead, language: session.presentation.language.code, progress: session.progress.progress,
                failedStep: failedStep))
        let disks = [Environment.home, Environment.cacheFolder].compactMap(Files.freeBytes)
        if kind == .room, disks.contains(where: { $0 < ServerLimits.leastFreeBytes }) { endForLackOfDisk() }
    }

    private func endForLackOfDisk() -> Never {
        report(.diskIsFull)
        _exit(1)
    }

    /// Nil if Stop was pressed while a program that lives on was busy.
    private func nextLine(by rules: PromptRules) -> String? {
        while true {
            let isBusy = rules.whileWaiting()
            if !isBusy { page.rest() }
            switch nextOrder(within: isBusy ? 0.004 : 0.1) {
            case .line(let line):
                linesRead += 1
                return line
            case .file(let step, let text):
                do {
                    try Files.write(text, to: session.workFolder.file(for: step).path, durably: false)
                } catch {
                    // Going on would run an older text than the one on the page.
                    endForLackOfDisk()
                }
            case .invitation(let step): try? session.tutorial().invitation = step
            case nil where Cancellation.isRequested && inbox.current.orders.isEmpty:
                ControlC.forget()
                if isBusy { return nil }
            default: break
            }
        }
    }

    private func nextOrder(within seconds: Double) -> Order? {
        inbox.wait(seconds: seconds) { !$0.orders.isEmpty }
        return inbox.change { $0.orders.isEmpty ? nil : $0.orders.removeFirst() }
    }

    /// A line needs one turn, however much it runs.
    private func awaitTurn() throws {
        guard !hasAskedForTurn else { return }
        hasAskedForTurn = true
        inbox.change { $0.hasTurn = false }
        report(.wantsTurn)
        while !inbox.wait(seconds: 0.05, until: \.hasTurn).hasTurn { try Cancellation.check() }
    }

    /// Has the server keep Swift that was typed at a step, and throws if it cannot.
    private func handOver(_ text: String, replacing earlier: String?, step: String) throws {
        inbox.change { $0.typedWasKept = nil }
        report(.typed(text, replacing: earlier, step: step))
        let patience = 30.0
        guard inbox.wait(seconds: patience, until: { $0.typedWasKept != nil }).typedWasKept == true else {
            throw Failure(tr("The room could not keep what you typed."))
        }
    }

    private func report(_ report: Report) { if !Descriptor.write(jsonLine(report), to: reports) { _exit(0) } }

    /// Reads orders on a thread of its own, since some are for the line that is running.
    private func listen() {
        DispatchQueue(label: "orders").async { [inbox] in
            Descriptor(STDIN_FILENO).readLines(limit: .max) { line in
                guard let order = decoded(Order.self, from: line) else { return false }
                switch order {
                case .stop: ControlC.press()
                case .go: inbox.change { $0.hasTurn = true }
                case .typedWasKept(let wasKept): inbox.change { $0.typedWasKept = wasKept }
                case .scroll, .finishScrolling: inbox.change { $0.scrolls.append(order) }
                case .begin, .file, .invitation, .line:
                    // A Stop that came before this was not meant for it.
                    ControlC.forget()
                    inbox.change { $0.orders.append(order) }
                }
                return true
            }
            _exit(0)
        }
    }
}
