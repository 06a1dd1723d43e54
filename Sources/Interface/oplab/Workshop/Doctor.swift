import Analysis
import Course
import Messages
import PhotoServer
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Tutorial
import Views
import Web

/// Checks that this machine can run the course, and says how to mend what it cannot.
struct Doctor {
    private struct Result {
        enum Level: String { case ok, warn, fail }

        var level = Level.ok
        var detail: String
        var fix: String?
    }

    let app: App

    func examine() throws -> Int32 {
        let checks: [(id: String, title: String, run: () throws -> Result)] = [
            ("compiler", tr("compiler"), compiler), ("libraries", tr("libraries"), libraries),
            ("locale", tr("locale"), locale),
            ("terminal", tr("terminal"), terminal), ("folders", tr("folders"), folders),
            ("run", tr("traced run"), tracedRun),
            ("cache", tr("cache"), warmCache),
        ]
        var isHealthy = true
        for check in checks {
            app.showProgress(check.title + "...")
            var result: Result
            do { result = try check.run() } catch let failure as Failure {
                result = Result(level: .fail, detail: failure.cause, fix: failure.fix)
            }
            app.statusConsole.show(status: nil)
            show(result, id: check.id, title: check.title)
            if result.level == .fail { isHealthy = false }
        }
        return isHealthy ? 0 : 1
    }

    private func show(_ result: Result, id: String, title: String) {
        guard !app.printsJSON else {
            return app.writeJSON { json in
                json.add("check", id)
                json.add("result", result.level.rawValue)
                json.add("detail", result.detail)
                json.add("fix", result.fix)
            }
        }
        let word =
            result.level == .ok
            ? Text(tr("pass"), .good) : result.level == .warn ? Text(tr("warn"), .warning) : Text(tr("FAIL"), .bad)
        let lead = "  " + word.padded(to: 6) + Text(title).padded(to: 14)
        let width = app.console.layout.proseWidth
        app.console.write(Text(result.detail.replacing("\n", with: " ")).wrapped(to: width, first: lead))
        if let fix = result.fix {
            app.console.write(Text(tr("fix") + ": " + fix).wrapped(to: width, first: .spaces(lead.width)))
        }
    }

    private func compiler() throws -> Result {
        guard let toolchain = Toolchain.installed else {
            guard Cache.bundled != nil else { throw Toolchain.missing }
            return Result(
                level: .warn,
                detail: tr("None. The examples and play run; edit, exercises and your own code need one."),
                fix: Toolchain.missing.fix)
        }
        let version = try ChildProcess.run([toolchain.tool("swiftc"), "--version"]).output
        return Result(detail: String(version.prefix { $0 != "\n" }))
    }

    private func libraries() throws -> Result {
        _ = try PhotoServer()
        guard Toolchain.installed == nil || Files.exists("/usr/include/png.h") else {
            return Result(
                level: .warn, detail: tr("The photo lessons cannot be compiled without libpng's header."),
                fix: tr("Install the Debian package \("libpng-dev")."))
        }
        return Result(detail: "libedit, libcmark, libpng, libmicrohttpd")
    }

    private func locale() -> Result {
        Keyboard.localeIsUTF8
            ? Result(detail: "UTF-8")
            : Result(
                level: .warn, detail: tr("The locale is not UTF-8, or is not installed, so C.UTF-8 is used."),
                fix: tr("Set LANG=C.UTF-8. If lines look garbled, add --plain."))
    }

    private func terminal() -> Result {
        let layout = app.console.layout
        guard app.reader.isInteractive else {
            return Result(
                level: .warn, detail: tr("This is not a terminal, so there is no line editing or colour."),
                fix: tr("Run oplab directly in a terminal."))
        }
        let size = "\(layout.width) x \(layout.height)"
        return layout.width >= 80 && layout.height >= 24
            ? Result(detail: size) : Result(level: .warn, detail: size, fix: tr("Make the window at least 80 by 24."))
    }

    private func folders() throws -> Result {
        let folders = [
            (Environment.stateFolder, "XDG_STATE_HOME"), (Environment.cacheFolder, "XDG_CACHE_HOME"),
            (app.workFolder, "OPLAB_WORK"),
        ]
        for (folder, variable) in folders {
            do { try Files.write("", to: "\(folder)/.doctor") } catch {
                throw Failure(error.cause, fix: tr("Set \(variable) to a folder that you can write to."))
            }
            Files.remove("\(folder)/.doctor")
        }
        return Result(detail: folders.map { Environment.abbreviatingHome($0.0) }.joined(separator: ", "))
    }

    /// One real operation, whose notifications must come through with their lines.
    private func tracedRun() throws -> Result {
        let recorder = Recorder()
        let playground = try Playground(app.build(Playground.program), observer: recorder)
        for move in [PlayMove.new("a", .async, seconds: 0), .add(["a"])] { try playground.perform(move) }
        let verdict = try playground.end(atOnce: false)
        let notifications = recorder.trace.events.filter { if case .kvo = $0.kind { $0.place != nil } else { false } }
        guard verdict.succeeded, notifications.count == 8 else {
            throw Failure(
                tr("A sound operation did not give its 8 notifications."),
                fix: tr("Check that the disk is not full and that swiftc is Swift 6.3 or later."))
        }
        return Result(detail: tr("One operation ran, and sent its 8 notifications."))
    }

    private func warmCache() throws -> Result {
        Result(detail: tr("\(try app.compileEverything(with: Builder())) programs are compiled and ready."))
    }
}

extension App {
    /// Compiles every example and the playground, and gives their number.
    func compileEverything(with builder: Builder) throws -> Int {
        struct Job: Hashable {
            let program: Program
            let sanitize: Bool
        }
        var jobs = [Job(program: Playground.program, sanitize: false)]
        for lesson in try course().lessons {
            let shown = lesson.steps.indices.map(lesson.file(atStep:)).filter { !$0.contains("/") }.map(lesson.example)
            for example in lesson.steps.compactMap(\.example) + shown + [lesson.example(lesson.mainFile)] {
                let job = Job(program: try Launch(example, of: lesson).program, sanitize: example.sanitize)
                if !jobs.contains(job) { jobs.append(job) }
            }
        }
        for start in stride(from: 0, to: jobs.count, by: 8) {
            showProgress(tr("Compiling \(start + 1) of \(jobs.count)..."))
            _ = try parallelMap(Array(jobs[start...].prefix(8))) {
                try builder.build($0.program, sanitize: $0.sanitize)
            }
        }
        statusConsole.show(status: nil)
        return jobs.count
    }
}
