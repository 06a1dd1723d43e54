import Messages
import TerminalUI
import Trace
import Tutorial
import Views

struct DoctorCommand: Command {
    static let about: About = About(
        "doctor", Message("Check this machine, and compile the examples"), scope: [.commandLine])

    func run(in session: Session) throws -> ExitStatus {
        let doctor = Doctor(on: session.runner)
        let checks: [(id: String, title: String, run: () throws -> Doctor.Result)] = [
            ("compiler", tr("compiler"), doctor.compiler),
            ("libraries", tr("libraries"), doctor.libraries),
            ("locale", tr("locale"), locale),
            ("terminal", tr("terminal"), { window(of: session.terminal) }),
            ("folders", tr("folders"), { try doctor.folders(work: session.workFolder) }),
            ("run", tr("traced run"), doctor.tracedRun),
            ("sanitizer", tr("sanitizer"), doctor.sanitizer),
            ("cache", tr("cache"), { try doctor.cache(for: session.library) }),
        ]
        var status = ExitStatus.success
        for check in checks {
            session.say(.activity(check.title + "..."))
            let result: Doctor.Result
            do {
                result = try check.run()
            } catch let failure as Failure {
                result = Doctor.Result(.fail, failure.cause, fix: failure.fix)
                status = .fault
            }
            session.renderer.show(CheckRow(id: check.id, title: check.title, result: result))
        }
        return status
    }

    private func locale() -> Doctor.Result {
        if Keyboard.localeIsUTF8 { return Doctor.Result(.ok, "UTF-8") }
        return Doctor.Result(
            .warn, tr("The locale is not UTF-8, or is not installed, so C.UTF-8 is used."),
            fix: tr("Set LANG=C.UTF-8. If lines look garbled, add --plain."))
    }

    private func window(of terminal: Terminal) -> Doctor.Result {
        guard terminal.reader.isInteractive else {
            return Doctor.Result(
                .warn, tr("This is not a terminal, so there is no line editing or colour."),
                fix: tr("Run oplab directly in a terminal."))
        }
        let layout = terminal.console.layout
        let size = "\(layout.width) x \(layout.height)"
        if layout.width >= 80, layout.height >= 24 { return Doctor.Result(.ok, size) }
        return Doctor.Result(.warn, size, fix: tr("Make the window at least 80 by 24."))
    }
}

private struct CheckRow: Printable {
    let id: String
    let title: String
    let result: Doctor.Result

    func print(on console: Console) {
        let score: Score =
            switch result.level {
            case .ok: .pass
            case .warn: .warn
            case .fail: .fail
            }
        let lead = "  " + score.text.padded(to: 6) + Text(title).padded(to: 14)
        let width = console.layout.proseWidth
        console.write(Text(result.detail.replacing("\n", with: " ")).wrapped(to: width, first: lead))
        if let fix = result.fix {
            console.write(Text(tr("fix") + ": " + fix).wrapped(to: width, first: .spaces(lead.width)))
        }
    }

    func write(to json: inout JSONWriter) {
        json.line { json in
            json.add("check", id)
            json.add("result", result.level.rawValue)
            json.add("detail", result.detail)
            json.add("fix", result.fix)
        }
    }
}
