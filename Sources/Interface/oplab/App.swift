import Analysis
import Course
import Foundation
import Messages
import Platform
import Processes
import TerminalUI
import Trace
import Views
import Web

/// What every command works with: where text goes, the course, and the learner's place in it.
final class App {
    static let version = "0.1.0"

    let console = Console(descriptor: STDOUT_FILENO, isPlain: false) { number in
        let message = tr("Cannot write to standard output: \(errorText(number)).")
        _ = Descriptor.write(Array("oplab: \(message)\n".utf8), to: STDERR_FILENO)
        Keyboard.restore()
        _exit(2)
    }
    let errors = Console(descriptor: STDERR_FILENO, isPlain: false) { _ in }
    lazy var reader = LineReader(console: console, historyPath: "\(Environment.stateFolder)/history")
    lazy var store = ProgressStore(folder: Environment.stateFolder, name: packName.map { "pack-\($0)" } ?? "progress") {
        [unowned self] in warn($0)
    }
    var language = Language.english
    var isAtPrompt = false
    var printsJSON = false
    /// The last two runs at the prompt.
    var traces: [Trace] = []
    /// False once the learner has moved on to another step.
    var lastRunIsCurrent = false
    var lessonsFolder = Folder.builtIn
    private var loadedCourse: Course?
    private var openTutorial: Walk?

    /// Where words for a person go, which is never among JSON.
    var remarks: Console { printsJSON ? errors : console }

    /// Where a line that comes and goes can be drawn, if anywhere.
    var statusConsole: Console { console.isTerminal && !printsJSON ? console : errors }

    /// Where the learner's own files go: in plain sight, and the same wherever oplab is started.
    var workFolder: String {
        (Environment.value("OPLAB_WORK") ?? "\(Environment.home)/oplab-work") + (packName.map { "/\($0)" } ?? "")
    }

    /// Keeps a pack's progress and files apart from the course's, and from another pack's of the same name.
    private var packName: String? {
        let path = Files.resolve(lessonsFolder.path)
        return lessonsFolder.isEmbedded ? nil : "\(Files.name(of: path))-\(fingerprint([path]).suffix(6))"
    }

    func speak(_ name: String) throws {
        language = try Language(named: name)
        loadedCourse = nil
        try Language.$current.withValue(language) { openTutorial?.course = try course() }
    }

    func course() throws -> Course {
        if loadedCourse == nil {
            _ = try Course.requireLessons(in: lessonsFolder)
            loadedCourse = try Course(folder: lessonsFolder)
        }
        return loadedCourse!
    }

    func tutorial() throws -> Walk {
        if openTutorial == nil { openTutorial = Walk(app: self, course: try course()) }
        return openTutorial!
    }

    func writeJSON(_ event: Event) { console.write(raw: Trace([event]).jsonLines) }

    func keep(_ trace: Trace) { (traces, lastRunIsCurrent) = (traces.suffix(1) + [trace], true) }

    func writeJSON(_ fields: (inout JSONWriter) -> Void) {
        var writer = JSONWriter()
        writer.line(fields)
        console.write(bytes: writer.bytes)
    }

    /// A sentence for a person, or a `note` event for a script.
    func tell(_ sentence: String, _ style: Style = .plain) {
        if printsJSON { writeJSON(Event(.note(sentence))) } else { console.say(sentence, style) }
    }

    /// Off a terminal, only milestones are worth a line.
    func showProgress(_ text: String, isMilestone: Bool = false) {
        if statusConsole.isTerminal {
            statusConsole.show(status: Text(text, .faint))
        } else if isMilestone {
            errors.say(text)
        }
    }
}
