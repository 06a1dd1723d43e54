import Analysis
import Course
import Messages
import Trace

/// Something for a front end to show. It says what happened, and leaves how that looks to the renderer.
package enum Update {
    /// A step's text and question. `lessonTitle` is set for the first step of a lesson.
    case step(Step, at: Course.Position, key: String, lessonTitle: String?)
    case marked(Marking, of: Prediction)
    /// The text that follows a step's run.
    case explanation([Block])
    case choices(Choices)
    case code(SourceFile)
    /// A sentence about the learner's walk through the course.
    case notice(String, Tone)

    /// The learner's file for an exercise is ready.
    case workFile(WorkFile, isNew: Bool)
    case scenarioPassed(Exercise.Scenario)
    case scenarioFailed(Grader.FailedScenario)
    /// With the run of its first scenario.
    case exercisePassed(Exercise.Scenario, Trace)
    case hint(Prose, number: Int, of: Int, isNew: Bool)
    case solution(SourceFile, against: SourceFile)
    case experimentHint(Experiment, number: Int, of: Int)
    /// It follows the run of the changed example.
    case experimentAnswer(Experiment, number: Int, of: Int)

    /// What is being done while there is nothing to see, or nil once that is over. A milestone is worth a line even
    /// where it cannot be rubbed out again.
    case activity(String?, isMilestone: Bool = false)
    /// How to show the events that follow.
    case runStyle(RunStyle)
    case event(Event)
    /// Comes between batches of events, with the time that counts against the timeout.
    case tick(elapsed: Double)
    /// A sentence about a run, a search or a file, which a trace keeps as a `note`.
    case note(Message, Tone)

    /// `explore` or `check` begins. Its findings point into these sources.
    case searchBegan(Beginning)
    case finding(Finding, in: Beginning)
    /// The run in which a schedule made the program go wrong, and the command that makes it again.
    case race(Trace, replay: String)
    /// `findings` is nil for a scenario that does not apply to the class.
    case checked(Scenario, findings: [Finding]?)
    case classChecked(ClassResult, isForXcode: Bool)
    /// `path` is the whole path of the file that it points into.
    case findingForXcode(Finding, path: String)
    case checkTotals(errors: Int, warnings: Int)
    case searchEnded(Ending)

    /// An event of the typed program, which may come between those of other runs.
    case typed(Event)
    /// Comes between batches of those, with the seconds for which an input has been running.
    case typedTick(elapsed: Double)
    /// The `end` event of a typed program that was stopped because it is no longer wanted.
    case typedDropped(Event)

    case status(QueueStatus)
    case timeline([Trace])
    /// A program that makes the moves of a free play.
    case playProgram(String)
}

/// How much a sentence matters.
package enum Tone: String, Sendable { case plain, aside, good, warning }

/// How a run is to be shown to a person. A script gets every event, whatever this says.
package struct RunStyle {
    /// When set, only the did of these keys is shown.
    package var shownKeys: [String]?
    /// What to count down to while the program is quiet.
    package var timeout: Double = .infinity
    package var showsEvents: Bool = true
    package var showsLines: Bool = true
    package var showsVerdict: Bool = true
    /// Set when the learner is to scroll the program's list.
    package var scroller: ListScroller?

    package static var usual: RunStyle { RunStyle() }

    /// For a run that is one of several, whose findings are shown together.
    package static var withoutVerdict: RunStyle { RunStyle(showsVerdict: false) }

    package static func countingDown(to timeout: Double) -> RunStyle { RunStyle(timeout: timeout) }
}

/// What the learner can do next.
package enum Choices: Equatable, Sendable {
    /// Choose one of these labels.
    case choose([String])
    /// Put so many items in order.
    case order(count: Int)
    case run
    case solveExercise
    case readExplanation
    case goOn
    /// Try the step's experiments, or go on.
    case experiment
    /// One of them has been answered, and another has not.
    case readNextAnswer
    case courseIsOver
    /// Say yes or no to the question just asked.
    case confirm
}
