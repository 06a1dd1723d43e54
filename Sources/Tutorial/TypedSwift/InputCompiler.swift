import Messages
import Runner
import SwiftSource
import Trace

/// Finds a way to compile an input together with the earlier declarations.
struct InputCompiler {
    /// The sources so far, with the input last.
    let program: Program
    let scope: TypedScope
    /// Where the inputs that the living program has loaded were compiled.
    let folders: [Int: String]
    /// The variables whose values went with an earlier program.
    let lostNames: Set<String>
    let builder: Builder
    let announce: (Builder.Product) -> Void

    func compile(_ input: TypedSource) throws -> (TypedUnit, CompiledInput) {
        var reopensTypes = false
        var brokenLines: [Place] = []
        var failureToShow: CompileFailure?
        while true {
            let unit = try TypedUnit(
                input, in: scope, reopensTypes: reopensTypes, brokenLines: brokenLines.map { ($0.file, $0.line) })
            do {
                return (unit, try builder.build(unit, of: program, after: folders, announce: announce))
            } catch let failure as CompileFailure {
                let places = failure.messages.compactMap(\.place)
                let isInputSound = places.allSatisfy { $0.file != unit.source }
                if brokenLines.isEmpty { failureToShow = failure }
                if isInputSound, !places.allSatisfy(brokenLines.contains) {
                    brokenLines += places
                } else if !isInputSound, unit.canReopenTypes {
                    reopensTypes = true
                } else {
                    throw explained(failureToShow ?? failure)
                }
            }
        }
    }

    /// Adds the cause, where that lies in what happened at the prompt and the compiler cannot know it.
    private func explained(_ failure: CompileFailure) -> CompileFailure {
        var failure = failure
        let errors = failure.messages.map(\.text)
        if let lost = lostNames.sorted().first(where: { errors.contains("cannot find '\($0)' in scope") }) {
            failure.obstacle = Failure(
                tr("\(lost) was lost when the program ended."),
                fix: tr("Declare it again. The up arrow recalls earlier inputs."))
        } else if errors.contains(where: { $0.ranges(of: "Input_").count > 1 }) {
            failure.obstacle = Failure(
                tr("A value that was made before its type was declared again still has the earlier type."),
                fix: tr("Make the value again."))
        }
        return failure
    }
}
