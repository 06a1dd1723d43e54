import SwiftSyntax

extension Project {
    /// The classes inside functions and closures that inherit from one of Foundation's operations, or from one of
    /// `classes`. No other code can name them.
    package func localOperations(beside classes: [ProjectClass]) -> [(name: String, path: String, line: Int)] {
        let parents = Self.foundationClasses.union(classes.map { self[$0.lineage[0]].name })
        return files.filter { $0.containsAny(of: Array(parents)) }.flatMap { file in
            let found = parse(file.text) { tree in
                let finder = LocalClassFinder(viewMode: .sourceAccurate)
                finder.walk(tree)
                return finder.found.filter { parents.contains($0.superclass) }
            }
            return (found ?? []).map { ($0.name, file.path, file.line(at: $0.position)) }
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
