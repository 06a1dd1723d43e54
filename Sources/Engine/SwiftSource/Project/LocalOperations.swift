import SwiftSyntax

/// A subclass of `Operation` that is declared inside a function or a closure, so that no other code can name it.
package struct LocalOperation: Sendable {
    package let name: String
    package let path: String
    package let line: Int
}

extension Project {
    /// The local classes that inherit from one of Foundation's operations, or from one of `classes`.
    package func localOperations(beside classes: [ProjectClass]) -> [LocalOperation] {
        let parents = Self.foundationClasses.union(classes.map { self[$0.lineage[0]].name })
        return Set(parents.flatMap { inheritingFiles[$0] ?? [] }).sorted().map { files[$0] }.flatMap { file in
            file.localClasses.filter { parents.contains($0.superclass) }.map {
                LocalOperation(name: $0.name, path: file.path, line: file.line(at: $0.position))
            }
        }
    }
}

/// A class with a superclass that is declared inside a function or a closure.
struct LocalClass: Sendable {
    let name: String
    /// The last name of the first type after its colon.
    let superclass: String
    let position: Int

    static func all(in file: SourceFileSyntax) -> [LocalClass] {
        let finder = LocalClassFinder(viewMode: .sourceAccurate)
        finder.walk(file)
        return finder.found
    }
}

private final class LocalClassFinder: SyntaxVisitor {
    private(set) var found: [LocalClass] = []

    override func visitPost(_ node: ClassDeclSyntax) {
        let isLocal = sequence(first: Syntax(node), next: \.parent).contains {
            $0.is(CodeBlockSyntax.self) || $0.is(ClosureExprSyntax.self) || $0.is(AccessorBlockSyntax.self)
        }
        guard isLocal, let written = node.inheritanceClause?.inheritedTypes.first.flatMap({ WrittenType($0.type).name })
        else { return }
        found.append(
            LocalClass(name: node.name.name, superclass: lastName(written), position: node.byteRange.lowerBound))
    }
}
