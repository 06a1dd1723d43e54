import SwiftSource

/// Which of a program's classes descend from `Operation`, and through which others.
struct ClassHierarchy {
    /// Far more than real code has. It keeps the search short in a file that is one long chain of classes.
    private static let longestLineage = 20

    /// Each once, in the order of the sources.
    private var classPaths: [String] = []
    private var classes: [String: TypeDeclaration] = [:]
    private let declarationsByPath: [String: [TypeDeclaration]]

    init(_ types: [TypeDeclaration]) {
        declarationsByPath = Dictionary(grouping: types, by: \.path)
        for type in types where type.kind == .class && classes[type.path] == nil {
            classes[type.path] = type
            classPaths.append(type.path)
        }
    }

    /// The paths of the classes that are operations.
    var operations: [String] { classPaths.filter { lineage(of: $0) != nil } }

    /// A type and its extensions.
    func declarations(of path: String) -> [TypeDeclaration] { declarationsByPath[path] ?? [] }

    /// A class and then each of the program's classes above it, or nil if it is no operation.
    func lineage(of path: String) -> [TypeDeclaration]? {
        guard let first = classes[path] else { return nil }
        var lineage = [first]
        while lineage.count < Self.longestLineage, let superclass = lineage.last?.superclass {
            // A class may have the name of the one that it inherits from another module.
            guard let parent = classes[superclass], !lineage.contains(where: { $0.path == superclass }) else {
                return superclass.hasSuffix("Operation") ? lineage : nil
            }
            lineage.append(parent)
        }
        return nil
    }
}
