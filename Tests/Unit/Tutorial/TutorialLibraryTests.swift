import Building
import Course
import Messages
import Platform
import Testing
import Trace
import Tutorial

@testable import TestSupport

/// A front end with no screen, on the released lesson pack.
private final class Learner {
    let sandbox: Sandbox
    let store: ProgressStore
    private(set) var tutorial: Tutorial!
    private var updates: [Update] = []

    init() throws {
        sandbox = try Sandbox()
        store = ProgressStore(folder: sandbox.home, name: "progress") { Issue.record($0) }
        let builder = Builder(cache: Cache(folder: sharedCacheFolder))
        tutorial = try Tutorial(
            library: CourseLibrary(folder: Folder(path: "\(repository)/Tests/Released/pack")), progress: store,
            workFolder: WorkFolder(path: sandbox.home),
            runner: ProgramRunner(builder: builder) { [unowned self] in updates.append($0) })
    }

    /// The updates that an action gives, each as a word or two, and without those that come with any run.
    @discardableResult
    func perform(_ action: Action) throws -> [String] {
        updates = []
        try tutorial.perform(action) { _ in false }
        return updates.compactMap { update in
            switch update {
            case .step(.opened(let step, _, _, _)): step.title
            case .run(.event(let event), _):
                if case .end(let ending) = event.kind { ending.outcome.rawValue } else { nil }
            case .step(.marked(let marking, _)): "\(marking.verdict)"
            case .message(.activity), .run: nil
            default:
                Mirror(reflecting: update).children.first.flatMap { Mirror(reflecting: $0.value).children.first?.label }
            }
        }
    }
}

struct TutorialLibraryTests {
    @Test func aStepIsReadGuessedRunAndExplained() throws {
        let learner = try Learner()
        #expect(try learner.perform(.begin(at: nil)) == ["A first step"])
        #expect(learner.tutorial.choices == .choose(["a", "b"]))
        #expect(try learner.perform(.answer(text: "a")) == ["completed", "wrong"])
        #expect(learner.tutorial.choices == .readExplanation)
        #expect(try learner.perform(.next) == ["explanation"])
        #expect(try learner.perform(.answer(text: "b")) == ["notice"])
        #expect(try learner.perform(.next) == ["Exercise: double it"])
        #expect(learner.store.progress.steps == ["mine/first": .done])
        #expect(learner.store.progress.predictions["mine/first"]?.right == false)
    }

    @Test func anExerciseIsGradedFromTheWorkFolder() throws {
        let learner = try Learner()
        #expect(try learner.perform(.openExercise(nil)) == ["Exercise: double it", "workFile"])
        #expect(try learner.perform(.runWorkFile) == ["scenarioFailed"])
        #expect(try learner.perform(.hint) == ["hint"])
        let solution = try Files.text(at: "\(repository)/Tests/Released/pack/01-mine/exercises/double/solution.swift")
        try learner.sandbox.write("mine/double.swift", solution)
        #expect(try learner.perform(.runWorkFile) == ["scenarioPassed", "passed"])
        #expect(learner.tutorial.choices == .goOn)
    }

    @Test func learnersInOneProcessHaveTheirOwnLanguageAndCancellation() throws {
        let seen = try parallelMap(["en", "ko"], width: 2) { code in
            let cancellation = Cancellation()
            return try Language.$current.withValue(Language(named: code)) {
                let learner = try Learner()
                let title = try learner.perform(.begin(at: nil))
                try learner.perform(.run(.init()))
                if code == "ko" { cancellation.cancel() }
                return try title + Cancellation.$current.withValue(cancellation) { try learner.perform(.run(.init())) }
            }
        }
        #expect(seen == [["A first step", "completed"], ["첫 단계", "interrupted"]])
    }

    /// Released versions saved a pack's progress under this name.
    @Test func aPackKeepsItsName() {
        #expect(CourseLibrary(folder: Folder(path: "/tmp/oplab-pack")).progressName == "pack-oplab-pack-90f568")
    }
}
