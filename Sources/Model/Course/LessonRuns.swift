import Trace

/// The real runs of a lesson, by step id.
package struct LessonRuns: Sendable {
    package var steps: [String: Trace] = [:]
    /// The runs of each step's experiments, in the order of those experiments.
    package var experiments: [String: [Trace]] = [:]

    package init() {}
}

extension Lesson {
    /// The lesson with these runs in all of its exhibits.
    package func showing(_ runs: LessonRuns) -> Lesson {
        var lesson = self
        for (index, step) in steps.enumerated() {
            lesson.steps[index].opening = step.opening.showing(nil) { runs.steps[$0] }
            lesson.steps[index].closing = step.closing.showing(runs.steps[step.id]) { runs.steps[$0] }
            for (number, trace) in zip(step.experiments.indices, runs.experiments[step.id] ?? []) {
                lesson.steps[index].experiments[number].reason = step.experiments[number].reason.showing(trace) {
                    runs.steps[$0]
                }
            }
        }
        return lesson
    }
}
