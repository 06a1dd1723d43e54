/// Lines in which an author wrote what an operation does, as opposed to a helper, a getter or its notifications.
///
/// A finding points at these where it can, since they are what has to change.
package struct OperationCode: Codable, Sendable, Equatable {
    package let file: Int
    package let lines: ClosedRange<Int>

    /// The methods of operation classes, and the closures that are made into operations.
    static func all(in drafts: [Draft], except skipped: Int?, earlierTypes: [TypeDeclaration] = []) -> [OperationCode] {
        let classes = operationClasses(among: drafts.flatMap(\.outline.types) + earlierTypes)
        let takingWork = classes.union(["addOperation", "addExecutionBlock", "addBarrierBlock"])
        return drafts.filter { $0.index != skipped }.flatMap { draft in
            let methods = draft.outline.types.filter { classes.contains($0.name) }.flatMap(\.members).filter(holdsWork)
            let closures = draft.outline.code.calls.filter { takingWork.contains($0.name) }.flatMap(\.closures)
            return (methods.compactMap(\.bodyRange) + closures).map { bytes in
                let lines = draft.outline.lines
                return OperationCode(
                    file: draft.index, lines: lines.line(at: bytes.lowerBound)...lines.line(at: bytes.upperBound))
            }
        }
    }

    private static func holdsWork(_ member: Member) -> Bool {
        guard member.kind == .function || member.kind == .initializer else { return false }
        let notifies = member.body?.keyValueCalls.contains { $0.method == .didChangeValue } == true
        return !notifies || member.name == "start" || member.name == "main"
    }

    /// The names of the operation classes. A superclass from outside the program counts if its name ends in
    /// `Operation`.
    private static func operationClasses(among types: [TypeDeclaration]) -> Set<String> {
        let subclasses = Dictionary(grouping: types) { $0.superclass ?? "" }
        var classes = Set(subclasses.keys.filter { $0.hasSuffix("Operation") }).union(["BlockOperation"])
        var unvisited = Array(classes)
        while let name = unvisited.popLast() {
            unvisited += (subclasses[name] ?? []).map(\.name).filter { classes.insert($0).inserted }
        }
        return classes
    }
}
