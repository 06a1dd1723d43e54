import Course
import Trace

/// A run that a lesson makes, of a step's example or of an experiment, with what the lesson says of it.
package struct PlannedRun: Sendable {
    package let stepID: String
    package let isExperiment: Bool
    package let launch: Launch
    let example: Example
    let claims: [Claim]
    let prediction: Prediction?
}

extension Lesson {
    package func plannedRuns() throws -> [PlannedRun] {
        try steps.flatMap { step in
            let own = try step.example.map {
                PlannedRun(
                    stepID: step.id, isExperiment: false, launch: try Launch($0, of: self), example: $0,
                    claims: step.claims,
                    prediction: step.prediction)
            }
            let experiments = try step.experiments.map {
                PlannedRun(
                    stepID: step.id, isExperiment: true, launch: try Launch($0, of: self), example: $0.example,
                    claims: $0.claims, prediction: nil)
            }
            return [own].compactMap(\.self) + experiments
        }
    }
}

extension LessonRuns {
    /// Adds the trace of a planned run. Call it in the order of `plannedRuns()`.
    package mutating func add(_ trace: Trace, of run: PlannedRun) {
        if run.isExperiment { experiments[run.stepID, default: []].append(trace) } else { steps[run.stepID] = trace }
    }
}
