import Course
import Platform
import Processes
import Testing

@testable import TestSupport

/// What a learner sees at 80 by 24, against Tests/Screens. `make snapshots` records those again.
struct ScreenTests {
    @Test(arguments: firstLessons)
    func aLessonLooksAsRecorded(_ id: String) async throws {
        let sandbox = try Sandbox()
        let course = try Course.builtIn
        let terminal = try await PseudoTerminal(sandbox, "open", id)
        var screens = [try await terminal.prompt()]
        for step in course.lessons[try course.position(id).lesson].steps {
            if step.example != nil {
                let run = try await terminal.enter(guess(step))
                if step.example?.countsDown == true { #expect(terminal.everything.contains("Timeout in 2 s")) }
                screens.append(withoutLuckyMark(run, in: step))
                if run.contains("Press Enter to read why") { screens.append(try await terminal.enter()) }
            }
            // One Enter does not skip an exercise.
            if step.exercise != nil { screens.append(try await terminal.enter()) }
            screens.append(try await terminal.enter())
        }
        terminal.type("\u{4}")
        #expect(try await terminal.exit() == .status(0))
        #expect(terminal.isEchoingLines)
        #expect(!terminal.everything.contains("\u{1B}[2J"), "the scrollback is kept")

        let path = "\(repository)/Tests/Screens/\(id).txt"
        let seen = screens.map(withoutLuck).joined() + "\n"
        if Environment.value("OPLAB_RECORD") != nil { try Files.write(seen, to: path) }
        let changes = seen.split(separator: "\n").difference(from: try Files.text(at: path).split(separator: "\n"))
        #expect(Array(changes) == [])
        #expect(try seen == Files.text(at: path))
    }

    /// Blanks out what differs from run to run: times, thread numbers, the order of rows, the bars of timelines, and in
    /// a picture the last sender, the order of the slots and the work that is still out.
    func withoutLuck(_ screen: String) -> String {
        let row = /^([ >]) \d+\.\d{3} +(main|\d+) +/
        let withoutWork = screen.replacing(/\noutside: .*\((pending|running)\).*(\n  \S.*)?/, with: "")
        let lines = withoutWork.components(separatedBy: "\n").map { line in
            line.replacing(row) { "\($0.1) #.###  " + ($0.2 == "main" ? "main" : "#   ") + $0.0.dropFirst(13) }
                .replacing(/(Completed in|stopped after) [\d.]+ s/) { "\($0.1) # s" }
                .replacing(/\s─+ (completed|hung), [\d.]+ s$/) { " ── \($0.1)" }
                .replacing(/^(\S+|  its work) [ .░█╌x]*[█╌*✓][ █╌*✓>]*$/) { "\($0.1) (its bar)" }
                .replacing(/^ +(┬[┬─]+|0 s .*|0(\.0)? ms .*)$/, with: "  (the axis)")
                .replacing("░ ready  ", with: "")
                .replacing(/(← will \w+ from) \S+$/) { "\($0.1) (the first)" }
        }
        // Each unbroken run of rows is sorted by itself.
        var sorted: [String] = []
        var rest = lines[...]
        let isRow = { (line: String) in line.contains("#.###") || line.hasPrefix("│") }
        while let first = rest.first {
            let group = rest.prefix { isRow($0) == isRow(first) }
            sorted += isRow(first) ? group.sorted() : Array(group)
            rest = rest.dropFirst(group.count)
        }
        return sorted.joined(separator: "\n")
    }

    /// Blanks out the mark of a prediction whose answer is luck.
    func withoutLuckyMark(_ text: String, in step: Step) -> String {
        let isNondeterministic =
            switch step.prediction?.form {
            case .choice(let options): options.contains(where: \.isNondeterministic)
            case .order: text.contains("luck")
            case nil: false
            }
        guard isNondeterministic else { return text }
        return text.replacing(/(?s)\n(Right:|Not quite:|That could happen too).*?\n\n/, with: "\n(the mark)\n\n")
    }
}
