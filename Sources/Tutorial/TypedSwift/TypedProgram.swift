import Analysis
import Messages
import Platform
import Runner
import SwiftSource
import Trace

/// Swift that is typed at a prompt: each input is compiled, and run in one living program.
///
/// When that program hangs or crashes, the next input starts another, with the same types and functions.
package final class TypedProgram {
    /// What commands call it, in place of a lesson or a file.
    package static let name: String = "typed"

    /// The file whose types and functions are in scope.
    package let example: SourceFile?
    private let timeout: Double
    private let inputLimit: Int
    private let workbench: Workbench
    private lazy var scope: TypedScope = TypedScope(example: example)
    /// The inputs that compiled.
    private var inputs: [SourceFile] = []
    /// The living program, or the last one.
    private var run: TypedRun?
    /// The scope as it was when that one ended.
    private var endedScope: TypedScope?
    private var isEndReported = false
    private var lostNames: Set<String> = []
    private var notesGiven: Set<Message> = []
    /// Where the last save since a restart went, and what it wrote.
    private var lastSave: (path: String, text: String)?
    /// The worst way in which any of its programs has ended.
    private var worstEnding = ExitStatus.success

    /// Starts nothing. `timeout` is for each input.
    package init(example: SourceFile?, timeout: Double? = nil, inputLimit: Int = Limits.inputs, on workbench: Workbench)
    {
        self.inputLimit = inputLimit
        self.example = example
        self.timeout = timeout ?? RunOptions.defaultTimeout
        self.workbench = workbench
    }

    package var inputCount: Int { inputs.count }
    package var isAlive: Bool { run?.isAlive == true }
    /// Some of its work is running, or still to come.
    package var isBusy: Bool { isAlive && run?.live.isIdle == false }
    package var typesAndFunctions: [String] { scope.typesAndFunctions }

    /// Whether the name is in scope, or was until its value was lost.
    package func knows(_ name: String) -> Bool { scope.declares(name) || lostNames.contains(name) }

    package func completions(after text: String) -> (typed: String, names: [String]) { scope.completions(after: text) }

    /// Compiles an input and runs it. One that does not compile changes nothing.
    package func enter(_ text: String) throws -> ExitStatus {
        try pump()
        let file = SourceFile(name: "input \(inputs.count + 1)", text: text)
        try checkLimits(for: file)
        let source = try TypedSource(text, name: file.name)
        guard !source.isEmpty else { return .success }
        let (unit, compiled) = try compile(source, as: file)
        try pump()
        // What it was compiled against is gone if the program ended meanwhile.
        guard unit.isBuilt(on: scope) else { return try enter(text) }

        let run = try livingRun()
        inputs.append(file)
        workbench.isTypedAtHand = true
        let notes = unit.notes + compiled.prepared.notes.filter { notesGiven.insert($0).inserted }
        let outcome = try run.perform(compiled, from: file, at: unit.source, notes: notes)
        scope = unit.scope(after: outcome, of: compiled.prepared)
        return noticeEnd() ?? (outcome.thrownItem == nil ? .success : .fault)
    }

    /// Sends whatever has happened, and does not wait. Call it over and over between inputs.
    package func pump() throws {
        guard isAlive else { return }
        try run?.pump()
        noticeEnd()
    }

    /// Stops the program as Ctrl-C does.
    package func interrupt() throws {
        try run?.live.end(atOnce: true)
        noticeEnd()
    }

    /// Lets the program run past its last line like any other, and gives the worst of the ways in which any has ended.
    package func finish() throws -> ExitStatus {
        guard let run, run.isAlive else { return worstEnding }
        return worstEnding.orWorse(try run.live.end(atOnce: false).exitStatus)
    }

    /// Stops the program without a word, and forgets all that was typed.
    package func restart() throws {
        try run?.endQuietly()
        isEndReported = true
        scope = TypedScope(example: example)
        inputs = []
        endedScope = nil
        lostNames = []
        lastSave = nil
        workbench.isTypedAtHand = false
    }

    // MARK: What the commands take

    /// The run so far, or that of the last program if it has ended.
    package func trace() throws -> Trace {
        try pump()
        guard let run, !inputs.isEmpty else { throw Self.nothingTyped }
        return run.trace
    }

    package func showStatus() throws {
        try pump()
        guard let run, run.isAlive else {
            return workbench.send(.notice(tr("No program is running. Type some Swift to start one."), .plain))
        }
        workbench.send(.status(QueueStatus(of: run.trace.events, isIdle: run.live.isIdle)))
    }

    /// The same program as `trace()` shows, as one file.
    package func launch() throws -> Launch {
        guard !inputs.isEmpty else { throw Self.nothingTyped }
        var launch = Launch(Program(SourceFile(name: "\(Self.name).swift", text: (endedScope ?? scope).savedProgram)))
        launch.options.timeout = timeout + (run?.totalPause ?? 0)
        return launch
    }

    /// Writes that file, or with no path shows it. It replaces only its own last save, and only if that is unchanged.
    package func save(to path: String?) throws {
        let file = try launch().program.sources[0]
        guard let path else { return workbench.send(.code(file)) }
        let isLastSave = lastSave.map { $0.path == Files.resolve(path) && $0.text == (try? Files.text(at: path)) }
        guard !Files.exists(path) || isLastSave == true else { throw Failure.exists(path) }
        try OutputFile(path) { _ in true }.write(file.text)
        lastSave = (Files.resolve(path), file.text)
        workbench.send(.note(Message("Wrote \(path)."), .plain))
    }

    private static var nothingTyped: Failure {
        Failure(tr("No Swift has been typed yet."), fix: tr("Try: let queue = OperationQueue()"))
    }

    // MARK: Compiling

    private var program: Program { Program(title: Self.name, sources: [example].compactMap(\.self) + inputs) }

    private func checkLimits(for input: SourceFile) throws(Failure) {
        guard inputs.count < inputLimit else {
            throw Failure(
                tr("That is more than the limit of \(inputLimit) inputs."),
                fix: tr("Type save FILE to keep your program, and restart to begin again."))
        }
        guard input.text.utf8.count < Limits.sourceBytes else {
            throw Failure(tr("That is more than the limit of \(Limits.sourceBytes >> 20) MB for one input."))
        }
    }

    private func compile(_ source: TypedSource, as file: SourceFile) throws -> (TypedUnit, CompiledInput) {
        var program = program
        program.sources.append(file)
        return try workbench.building(file.name) { announce in
            try InputCompiler(
                program: program, scope: scope, folders: isAlive ? run?.folders ?? [:] : [:], lostNames: lostNames,
                builder: workbench.builder
            ).compile(source, announce: announce)
        }
    }

    // MARK: Running

    private func livingRun() throws -> TypedRun {
        if let run, run.isAlive { return run }
        let host = try workbench.building(Self.name) { try workbench.builder.emptyHost(for: program, announce: $0) }
        let started = try TypedRun(host, timeout: timeout, labels: run?.live.labels, on: workbench)
        run = started
        isEndReported = false
        endedScope = nil
        return started
    }

    /// If the program has just ended, says what went with it, and gives its status.
    @discardableResult
    private func noticeEnd() -> ExitStatus? {
        guard let run, let verdict = run.live.verdict, !isEndReported else { return nil }
        isEndReported = true
        endedScope = scope
        worstEnding = worstEnding.orWorse(verdict.exitStatus)
        workbench.keep(run.trace)
        workbench.isTypedAtHand = true
        let (lost, renewed) = scope.forgetValues()
        lostNames.formUnion(lost)
        var sentences = [
            lost.isEmpty ? Message("No values were lost.") : Message("Values lost: \(list(lost, most: 12)).")
        ]
        if !scope.typesAndFunctions.isEmpty { sentences.append(Message("Types and functions are declared again.")) }
        if !renewed.isEmpty { sentences.append(Message("They need \(list(renewed)), which will be made afresh.")) }
        workbench.send(.note(Message(joining: sentences), .warning))
        return verdict.exitStatus
    }
}
