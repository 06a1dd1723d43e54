import Messages
import SwiftSource
import Trace

/// The operation classes of one program, with their members. `Project` works out what each inherits from.
package struct ClassHierarchy: Sendable {
    /// A type or an extension, with the index of its source.
    struct Located {
        let type: TypeDeclaration
        let file: Int
    }

    /// The classes that are operations, each once.
    package let operations: [OperationClass]
    package let holdsOnlyTests: Bool

    package init(_ sources: [SourceFile]) throws(Failure) {
        var outlines: [Outline] = []
        for source in sources { outlines.append(try Outline(source.text, name: source.name)) }
        holdsOnlyTests = !outlines.isEmpty && outlines.allSatisfy(\.holdsTests)
        let located = outlines.enumerated().flatMap { file, outline in
            outline.types.map { Located(type: $0, file: file) }
        }
        let declarations = Dictionary(grouping: located, by: \.type.path)
        let files = zip(sources, outlines).map { ProjectFile(path: $0.name, text: $1.text, takesEveryBranch: true) }
        var seen: Set<String> = []
        operations = Project(files, trustsNames: true).operationClasses.filter { seen.insert($0.name).inserted }
            .compactMap { OperationClass($0.lineageNames.flatMap { declarations[$0] ?? [] }, among: outlines) }
    }

    /// The operations that can be used as they are. One that only holds flags for a subclass's `start()` cannot.
    package var usableClasses: [OperationClass] {
        operations.filter { candidate in
            !candidate.onlyHoldsFlags || !operations.contains { $0.lineage.dropFirst().contains(candidate.name) }
        }
    }

    /// The class of this name. With no name it is the first base class that keeps its own flags, or failing that the
    /// first class with flags, or else the first of any kind.
    package func operationClass(named name: String?) throws(Failure) -> OperationClass {
        if let named = operations.first(where: { $0.name == name }) { return named }
        if let name { throw Failure.noOperation(named: name, among: operations.map(\.name)) }
        func rank(_ candidate: OperationClass) -> Int {
            (candidate.isPrivate ? 4 : 0) + (candidate.keepsFlags ? 0 : 2) + (candidate.hasOwnWork ? 1 : 0)
        }
        guard let likeliest = usableClasses.min(by: { rank($0) < rank($1) }) else {
            throw Failure(
                tr("There is no subclass of Operation here."), fix: tr("Give the file that defines your base class."))
        }
        return likeliest
    }
}
