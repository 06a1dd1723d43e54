import Analysis
import Course
import Messages
import Platform
import Tutorial
import Views

/// What a speaker can show of a step beside its own slide.
struct StepExtras {
    let material: StepMaterial
    let screen: SlideScreen
    /// Reveals another slide, with its run. Returns whether the speaker went on from its end.
    let present: (Slide, Launch) throws -> Bool

    private var layout: Layout { screen.console.layout }

    func showSource() throws {
        // After an edit or an answer, the lines of the run are those of the changed file.
        let ran = screen.slide.trace.beginning.sources
        screen.showAside(
            try (ran.isEmpty ? material.sources() : ran).flatMap {
                [StepView(layout).heading($0.name)] + CodeView($0.text).render(in: layout)
            })
    }

    func showAnswers() throws {
        for page in try material.step.exercise.map(ExerciseWalkthrough.init)?.pages(in: layout) ?? [] {
            guard try screen.showAside(page()) else { return }
        }
        if !material.step.typed.isEmpty, try !screen.showAside(typedRun()) { return }
        for (index, experiment) in material.step.experiments.enumerated() {
            let answer = Slide(experiment, number: index + 1, of: material.step, address: material.address)
            guard try present(answer, Launch(experiment, of: material.lesson)) else { return }
        }
    }

    /// The step's inputs as a learner would see them run, each once the one before has come to rest.
    private func typedRun() throws -> [Text] {
        let longestWait = 2.0
        var log = LogView()
        var lines = [StepView(layout).heading(tr("Typed at the prompt"))]
        let runner = ProgramRunner {
            if case .run(.event(let event), _) = $0 { lines += log.render(event, in: layout) }
        }
        let typed = TypedProgram(example: try material.original(), on: runner)
        for input in material.step.typed {
            lines += StepView(layout).render([.typed([input])])
            _ = try typed.enter(input)
            let limit = Clock.now + longestWait
            while typed.isBusy, Clock.now < limit {
                try Cancellation.sleep(0.01)
                try typed.processEvents()
            }
        }
        return lines
    }

    /// Opens the speaker's copy in their editor, and then runs or grades it.
    func edit() throws {
        let line = try material.createFile()
        try screen.console.outsideFullScreen { try Editor.open(material.file, at: line, usesStandardError: false) }
        let copy = try material.file.read()
        if let exercise = material.step.exercise {
            screen.showAside(try ExerciseWalkthrough(exercise).grading(of: copy, in: layout))
            return
        }
        let edited = Slide(edit: copy, of: try material.original(), in: material.step, address: material.address)
        _ = try present(edited, material.exampleLaunch().replacingSource(with: copy))
    }
}
