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

    let outlines: [Outline]
    private let classes: [ProjectClass]
    private let declarationsByPath: [String: [Located]]

    package init(_ sources: [SourceFile]) throws(Failure) {
        var outlines: [Outline] = []
        for source in sources { outlines.append(try Outline(source.text, name: source.name)) }
        self.outlines = outlines
        let located = outlines.enumerated().flatMap { file, outline in
            outline.types.map { Located(type: $0, file: file) }
        }
        declarationsByPath = Dictionary(grouping: located, by: \.type.path)
        let files = zip(sources, outlines).map { ProjectFile(path: $0.name, text: $1.text, takesEveryBranch: true) }
        var seen: Set<String> = []
        classes = Project(files, trustsNames: true).operationClasses.filter { seen.insert($0.name).inserted }
    }

    /// The paths of the classes that are operations, each once.
    package var operations: [String] { classes.map(\.name) }

    package var holdsOnlyTests: Bool { !outlines.isEmpty && outlines.allSatisfy(\.holdsTests) }

    /// A type and its extensions.
    func declarations(of path: String) -> [Located] { declarationsByPath[path] ?? [] }

    /// A class and then each of the program's classes above it. It is empty for one that is no operation.
    func lineage(of path: String) -> [TypeDeclaration] {
        (classes.first { $0.name == path }?.lineageNames ?? []).compactMap { name in
            declarations(of: name).first { $0.type.kind == .class }?.type
        }
    }
}

// Which class to check, when none is named.
extension ClassHierarchy {
    /// The operations that can be used as they are. One that only holds flags for a subclass's `start()` cannot.
    package var usableClasses: [OperationClass] {
        let all = operations.compactMap { try? OperationClass(named: $0, in: self) }
        return all.filter { candidate in
            !candidate.onlyHoldsFlags || !all.contains { $0.lineage.dropFirst().contains(candidate.name) }
        }
    }

    /// The class of this name. With no name it is the first base class that keeps its own flags, or failing that the
    /// first class with flags, or else the first of any kind.
    package func operationClass(named name: String?) throws(Failure) -> OperationClass {
        if let name { return try OperationClass(named: name, in: self) }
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
