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
        return files.filter { $0.containsAny(of: Array(parents)) }.flatMap { file in
            let found = parse(file.text) { tree in
                let finder = LocalClassFinder(viewMode: .sourceAccurate)
                finder.walk(tree)
                return finder.found.filter { parents.contains($0.superclass) }
            }
            return (found ?? []).map {
                LocalOperation(name: $0.name, path: file.path, line: file.line(at: $0.position))
            }
        }
    }
}

private final class LocalClassFinder: SyntaxVisitor {
    private(set) var found: [(name: String, superclass: String, position: Int)] = []

    override func visitPost(_ node: ClassDeclSyntax) {
        let isLocal = sequence(first: Syntax(node), next: \.parent).contains {
            $0.is(CodeBlockSyntax.self) || $0.is(ClosureExprSyntax.self) || $0.is(AccessorBlockSyntax.self)
        }
        guard isLocal, let written = node.inheritanceClause?.inheritedTypes.first.flatMap({ WrittenType($0.type).name })
        else { return }
        found.append((node.name.name, lastName(written), node.byteRange.lowerBound))
    }
}
