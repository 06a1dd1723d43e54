extension Adapter {
    static let directCallHook =
        "@_silgen_name(\"oplab_enter_method\") func __oplabEnter(_: Swift.AnyObject, _: Swift.String) -> Swift.AnyObject?\n"

    /// Tells the probe when an override is entered, where the compiler could call it without the method table.
    /// Like the statement marks, this only watches, so it is not listed among the adaptations.
    func markDirectCalls() {
        let called = ["start", "cancel", "main"].filter { name in
            drafts.contains { draft in
                draft.occurrences(of: name).contains { index in
                    let outline = draft.outline
                    let isCall =
                        outline[index + 1] == "(" && outline[index - 1] != "func" && outline[index - 2] != "super"
                    // A base class's call of main() always goes through the table.
                    let scope = draft.scopes.last { $0.body.contains(index) }
                    return isCall && (name != "main" || scope?.item.keyword != "class" || scope?.item.isSealed == true)
                }
            }
        }
        for draft in drafts {
            for member in draft.scopes.flatMap(\.members)
            where member.keyword == "func" && member.preamble.contains("override") && !member.isStatic {
                guard called.contains(member.name), draft.outline[member.head + 3] == ")", let body = member.body else {
                    continue
                }
                draft.insert(" let __oplabCall = __oplabEnter(self, \"\(member.name)\");", after: body.lowerBound - 1)
            }
        }
    }
}

extension Item {
    fileprivate var isSealed: Bool { !Set(preamble).isDisjoint(with: ["final", "private", "fileprivate"]) }
}
