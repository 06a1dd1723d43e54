import Messages
import SwiftSource
import Trace

/// Finds a way to compile an input together with the earlier declarations.
package struct InputCompiler {
    private let program: Program
    private let scope: TypedScope
    private let folders: [Int: String]
    private let lost: [String: String]
    private let builder: Builder

    /// - Parameters:
    ///   - program: The sources so far, with the input last.
    ///   - folders: Where the inputs that the living program has loaded were compiled.
    ///   - lost: The text that declared each name whose value went with an earlier program.
    package init(
        program: Program, scope: TypedScope, folders: [Int: String], lost: [String: String] = [:], builder: Builder
    ) {
        self.program = program
        self.scope = scope
        self.folders = folders
        self.lost = lost
        self.builder = builder
    }

    /// Compiles an input. After a failure it tries again without the earlier declarations that no longer compile, or
    /// with the types that the input extends declared again.
    package func compile(_ input: TypedSource, announce: (Builder.Product) -> Void = { _ in }) throws
        -> (TypedUnit, CompiledInput)
    {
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
        let names = Set(failure.messages.flatMap(suspects)).filter { lost[$0] != nil && !scope.declares($0) }.sorted()
        if !names.isEmpty {
            let declarations = Set(names.compactMap { lost[$0] }).sorted()
            let areShort = declarations.allSatisfy { !$0.contains("\n") }
            failure.obstacle = Failure(
                tr("Lost when the program ended: \(list(names))."),
                fix: areShort
                    ? tr("To make it afresh, type: \(declarations.joined(separator: "; "))")
                    : tr("Declare it again: the up arrow recalls earlier inputs. restart brings back the example's."))
        } else if errors.contains(where: { $0.ranges(of: "Input_").count > 1 }) {
            failure.obstacle = Failure(
                tr("A value that was made before its type was declared again still has the earlier type."),
                fix: tr("Make the value again."))
        }
        return failure
    }

    /// The names whose loss could explain an error. In earlier code, which has compiled before, that is every name on
    /// the line: the compiler takes a lost `log` or `time` for the C library's, and does not report it missing.
    private func suspects(of error: CompileFailure.Diagnostic) -> [String] {
        guard let place = error.place, place.file < program.sources.count - 1 else {
            return error.text.hasPrefix("cannot find") ? error.text.split(separator: "'").map(String.init) : []
        }
        let line = program.sources[place.file].lines.dropFirst(place.line - 1).first
        return line?.split { !isInName($0) }.map(String.init) ?? []
    }
}
