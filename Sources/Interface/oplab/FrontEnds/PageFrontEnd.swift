import Building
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
import Views
import Web

/// A page of `oplab serve`, as its worker process sees it. Inputs come from the server, and patches go back to it.
final class PageFrontEnd: FrontEnd, RoomServices {
    /// What the server has sent that has not been dealt with.
    private struct Inbox {
        /// The beginning and the inputs, in order.
        var orders: [Order] = []
        var scrolls: [Order] = []
        var hasTurn = false
        var typedWasKept: Bool?
        /// Whether every page has been closed since the last input.
        var isUnattended = false
        var isHurried = false
    }

    let isScript: Bool = false
    let isWatched: Bool = true
    let isPage: Bool = true
    let kind: WorkerKind
    private(set) lazy var page: LivePage = LivePage(isCommand: Self.isCommand) { [unowned self] in report(.patches($0))
    }
    /// The talk that is being given. It draws on the page, and on any copies that followers see.
    private var talk: PageTalk?
    private var game: SchedulerGame?
    /// An input for the talk that came while a game was being played in it.
    private var postponedInput: PageInput?
    private unowned let session: Session
    private let inbox = Monitor(Inbox())
    private let reports: Int32
    /// What the current line has last been given a turn for.
    private var turnPurpose: TurnPurpose?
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
        let frontEnd = PageFrontEnd(kind, in: session)
        frontEnd.listen()
        guard case .begin(let language, let progress, let cue) = frontEnd.nextOrder(within: 60) else {
            return .failure
        }
        session.frontEnd = frontEnd
        session.presentation.language = Language(locale: language) ?? .english
        if kind.isInRoom { session.runner.room = frontEnd }
        session.carryOut {
            frontEnd.page.beginLine()
            if let progress { session.progress.update { $0 = progress } }
        }
        if let cue { frontEnd.giveTalk(from: cue) }
        return try TutorialPrompt(session: session).run(from: nil)
    }

    /// Whether some code in a lesson is a whole command of the prompt, with no placeholder such as FILE to fill in.
    private static func isCommand(_ code: String) -> Bool {
        let words = code.split(separator: " ")
        let isPlain = words.allSatisfy {
            $0.allSatisfy { $0.isLetter || $0.isNumber || "-.".contains($0) } && !$0.hasPrefix("FILE")
        }
        guard isPlain,
            let type = commands(in: .tutorial).first(where: { $0.about.name == words.first.map(String.init) })
        else { return false }
        let command = type.init()
        let parsed = ParsedWords(words.dropFirst().map(String.init), options: command.options)
        // With more than one argument it is more likely something that the program prints.
        return parsed.failures.isEmpty && parsed.arguments.count <= 1
            && command.positional?.take(parsed.arguments) ?? parsed.arguments.isEmpty
    }

    var isUnattended: Bool { inbox.current.isUnattended }

    /// Whether the speaker has pressed a key since the input that began this run.
    var isHurried: Bool { inbox.current.isHurried }

    func renderer(for presentation: Presentation) -> any Renderer { self }

    /// Tells the server that the last input has been dealt with, and waits for the next.
    func read(prompt: String, by rules: PromptRules) -> Input {
        while true {
            endLine(prompt: prompt)
            guard let input = nextInput(by: rules) else { return .interrupted(hadText: false) }
            page.beginLine()
            switch input {
            case .action(let action): return .action(action)
            case .line(let line) where line.utf8.count > LineReader.longestInput: return .refused(LineReader.tooLong)
            case .line(let line) where rules.isSwift(line) && InputEnding(of: line).isUnfinished:
                page.ask(.continueInput)
            case .line(let line): return .line(line)
            case .beginTalk(let cue) where talk == nil:
                giveTalk(from: cue)
                return .action(session.postponedAction.take() ?? .showStep)
            case .talk(.move(.forward)) where game?.isOver == false: return .line("next")
            case .beginTalk, .talk:
                guard talk != nil else { continue }
                postponedInput = input
                return .line("quit")
            }
        }
    }

    /// Tells the server that the last input has been dealt with, and waits for the speaker's next.
    func readInTalk() -> PageInput {
        if let input = postponedInput.take() ?? session.postponedAction.take().map(PageInput.action) { return input }
        endLine(prompt: "")
        while true { if let input = nextInput(by: PromptRules()) { return input } }
    }

    func edit(_ material: StepMaterial) -> Bool {
        page.ask(.edit)
        return false
    }

    /// Asks the page to reset the file, since its editor has it, and so returns false.
    func confirmReset(of file: WorkFile) -> Bool {
        page.ask(.reset)
        return false
    }

    func step(through trace: Trace) {
        page.show(trace)
        page.ask(.step)
    }

    func play(_ game: SchedulerGame) throws {
        self.game = game
        defer { self.game = nil }
        try GamePrompt(session: session, game: game).run()
    }

    func present(_ track: Track, speed: Double) throws {
        guard kind != .room else {
            throw Failure(tr("In a room, only the instructor gives a talk."), fix: tr("present --plan works here."))
        }
        try give(Talk(track, of: session.library.course(), takesVotes: kind == .projector), speed: speed)
    }

    func showNotes(of track: Track) throws {
        throw Failure(tr("A page has its notes in a window of their own."), fix: tr("Press n during a talk."))
    }

    private func giveTalk(from cue: Cue) {
        session.carryOut {
            try give(Talk(at: cue, of: session.library.course(), takesVotes: kind == .projector), speed: 1)
        }
    }

    private func give(_ talk: Talk, speed: Double) throws {
        self.talk = PageTalk(talk, speed: speed, in: session, on: self)
        defer { self.talk = nil }
        self.talk?.give()
        session.postponedAction = session.postponedAction ?? .showStep
    }

    func offerMoves(of play: FreePlay) { page.offer(play.offers) }

    private func endLine(prompt: String) {
        // A grading that was stopped is no failure.
        let failedStep = session.runner.failedExercise.take().flatMap { Cancellation.isRequested ? nil : $0 }
        ControlC.forget()
        turnPurpose = nil
        inbox.change { $0.scrolls = [] }
        page.endLine(prompt: prompt)
        report(
            .ready(
                linesRead: linesRead, language: session.presentation.language.code, progress: session.progress.progress,
                failedStep: failedStep))
        let disks = [Environment.home, Environment.cacheFolder].compactMap(Files.freeBytes)
        if session.runner.room != nil, disks.contains(where: { $0 < ServerLimits.leastFreeBytes }) {
            endForLackOfDisk()
        }
    }

    private func endForLackOfDisk() -> Never {
        report(.diskIsFull)
        _exit(1)
    }

    /// Waits for the page's next input. Gives nil if Stop was pressed while a program that lives on was busy.
    private func nextInput(by rules: PromptRules) -> PageInput? {
        while true {
            let isBusy = rules.whileWaiting()
            if !isBusy { page.rest() }
            switch nextOrder(within: isBusy ? 0.004 : 0.1) {
            case .input(let input, let context):
                linesRead += 1
                try? session.tutorial().hasUnsavedText = context.hasUnsavedText
                try? session.tutorial().waitsForTalk = context.waitsForTalk
                if let progress = context.progress, progress != session.progress.progress {
                    session.progress.update { $0 = progress }
                }
                for (step, text) in context.changedFiles {
                    // Going on would run an older text than the one on the page.
                    let path = session.workFolder.file(for: step).path
                    do { try Files.write(text, to: path, durably: false) } catch { endForLackOfDisk() }
                }
                return input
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

    /// Asks the server for a turn, and waits for it. However much a line runs, it asks once for each purpose.
    func awaitTurn(for purpose: TurnPurpose) throws {
        guard turnPurpose == nil || (turnPurpose, purpose) == (.firstResult, .restOfGrading) else { return }
        turnPurpose = purpose
        inbox.change { $0.hasTurn = false }
        report(.wantsTurn(purpose))
        while !inbox.wait(seconds: 0.05, until: \.hasTurn).hasTurn { try Cancellation.check() }
    }

    /// Has the server keep Swift that was typed at a step, and throws if it cannot.
    func keepTyped(_ text: String, replacing earlier: String?, step: String) throws {
        inbox.change { $0.typedWasKept = nil }
        report(.typed(text, replacing: earlier, step: step))
        let patience = 30.0
        guard inbox.wait(seconds: patience, until: { $0.typedWasKept != nil }).typedWasKept == true else {
            throw Failure(tr("The room could not keep what you typed."))
        }
    }

    func report(_ report: Report) { if !Descriptor.write(jsonLine(report), to: reports) { _exit(0) } }

    /// Reads orders on a thread of its own, since some are for the line that is running.
    private func listen() {
        DispatchQueue(label: "orders").async { [inbox] in
            Descriptor(STDIN_FILENO).readLines(limit: .max) { line in
                guard let order = decoded(Order.self, from: line) else { return false }
                switch order {
                case .stop: ControlC.press()
                case .pagesClosed: inbox.change { $0.isUnattended = true }
                case .hurry: inbox.change { $0.isHurried = true }
                case .go: inbox.change { $0.hasTurn = true }
                case .typedWasKept(let wasKept): inbox.change { $0.typedWasKept = wasKept }
                case .scroll, .finishScrolling: inbox.change { $0.scrolls.append(order) }
                case .begin, .input:
                    // A Stop that came before this was not meant for it.
                    ControlC.forget()
                    inbox.change { inbox in
                        inbox.orders.append(order)
                        (inbox.isUnattended, inbox.isHurried) = (false, false)
                    }
                }
                return true
            }
            _exit(0)
        }
    }
}

// How updates, results and failures are drawn on the page of `oplab serve`.
extension PageFrontEnd: Renderer {
    func render(_ update: Update) {
        if case .run(.tick, _) = update {
            for order in inbox.change({ inbox in exchange(&inbox.scrolls, with: []) }) {
                if case .scroll(let rows) = order { page.scroller?.scroll(rows: rows) } else { page.scroller?.finish() }
            }
        }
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
