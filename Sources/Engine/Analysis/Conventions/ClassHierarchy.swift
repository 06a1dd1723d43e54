import Messages
import SwiftSource
import Trace

/// What a program declares, and which of its classes descend from `Operation`.
package struct ClassHierarchy: Sendable {
    /// A type or an extension, with the index of its source.
    struct Located {
        let type: TypeDeclaration
        let file: Int
    }

    /// Far more than real code has. It keeps the search short in a file that is one long chain of classes.
    private static let longestLineage = 20

    let outlines: [Outline]
    /// Each once, in the order of the sources.
    private var classPaths: [String] = []
    private var classes: [String: TypeDeclaration] = [:]
    private var aliases: [String: String] = [:]
    private let declarationsByPath: [String: [Located]]

    package init(_ sources: [SourceFile]) throws(Failure) {
        var outlines: [Outline] = []
        for source in sources { outlines.append(try Outline(source.text, name: source.name)) }
        self.outlines = outlines
        let located = outlines.enumerated().flatMap { file, outline in
            outline.types.map { Located(type: $0, file: file) }
        }
        declarationsByPath = Dictionary(grouping: located, by: \.type.path)
        for type in located.map(\.type) where type.kind == .class && classes[type.path] == nil {
            classes[type.path] = type
            classPaths.append(type.path)
        }
        for alias in outlines.flatMap(\.globals) where alias.kind == .typeAlias {
            aliases[alias.name] = alias.type?.name
        }
    }

    /// The paths of the classes that are operations.
    package var operations: [String] { classPaths.filter { lineage(of: $0) != nil } }

    package var holdsOnlyTests: Bool { !outlines.isEmpty && outlines.allSatisfy(\.holdsTests) }

    /// A type and its extensions.
    func declarations(of path: String) -> [Located] { declarationsByPath[path] ?? [] }

    /// A class and then each of the program's classes above it, or nil if it is no operation.
    func lineage(of path: String) -> [TypeDeclaration]? {
        guard let first = classes[path] else { return nil }
        var lineage = [first]
        while lineage.count < Self.longestLineage, let child = lineage.last, let written = child.superclass {
            let superclass = aliases[written] ?? written
            let sibling = child.path.dropLast(child.name.count) + superclass
            // A class may have the name of the one that it inherits from another module.
            let parent = [String(sibling), superclass].compactMap { classes[$0] }.first { candidate in
                !lineage.contains { $0.path == candidate.path }
            }
            guard let parent else { return superclass.hasSuffix("Operation") ? lineage : nil }
            lineage.append(parent)
        }
        return nil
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

    /// The first base class that keeps its own flags. Failing that, the first with flags, or else the first of any kind.
    package func likeliestClass() throws(Failure) -> OperationClass {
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
