import TerminalUI
import Trace
import Tutorial

/// The prompt with the course's steps.
struct TutorialPrompt {
    let session: Session

    func run(from address: String?) throws -> ExitStatus {
        // A bad address or a broken pack is a failure of the command line, with its exit status.
        _ = try address.map(session.library.course().position)
        session.setting = .tutorial
        return try Keyboard.markingPastes(session.isInteractive) {
            guard session.attempt({ try session.perform(.begin(at: address)) }) == .success else { return .failure }
            let tutorial = try session.tutorial()
            var shown = tutorial.choices
            func showChoices() {
                shown = tutorial.choices
                session.carryOut { session.renderer.render(.step(.choices(shown))) }
            }
            showChoices()
            var prompt = Prompt(session: session) {
                "oplab \(tutorial.lesson.id) \(tutorial.position.step + 1)/\(tutorial.lesson.steps.count)> "
            }
            // Typed Swift leaves the step where it was, and only a script needs to hear that the answer is over.
            prompt.afterInput = { wasSwift in
                if !wasSwift || session.presentation.isJSON || tutorial.choices != shown { showChoices() }
            }
            return prompt.run().program
        }
    }
}
