import Diagnosis
import Platform
import Trace

/// A program that lives on from one input to the next. Typed Swift and free play are each one of these.
///
/// It is not timed or judged to be stuck while it waits for an input, since that input may finish what is unfinished.
package final class LiveProgram {
    /// The program's verdict, or nil until it has ended.
    package private(set) var verdict: Verdict?
    private let run: Run

    /// Starts the program. `options.timeout` is for each input, and again for the end. `labels` are those of an earlier
    /// program, if this one is to go on numbering from there.
    package init(_ executable: Executable, options: RunOptions, labels: UniqueLabels? = nil, observer: any RunObserver)
        throws
    {
        run = try Run(
            executable, options: options, labels: labels?.continued ?? UniqueLabels(), takesInputs: true,
            observer: observer)
    }

    package var diagnosis: Diagnosis { run.diagnosis }
    package var time: Double { run.time }
    /// The operation labels given out so far, from which a later program can go on numbering.
    package var labels: UniqueLabels { run.reader.uniqueLabels }

    /// Whether nothing more will happen without another input.
    package var isIdle: Bool { run.reader.works.entries.isEmpty && run.reader.isDrained }

    /// Passes any new events to the observer. With `waits`, it sleeps for a moment if nothing has.
    package func pump(waits: Bool = true) throws { if verdict == nil { verdict = try run.advance(waits: waits) } }

    /// Passes on events until the condition holds, or the program ends.
    package func wait(until holds: () -> Bool) throws {
        while verdict == nil, !holds() {
            try Cancellation.check()
            try pump()
        }
    }

    /// Waits until whatever was due at once has run, or for so many seconds.
    package func settle(within seconds: Double) throws {
        let limit = Clock.now + seconds
        try wait { run.isSettled || Clock.now > limit }
    }

    /// Adds an event of oplab's own to the trace.
    package func announce(_ kind: Event.Kind) { run.emit(Event(kind, time: time)) }

    /// Says where the program's files are, once it has written any to its home.
    package func noteFiles() { if verdict == nil { run.noteFiles() } }

    /// Turns an idle program's clock back to its last event, so that time at the prompt does not count.
    package func skipIdleTime() { if isIdle { run.turnClockBack() } }

    /// Sends an input and waits until it has run, or the program has ended. Gives what its statements reported.
    @discardableResult
    package func perform(_ input: String) throws -> [InputResult] {
        // One that was interrupted may still be under way.
        try wait { run.reader.input == .awaited }
        guard verdict == nil else { return [] }
        run.send(input)
        try wait { run.reader.input == .awaited }
        return run.reader.results
    }

    /// Starts the photo server for a program that has come to use it.
    package func servePhotos() throws {
        for (name, value) in try run.startPhotoServer() { try perform("\(name)=\(value)") }
    }

    /// Lets the program run past its last line like any other, or with `atOnce` stops it. Returns the verdict.
    @discardableResult
    package func end(atOnce: Bool) throws -> Verdict {
        if !atOnce { try? wait { run.reader.input == .awaited } }
        if let verdict { return verdict }
        if !atOnce { run.send("") }
        let ended = try atOnce ? run.stop(.interrupted) : run.finish()
        verdict = ended
        return ended
    }
}

/// A report that one statement of an input has shown a value, or has thrown.
package struct InputResult: Sendable {
    /// The statement's index in the input.
    package let item: Int
    package let isThrown: Bool
}
