import Messages

/// Code that moves to another file is numbered `(file + 1) * movedLineStep + line`, since the compiler's statement
/// marks would otherwise name the file that it moved to. The probe's statements.c reads the same numbers.
let movedLineStep = 1_000_000

extension Adapter {
    /// Without Objective-C, only a class's own body can override or be overridden, so such extensions move there.
    mutating func moveOverridesIntoClasses() {
        let classes = drafts.flatMap { draft in draft.scopes.filter { $0.item.keyword == "class" }.map { (draft, $0) } }
        for draft in drafts {
            for scope in draft.scopes where scope.item.keyword == "extension" && !scope.isConditional {
                let isDynamic =
                    scope.item.preamble.contains("@objc")
                    || scope.members.contains {
                        !Set($0.preamble).isDisjoint(with: ["override", "@objc", "dynamic", "open"])
                    }
                guard isDynamic,
                    !(scope.item.head..<scope.body.lowerBound).contains(where: { draft.outline[$0] == "where" }),
                    let (home, target) = classes.first(where: { $1.path == scope.path })
                else { continue }
                let offset = home === draft ? 0 : (draft.index + 1) * movedLineStep
                let from = draft.outline.code[scope.body.lowerBound - 1].line + offset
                let back = home.outline.code[target.body.upperBound].line
                home.insert(
                    "\n" + draft.location(line: from) + draft.cut(scope.body) + "\n" + home.location(line: back),
                    before: target.body.upperBound)
                note(tr("overrides in extensions"))
            }
        }
    }
}

extension Draft {
    func location(line: Int) -> String { "#sourceLocation(file: \"\(displayName)\", line: \(line))\n" }
}
