import Analysis
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

extension App {
    func run(_ invocation: Invocation) throws -> Int32 {
        if isAtPrompt, invocation.arguments.isEmpty { return try tutorial().runExample(invocation) }
        return try watch(launch(of: invocation.arguments, invocation, for: "run")).exitStatus
    }

    func build(_ program: Program, sanitize: Bool = false) throws -> Executable {
        let (status, errors) = (statusConsole, errors)
        defer { status.show(status: nil) }
        let builder = Builder { stage in
            let text: String
            switch stage {
            case .probe: text = tr("Building \(tr("oplab's probe")), which happens only once...")
            case .library(let name): text = tr("Building \(name), which happens only once...")
            case .program: return status.show(status: Text(tr("Compiling \(program.title)..."), .faint))
            }
            if status.isTerminal { status.show(status: Text(text, .faint)) } else { errors.say(text) }
        }
        status.show(status: Text(tr("Compiling \(program.title)..."), .faint))
        return try Keyboard.withoutEcho { try builder.build(program, sanitize: sanitize) }
    }

    /// Compiles and runs, showing each event as it comes. At the prompt the trace is kept as well.
    @discardableResult
    func watch(_ launch: Launch) throws -> Verdict {
        let executable = try build(launch.program, sanitize: launch.sanitize)
        var options = launch.options
        options.environment["OPLAB_PICTURES"] = "\(workFolder)/pictures"
        let keys = launch.takesKeys && reader.isInteractive && !printsJSON ? try Descriptor.pipe() : nil
        if keys != nil {
            (options.timeout, options.environment["OPLAB_KEYS"]) = (.infinity, "1")
            console.say(tr("Scroll with the up and down arrows. Press Enter when you have seen enough."), .warning)
        }
        let display = display(shownKeys: launch.shownKeys, timeout: options.timeout)
        let recorder = isAtPrompt ? Recorder(passingTo: display) : nil
        defer { ControlC.forget() }
        let run = try Run(executable, options: options, input: keys?.reader.raw, observer: recorder ?? display)
        let verdict =
            try keys.flatMap { try forwardKeys(to: $0.writer, during: run) } ?? Keyboard.withoutEcho(run.finish)
        if let recorder { keep(recorder.trace) }
        return verdict
    }

    /// Passes scrolling on to a list, until the learner has had enough or the run ends.
    private func forwardKeys(to list: Descriptor, during run: Run) throws -> Verdict? {
        defer { list.close() }
        return try Keyboard.keyByKey {
            while true {
                if let verdict = try run.advance() { return verdict }
                let rows: Int
                switch Keyboard.nextKey(within: 0) {
                case .up, .character("k"): rows = -1
                case .down, .character("j"): rows = 1
                case .enter, .escape, .quit, .character("q"):
                    run.limit(toAnother: RunOptions.defaultTimeout)
                    return nil
                default: continue
                }
                _ = Descriptor.write(Array("\(rows)\n".utf8), to: list.raw)
            }
        }
    }

    func display(shownKeys: [String]? = nil, timeout: Double = .infinity, showsVerdict: Bool = true) -> any RunObserver
    {
        printsJSON
            ? JSONDisplay(console: console)
            : LiveDisplay(console: console, shownKeys: shownKeys, timeout: timeout, showsVerdict: showsVerdict)
    }
}
