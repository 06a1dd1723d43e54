import Messages
import Trace

extension Checker {
    var plainScenario: Scenario { convention.runsOwnWork ? .ownWork : .late }

    /// Why the plainest run failed, if that may be for want of something that the app would supply.
    func obstacle(shownBy findings: [Finding], in trial: Trace) -> Failure? {
        guard let error = findings.first(where: \.isError) else { return nil }
        let name = subject.name
        let line = error.place.map { "\(program.sources[$0.file].name):\($0.line)" } ?? name
        let useRun = tr("Use oplab run on a program that sets it up as your app does.")
        let hasStarted = trial.events.contains { $0.call?.action == .start }
        if error.code == .neverFinished, !hasStarted, subject.readinessComesFromOutside {
            return Failure(
                tr("\(name) did not become ready, and may be waiting for something from your app."), fix: useRun)
        }
        guard convention.runsOwnWork || !hasStarted && error.code == .crashed else { return nil }
        switch error.code {
        case .crashed:
            return Failure(
                tr("\(name) crashed at \(line), perhaps only because its input was made up."),
                fix: tr("Give it real arguments with --init.") + " " + useRun)
        case .timedOut:
            return Failure(
                tr("\(name) was still at work when the time was up."), fix: tr("If it is only slow, raise --timeout."))
        case .neverFinished:
            guard let trigger = subject.outsideTrigger else { return nil }
            return Failure(tr("\(name) finishes in \(trigger.fullName), which only your app would call."), fix: useRun)
        default: return nil
        }
    }
}
